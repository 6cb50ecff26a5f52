package directive_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
)

func TestHelpFitsATerminal(t *testing.T) {
	for line := range strings.SplitSeq(directive.Help(), "\n") {
		if len(line) > 80 || strings.Contains(line, "`") {
			t.Errorf("too long, or Markdown: %q", line)
		}
	}
}

func TestDocumentedOptionsAreAccepted(t *testing.T) {
	homes := map[string]string{
		"tool":     onFunc("//toolgen:tool @"),
		"resource": onFunc("//toolgen:resource @"),
		"param":    onFunc("//toolgen:tool", "//toolgen:param x @"),
		"result":   onFunc("//toolgen:tool", "//toolgen:result @"),
		"nolint":   onFunc("//toolgen:tool", "//toolgen:nolint @"),
		"defaults": "//toolgen:defaults @\npackage p",
		"use":      "package p\n//toolgen:use a.T @",
		"enum":     "package p\n//toolgen:enum @\ntype T int",
		"union":    "package p\n//toolgen:union @\ntype T any",
		"map":      "package p\n//toolgen:map a.T @",
	}
	rows := regexp.MustCompile("(?m)^(?:## `//toolgen:(\\w+)|\\| `([^`]+)` \\| [^|]+ \\| [^|]* \\| (?:`([^`]+)`)? \\|$)").FindAllStringSubmatch(directive.Reference(), -1)
	if want := strings.Count(directive.Reference(), "\n| `") + strings.Count(directive.Reference(), "\n## `"); len(rows) != want || want == 0 {
		t.Fatalf("%d of %d headings and rows are well formed", len(rows), want)
	}
	var home string
	for _, row := range rows {
		if row[1] != "" {
			home = homes[row[1]]
			continue
		}
		usage := strings.ReplaceAll(row[2], `\|`, "|")
		if !strings.Contains(directive.Help(), "\n  "+usage+"\n") {
			t.Errorf("the help lacks %s", usage)
		}
		if strings.Contains(usage, "=") && row[3] == "" {
			t.Errorf("%s has no example", usage)
		}
		option := cmp.Or(row[3], usage)
		if strings.HasPrefix(option, "prefix=") && home == homes["defaults"] {
			home = "package p\n//toolgen:defaults @\ntype T int"
		} else if strings.HasPrefix(option, "mime=") {
			option += " uri=a://b"
		}
		scanClean(t, strings.Replace(home, "@", option, 1))
	}
}

func TestEachDirectiveHasAnExampleThatIsAccepted(t *testing.T) {
	examples := regexp.MustCompile("(?s)\n## `(//toolgen:\\w+)`\n\n```text\n(.*?)\n```").FindAllStringSubmatch(directive.Reference(), -1)
	if want := strings.Count(directive.Reference(), "\n## `"); len(examples) != want {
		t.Fatalf("%d of %d directives have an example", len(examples), want)
	}
	for _, example := range examples {
		if !strings.Contains(example[2], example[1]) {
			t.Errorf("the example of %s does not use it", example[1])
		}
		scanClean(t, "package p\n\n"+example[2]+"\n")
	}
}
