package directive_test

import (
	"go/format"
	"strings"
	"testing"
)

// wantMistake checks that src has exactly one mistake, where the ‸ stands, with either line end.
func wantMistake(t *testing.T, marked, message string) {
	t.Helper()
	for _, marked := range []string{marked, crlf(marked)} {
		before, after, _ := strings.Cut(marked, "‸")
		diags := scan(t, before+after).diags
		if len(diags) != 1 || diags[0].Pos.Offset != len(before) || !strings.Contains(diags[0].Message, message) {
			t.Errorf("%q\n got %v\nwant one mistake that says %q", marked, diags, message)
		}
	}
}

func TestMistakesInALine(t *testing.T) {
	for line, message := range map[string]string{
		"‸tol":                               "did you mean //toolgen:tool?",
		"‸Tool":                              "did you mean //toolgen:tool?",
		"‸approval":                          "did you mean //toolgen:tool approval?",
		"‸":                                  "the kinds are tool, param",
		"‸ tool":                             "no space after the colon; write //toolgen:tool",
		"tool ‸aproval":                      `did you mean "approval"?`,
		"tool ‸Approval":                     `did you mean "approval"?`,
		"tool ‸readonly, stop":               `did you mean "readonly"?`,
		"tool ‸zzzzzz":                       "the options are name, title",
		"tool ‸min=1":                        "it belongs to //toolgen:param",
		"tool ‸prefix=a":                     "it belongs to //toolgen:defaults",
		"tool ‸=1":                           "no option before it",
		"tool title=Get ‸forecast for today": "put that value in double quotes",
		"tool ‸timeout":                      "write timeout=DURATION|none",
		"tool timeout=‸5":                    "with a unit",
		"tool timeout=‸0s":                   "or none",
		"tool timeout=‸ 5s":                  "no space around",
		"tool ‸timeout = 5s":                 "no space around",
		"tool timeout=‸ retries=1":           "has no value",
		"tool cache=‸-1m":                    "positive duration",
		"tool retries=‸-1":                   "whole number",
		"tool retries=‸2147483648":           "whole number",
		"tool stop=‸yes":                     "want true, false",
		`tool approval=‸"false"`:             "without quotes",
		"tool approval=‸s.Risky":             "name of a function",
		"tool doc=‸gogle":                    `did you mean "google"?`,
		"tool name=‸a.b":                     "1 to 64",
		`tool description=‸""`:               "must not be blank",
		"tool title=‸'a b' stop":             "single quotes",
		"tool title=‸“a b” stop":             "curly quotes",
		`tool title=‸"a b”`:                  "not curly ones",
		"tool title=‸`a b":                   "no closing `",
		`tool title=‸"a"stop`:                "put a space",
		`tool title=‸"\xff"`:                 "UTF-8",
		"tool stop ‸stop":                    "given twice",
		"tool readonly ‸destructive":         "contradicts readonly",
		"tool ‸//toolgen:tool approval":      "line of its own",
		"param ‸min=1":                       "NAME comes before the options",
		"param x pattern=‸[a":                "missing closing ]",
		`param x pattern=‸"\d+"`:             "use backquotes",
		`param x enum=‸"a","b"`:              "write a list as",
		"param x format=‸url":                `did you mean "uri"?`,
		`param x ‸description="a"`:           "describe it in a comment",
		"param x optional ‸required":         "contradicts optional",
		"param x default=false ‸required":    "a default makes the value optional",
		"param x min=1 ‸inject":              "comes from the host",
		"param x minlen=3 ‸maxlen=2":         "no length",
		"example ‸[1]":                       "want a JSON object",
		`example {"a": 1,‸}`:                 "bad JSON",
		`example {‸“a”: 1}`:                  "straight double quotes",
		`example ‸{"a": 1`:                   "not closed",
		`example {} ‸{}`:                     "takes no options",
		"map ‸[]a.T decode=F":                "does not name a type",
	} {
		wantMistake(t, onFunc("//toolgen:tool", "//toolgen:"+line), message)
	}
}

