package doc_test

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/toolgen-dev/toolgen/generator/internal/doc"
)

var noPositions = cmpopts.IgnoreTypes(token.NoPos)

func parse(t testing.TB, src string) (*token.FileSet, *ast.File) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return fset, file
}

// asSaved returns src as typed and after gofmt, each with both line ends.
func asSaved(t *testing.T, src string) []string {
	t.Helper()
	formatted, err := format.Source([]byte(src))
	if err != nil {
		t.Fatal(err)
	}
	crlf := strings.NewReplacer("\n", "\r\n")
	return []string{src, string(formatted), crlf.Replace(src), crlf.Replace(string(formatted))}
}

func onFunc(comment string) string {
	return "package p\n\n" + comment + "\nfunc F() {}\n"
}

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}

// parseFunc also checks that each entry's position is that of its name.
func parseFunc(t *testing.T, src string, style doc.Style) doc.Func {
	t.Helper()
	fset, file := parse(t, src)
	comment := file.Decls[0].(*ast.FuncDecl).Doc
	got := doc.ParseFunc(comment, style)
	for _, entries := range [][]doc.Entry{got.Params, got.Results} {
		for _, e := range entries {
			if at := src[fset.Position(doc.Locate(fset, comment, e.Pos)).Offset:]; !e.Pos.IsValid() || !strings.HasPrefix(at, e.Name) {
				t.Errorf("%q is placed at %q", e.Name, at)
			}
		}
	}
	return got
}

func wantFunc(t *testing.T, text string, style doc.Style, want doc.Func) {
	t.Helper()
	for _, comment := range []string{
		prefixed("// ", text) + "\n//toolgen:tool",
		"/*\n" + text + "\n*/",
		"/**\n" + prefixed(" * ", text) + "\n */\n//toolgen:tool",
	} {
		for _, src := range asSaved(t, onFunc(comment)) {
			if diff := cmp.Diff(want, parseFunc(t, src, style), noPositions); diff != "" {
				t.Errorf("%s(-want +got):\n%s", src, diff)
				return
			}
		}
	}
}

func entries(pairs ...string) []doc.Entry {
	var all []doc.Entry
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, doc.Entry{Name: pairs[i], Text: pairs[i+1]})
	}
	return all
}

var sections = []struct {
	style doc.Style
	text  string
}{
	{doc.Go, "Args:\n  - city: The city (or town): its\n    full name.\n  - days: How many.\n\nReturns:\n  The forecast,\n  by day."},
	{doc.Go, "Parameters:\n* `city` - The city (or town): its\n  full name.\n* **days**: How many.\n\nReturns: The forecast,\nby day."},
	{doc.Go, "Params:\n 1) city (string): The city (or town): its full name.\n\n 2) days – How many.\nReturn: The forecast,\n    by day."},
	{doc.Google, "Args:\n    city (map[string]any): The city (or town): its\n        full name.\n    days (int, optional):\n        How many.\nReturns:\n    The forecast, by day."},
	{doc.Google, "Arguments:\ncity: The city (or town): its\n  full name.\ndays: How many.\n\nResults:\nThe forecast,\nby day."},
	{doc.Google, "Parameters\n\ncity: The city (or town): its full name.\ndays: How many.\n\nReturns\n\nThe forecast, by day."},
	{doc.NumPy, "Parameters\n----------\ncity : list of str\n    The city (or town): its\n    full name.\ndays\n    How many.\n\nReturns\n-------\n[]Day\n    The forecast,\n    by day."},
	{doc.NumPy, "Parameters\n---\ncity: string\n\tThe city (or town): its full name.\n\ndays : How many.\nReturns\n---\nThe forecast, by day."},
	{doc.Sphinx, ":param city: The city (or town): its\n    full name.\n:type city: str\n:param list of days days: How\nmany.\n:returns: The forecast,\n  by day.\n:rtype: Forecast"},
}

func TestStyles(t *testing.T) {
	for _, section := range sections {
		want := doc.Func{
			Description: "F looks ahead.\n\nIt is often right.",
			Params:      entries("city", "The city (or town): its full name.", "days", "How many."),
			Returns:     "The forecast, by day.",
		}
		for _, style := range []doc.Style{doc.Auto, section.style} {
			wantFunc(t, "F looks\nahead.\n\n"+section.text+"\n\nIt is often right.", style, want)
		}
	}
}

