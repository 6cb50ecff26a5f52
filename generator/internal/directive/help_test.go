package directive_test

import (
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
	samples := strings.NewReplacer("[", "", "]", "", "DURATION", "1s", "uri=URI", "uri=a://b", "mime=TYPE", "uri=a://b mime=a/b", "=NAME", "=a", "=N", "=1")
	rows := regexp.MustCompile("(?m)^(?:## `//toolgen:(\\w+)|\\| `([^`]+)` \\| [^|]+ \\| [^|]* \\|$)").FindAllStringSubmatch(directive.Reference(), -1)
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
		option, _, _ := strings.Cut(samples.Replace(usage), "|")
		if strings.HasPrefix(option, "prefix=") && home == homes["defaults"] {
			home = "package p\n//toolgen:defaults @\ntype T int"
		}
		scanClean(t, strings.Replace(home, "@", option, 1))
	}
}