func TestMistakesInAFile(t *testing.T) {
	for src, message := range map[string]string{
		"‸//toolgen:tool\n\nfunc F() {}":                                          "a blank line separates //toolgen:tool from the declaration on line 5",
		"‸//toolgen:tool approval\n\n// F does.\n//toolgen:tool\nfunc F() {}":     "a blank line",
		"type T struct {\n‸//toolgen:field min=1\n\nA int\n}":                     "a blank line",
		"type T struct {\nA int\n‸//toolgen:field min=1\n}":                       "belongs to no declaration",
		"func F() {}\n\n‸//toolgen:tool":                                          "belongs to no declaration",
		"func F() {} ‸//toolgen:tool\nfunc G() {}":                                "follows code",
		"func F() {\n‸//toolgen:tool\n}":                                          "inside a function's body",
		"var f = func() {\n‸//toolgen:type\ntype T int\n}":                        "inside a function's body",
		"func F(\nx int, ‸//toolgen:param x min=1\n) {}":                          "inside a signature",
		"‸//toolgen:tool\nvar F = func() {}":                                      "is on a variable",
		"‸//toolgen:enum\ntype (\nT int\n)":                                       "inside the parentheses",
		"‸//toolgen:provide\nfunc (T) F() {}":                                     "is on a method",
		"type I interface {\n‸//toolgen:tool\nJ\n}":                               "embedded interface",
		"‸//toolgen:defaults strict\nfunc F() {}":                                 "above the package clause",
		"type T struct {\n‸//toolgen:param A min=1\nA int\n}":                     "write //toolgen:field",
		"‸//toolgen:field min=1\nfunc F() {}":                                     "write //toolgen:param NAME",
		"‸//toolgen:param x min=1\nfunc F() {}":                                   "without //toolgen:tool",
		"‸//toolgen:example {}\nfunc F() {}":                                      "without //toolgen:tool",
		"//toolgen:‸tol\n//toolgen:param x min=1\nfunc F() {}":                    "unknown directive",
		"//toolgen:tool\n‸//toolgen:param\nfunc F() {}":                           "incomplete",
		"//toolgen:tool stop\n//toolgen:tool ‸stop=false\nfunc F() {}":            "first on line 3",
		"type T struct {\n//toolgen:field min=1\nA int //toolgen:field ‸min=2\n}": "given twice",
		"type T struct {\nA int // Days. ‸//toolgen:field min=1\n}":               "line of its own",
		"type T struct {\nA int //toolgen:field ‸name=a\n}":                       "json tag",
		"type T struct {\nA int //toolgen:field ‸nested\n}":                       "one tool's parameter",
		"//toolgen:defaults ‸func=All\ntype T int":                                "only to defaults above the package clause",
		"//toolgen:defaults ‸name=a\ntype T int":                                  "describes one tool",
		"‸//toolgen:union\ntype I interface{}":                                    "needs key=NAME",
		"//toolgen:union ‸kye=a\ntype I interface{}":                              `did you mean "key"?`,
		"‸//toolgen:map a.T":                                                      "needs decode=Func or encode=Func",
		"//toolgen:schema {}\n‸//toolgen:schema {\"a\":1}\ntype T int":            "already has",
		"/*\nF does.\n\n‸//toolgen:tool\n*/\nfunc F() {}":                         "/* */",
		"/*\n * F does.\n * ‸toolgen:tool\n */\nfunc F() {}":                      "/* */",
	} {
		wantMistake(t, "package p\n\n"+src+"\n", message)
	}
	wantMistake(t, "//toolgen:defaults ‸prefix=a\npackage p\n", "only to defaults above a type")
}

func gofmt(t *testing.T, src string) string {
	t.Helper()
	formatted, err := format.Source([]byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return string(formatted)
}

func TestNearMisses(t *testing.T) {
	for _, line := range []string{
		"// toolgen:tool", "//\ttoolgen:tool", "//   toolgen:tool approval", "//\u00a0toolgen:tool", "//\u200btoolgen:tool",
		"// toolgen:tool aproval", "// toolgen:tol", "// toolgen: tool", "//toolgen :tool approval", "// toolgen:approval",
		"// toolgen:tool approval stop strict", `// toolgen:tool description="Does it all, and well."`, "// toolgen:tool approval.",
		"/*toolgen:tool*/", "/* toolgen:tool readonly */", "//Toolgen:tool", "//TOOLGEN:TOOL", "//tolgen:tool", "//toolgne:tool stop",
		"//tool-gen:tool", "//toolgen tool", "//toolgen tool approval", "//toolgen approval", "//toolgen.tool", "//toolgen;tool",
		"///toolgen:tool", "//go:toolgen", "//go:toolgen tool", "// +toolgen:tool", "// @toolgen:tool",
	} {
		wantMistake(t, onFunc("// F does.", "//", "‸"+line), "write //toolgen:tool")
		if src := gofmt(t, onFunc("// F does.", "//", line)); len(scan(t, src).diags) != 1 {
			t.Errorf("gofmt hides the near miss in\n%s", src)
		}
	}
	wantMistake(t, onFunc("//toolgen:tool", "‸// toolgen:param x min=1"), "write //toolgen:param")
	wantMistake(t, onFunc("//toolgen:tool", `‸//toolgen example {"x": 1}`), "write //toolgen:example")
}

func TestProseIsNoMistake(t *testing.T) {
	for _, line := range []string{
		"//go:generate toolgen", "//go:generate go tool toolgen", "// Code generated by toolgen. DO NOT EDIT.",
		"// toolgen makes a tool of it.", "// toolgen tool definitions live here", "// Toolgen: a generator", "// toolgen tool.",
		"// toolgen: type mismatch", "// toolgen schema --for mcp", "//\ttoolgen check ./...", "// toolgen", "// toolgen.Tool",
		"// toolgen:tool marks a function as a tool", "// toolgen:tool, which marks", "// toolgen:param lines.",
		"// Mark it with //toolgen:tool approval", "//\t//toolgen:tool approval", "// //toolgen:tool", "////toolgen:tool",
		"//codegen:type", "//mockgen:tool", "// toolset: map", "// tool: example",
		"/*\nUse it so:\n\n\t//toolgen:tool\n*/", "/*\n//toolgen:tool\nfunc Old() {}\n*/\n",
	} {
		scanClean(t, onFunc(line))
		scanClean(t, gofmt(t, onFunc("// F does.", "//", line)))
	}
}