func TestOtherStylesStayInTheDescription(t *testing.T) {
	for _, section := range sections {
		for _, style := range []doc.Style{doc.Go, doc.Google, doc.NumPy, doc.Sphinx} {
			got := parseFunc(t, onFunc(prefixed("// ", "F does.\n\n"+section.text)), style)
			if style != section.style && (got.Params != nil || !strings.Contains(got.Description, "full name")) {
				t.Errorf("doc=%s reads %q as %+v", style, section.text, got)
			}
		}
	}
}

func TestDescriptions(t *testing.T) {
	for text, want := range map[string]string{
		"Returns the sum\nof two.":                            "Returns the sum of two.",
		"Returns: the sum.":                                   "",
		"It takes these\nparameters:\n  - a: one":             "It takes these parameters:\n- a: one",
		"F does.\n\nArgs:\n\n\tNone.":                         "",
		"F does.\n\nUse With Care\n\nIt bites.":               "",
		"# of items":                                          "",
		"Modes:\n  * fast, and\n    loose\n  * slow\nPick.":   "Modes:\n- fast, and loose\n- slow\n\nPick.",
		"Steps:\n1. one\n2. two":                              "",
		"Example:\n  Parameters:\n    a: 1\n\n  - b":          "Example:\n\n\tParameters:\n\t  a: 1\n\n\t- b",
		"Like so:\n```\nArgs:\na: 1\n```\nDone.":              "",
		"| a | b |\n| 1 | 2 |":                                "",
		"Default '' or '', not ``nil``; a “quotation”.":       "",
		"Quote with `` in SQL.\n\nThe default is ''.":         "",
		"See [spec].\n\n[spec]: https://example.com\n\nMore.": "See [spec].\n\nMore.\n\n[spec]: https://example.com",
		"F does.\n:raises Error: if it\n    must.":            "F does.\n:raises Error: if it must.",
		"F does.\n+optional\n+1 is up.\nnolint:lll":           "F does. +1 is up.",
	} {
		if want == "" {
			want = text
		}
		wantFunc(t, text, doc.Auto, doc.Func{Description: want})
	}
}

func TestSections(t *testing.T) {
	for text, want := range map[string]doc.Func{
		"Args:\n  a: One.\nRaises:\n  Error: never.":                         {Description: "\nRaises:\n\n\tError: never.", Params: entries("a", "One.")},
		"Args:\na: One.\n\nCareful: it bites.":                               {Description: "\nCareful: it bites.", Params: entries("a", "One.")},
		"Args:\n  All optional.\n  a: One.":                                  {Description: "\nAll optional.", Params: entries("a", "One.")},
		"Parameters\n---\na : int\n  One.\n\nNotes\n---\nSlow.":              {Description: "\nNotes\n---\nSlow.", Params: entries("a", "One.")},
		"Args:\n  lat, lon (in whole degrees): Where.":                       {Params: entries("lat", "Where. (in whole degrees)", "lon", "Where. (in whole degrees)")},
		"Args:\n  a: One of\n    - x: this\n    - y\n  b-c: Optional: two":   {Params: entries("a", "One of\n- x: this\n- y", "b-c", "Optional: two")},
		"Args:\n  a: See\n  https://example.com\n\n    More.":                {Params: entries("a", "See https://example.com\n\n  More.")},
		"Parameters\n---\nA : int, default 3\n  One.\nNote : string\n  Two.": {Params: entries("A", "One. (int, default 3)", "Note", "Two.")},
		":param a: Ends in {\n  a brace }\n:param b:":                        {Params: entries("a", "Ends in { a brace }", "b", "")},
		"Returns:\n  - n: How many.\n  - err: Why\n    not.":                 {Returns: "n: How many.\nerr: Why not.", Results: entries("n", "How many.", "err", "Why not.")},
		"Returns\n---\nlo : int\n  Least.\nhi : int\n  Most.":                {Returns: "lo: Least.\nhi: Most.", Results: entries("lo", "Least.", "hi", "Most.")},
		"Parameters\n---\nResults : int\n  One.\nargs\n  Two.":               {Params: entries("Results", "One.", "args", "Two.")},
		"Args:\na: As [rfc] says.\n\n[rfc]: https://a.b":                     {Description: "\n[rfc]: https://a.b", Params: entries("a", "As [rfc] says.")},
		"Returns:\n  A pair.\n  - n: How many.":                              {Returns: "A pair.\n- n: How many."},
	} {
		want.Description = strings.TrimSpace("F does.\n" + want.Description)
		wantFunc(t, "F does.\n\n"+text, doc.Auto, want)
	}
}

