package directive_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
)

// FuzzScan puts any text between a package clause and a function.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		"//toolgen:tool approval=Risky timeout=5s retries=2 title=\"a \\u00e9\" // why",
		"//toolgen:tool\n//toolgen:param x enum=`[\"a\"]` minlen=1 pattern=^a{1,2}$\n//toolgen:example {\"x\": [1]}",
		"// toolgen:tool\n/* a\n * toolgen: tool\n */",
		"//toolgen:map a.T decode=F\n\n//toolgen:union key=k\ntype T struct {\n\t*a.B //toolgen:field min = 'a'\n}",
		"func G(\n//toolgen:param x\n) {\n//toolgen:tool\n}\n//toolgen:tool stop\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		src := onFunc(text)
		s, err := tryScan(src)
		if err != nil || strings.Contains(text, "\r") || strings.Contains(text, "line ") {
			t.Skip()
		}
		noDirectiveIsLost(t, s, src)
		for _, d := range s.all() {
			checkDirective(t, s, src, d)
		}
		if diff := cmp.Diff(s.mistakes(), scan(t, crlf(src)).mistakes()); diff != "" {
			t.Errorf("CRLF changes the mistakes:\n%s", diff)
		}
		for _, decl := range s.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				survivesRewriting(t, s.Decls[fn.Name.Pos()])
			}
		}
	})
}

func (s scanned) all() directive.List {
	all := append(directive.List{}, s.Package...)
	for _, list := range s.Decls {
		all = append(all, list...)
	}
	return all
}

func (s scanned) mistakes() []string {
	var all []string
	for _, d := range s.diags {
		all = append(all, d.String())
	}
	return all
}

func noDirectiveIsLost(t *testing.T, s scanned, src string) {
	t.Helper()
	kept := map[int]bool{}
	for _, d := range s.all() {
		kept[s.fset.Position(d.Pos).Line] = true
	}
	for _, d := range s.diags {
		if !d.Pos.IsValid() || d.Pos.Offset > len(src) {
			t.Errorf("%v is outside the file", d)
		}
	}
	for _, group := range s.syntax.Comments {
		for _, c := range group.List {
			merged := strings.HasPrefix(c.Text, "//toolgen:map")
			if strings.HasPrefix(c.Text, "//toolgen:") && !merged && !kept[s.fset.Position(c.Pos()).Line] && len(s.diags) == 0 {
				t.Errorf("%q passed in silence", c.Text)
			}
		}
	}
}

// checkDirective does what callers do without looking at errors.
func checkDirective(t *testing.T, s scanned, src string, d directive.Directive) {
	t.Helper()
	if (d.Kind == directive.Example || d.Kind == directive.Schema) && !json.Valid([]byte(d.Subject)) {
		t.Errorf("%q is not JSON", d.Subject)
	}
	for _, o := range d.Options {
		var err error
		switch o.Key {
		case "retries", "minlen", "maxlen":
			_, err = strconv.Atoi(o.Value)
		case "timeout":
			_, err = time.ParseDuration(strings.Replace(o.Value, "none", "1s", 1))
		case "pattern":
			_, err = regexp.Compile(o.Value)
		}
		if err != nil || !strings.HasPrefix(src[s.fset.Position(o.Pos).Offset:], o.Key) {
			t.Errorf("%+v has a wrong position or value: %v", o, err)
		}
	}
}

// survivesRewriting checks that what Scan keeps is free of mistakes, by writing it out and reading it again.
func survivesRewriting(t *testing.T, list directive.List) {
	t.Helper()
	var lines []string
	for _, d := range list {
		line := fmt.Sprintf("//toolgen:%s %s", d.Kind, d.Subject)
		if d.Kind == directive.Param {
			line = fmt.Sprintf("//toolgen:param %q", d.Subject)
		}
		for _, o := range d.Options {
			line += " " + o.Key + map[directive.Form]string{
				directive.Bare: "=" + o.Value, directive.Quoted: "=" + strconv.Quote(o.Value), directive.Raw: "=`" + o.Value + "`",
			}[o.Form]
		}
		lines = append(lines, line)
	}
	if diff := cmp.Diff(list, scanClean(t, onFunc(lines...)).firstFunc(), noPositions); diff != "" {
		t.Errorf("rewriting changes the directives:\n%s", diff)
	}
}