func TestPositionsTellEqualNamesApart(t *testing.T) {
	src := onFunc("// F does.\n//\n// :param param a: a\n// :param param a: a\n//\n// Args:\n//   - aa, a: a")
	fset, file := parse(t, src)
	var got []string
	for _, e := range doc.ParseFunc(file.Comments[0], doc.Auto).Params {
		got = append(got, fset.Position(e.Pos).String())
	}
	if diff := cmp.Diff([]string{"5:17", "6:17", "9:8", "9:12"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNoComment(t *testing.T) {
	if diff := cmp.Diff(doc.Func{}, doc.ParseFunc(nil, doc.Auto)); diff != "" {
		t.Error(diff)
	}
}

func TestText(t *testing.T) {
	for field, want := range map[string]string{
		"// Above,\n// wrapped.\nA int // Beside.":                          "Above, wrapped.",
		"//nolint:lll\n// +kubebuilder:default=1\n//go:x\nA int // Beside.": "Beside.",
		"// Args:\n//   - a: kept\n//toolgen:field min=1\nA int":            "Args:\n- a: kept",
		"A int // Beside. //nolint:lll // long":                             "Beside.",
		"A int //line of the file":                                          "line of the file",
		"/* Aligned with\n   its first word. */\nA int":                     "Aligned with its first word.",
		"A int //toolgen:field min=1":                                       "",
	} {
		for _, src := range asSaved(t, "package p\ntype T struct {\n"+field+"\n}\n") {
			_, file := parse(t, src)
			f := file.Decls[0].(*ast.GenDecl).Specs[0].(*ast.TypeSpec).Type.(*ast.StructType).Fields.List[0]
			if got := doc.Text(f.Doc, f.Comment); got != want {
				t.Errorf("%s got %q, want %q", src, got, want)
			}
		}
	}
}

func TestRename(t *testing.T) {
	for text, want := range map[string]string{
		"Add sums. Add again.": "add sums. Add again.",
		"Add":                  "add",
		"Add's result":         "add's result",
		"Add: sums":            "add: sums",
		"Add返回和":               "add返回和",
		"Adds two.":            "Adds two.",
		"Add-on prices":        "Add-on prices",
		"To Add":               "To Add",
	} {
		if got := doc.Rename(text, "Add", "add"); got != want {
			t.Errorf("Rename(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestBeside(t *testing.T) {
	for params, want := range map[string]map[string]string{
		"\na int, // One.\n// Two,\n// wrapped.\nb int,\nc int,\n": {"a": "One.", "b": "Two, wrapped."},
		"\n// Above.\na int, // Beside.\n":                         {"a": "Above. Beside."},
		"\na, b int, // Both.\nc, // Third.\nd int, // Fourth.\n":  {"a": "Both.", "b": "Both.", "c": "Third.", "d": "Fourth."},
		"\na int, b int, // Last,\n// wrapped.\n":                  {"b": "Last, wrapped."},
		"a int /* One. */, b /* Two. */ int":                       {"a": "One.", "b": "Two."},
		"/* One. */ a, /* Two. */ b int, /* Three. */ c int":       {"a": "One.", "b": "Two.", "c": "Three."},
		"ctx context.Context, /* One. */ a int":                    {"a": "One."},
		" // About F.\na int, //nolint:x\n":                        {},
		"\na struct {\nX int // Field.\n}, // One.\nb int,\n":      {"a": "One."},
		"\nint, // Unnamed.\n":                                     {},
	} {
		for _, src := range asSaved(t, "package p\n// Before.\nfunc F("+params+") { // After.\n}\n") {
			fset, file := parse(t, src)
			got := map[string]string{}
			for pos, text := range doc.Beside(fset, file, file.Decls[0].(*ast.FuncDecl).Type.Params) {
				got[regexp.MustCompile(`^\w+`).FindString(src[fset.Position(pos).Offset:])] = text
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s(-want +got):\n%s", src, diff)
			}
		}
	}
}

func BenchmarkParseFunc(b *testing.B) {
	_, file := parse(b, onFunc(prefixed("// ", "F looks ahead.\n\n"+sections[0].text)))
	for b.Loop() {
		doc.ParseFunc(file.Comments[0], doc.Auto)
	}
}
