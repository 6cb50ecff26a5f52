package dialect

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	referencePath = "../../docs/reference/dialects.md"

	referenceIntro = `<!-- Generated from the tables in runtime/dialect by "make generate". Do not edit. -->

# Dialects

Each provider accepts its own part of JSON Schema, which toolgen calls a dialect. The
[adapters](../guides/providers.md) rewrite your tools' schemas to fit, and ` + "`toolgen schema --for DIALECT`" + ` prints the result.
[Package dialect](../../runtime/dialect/doc.go) describes renamed tools, imported schemas and llama.cpp.
`
	schemaIntro = `
## Schemas

"In words" means that the rule moves into the description, such as "At most 14." The tool still enforces it.
A tool that does not fit a strict form is sent in the provider's plain form.
One that does not fit Gemini's ` + "`parameters`" + ` is sent as ` + "`parametersJsonSchema`" + `.

`
	schemaNote = `
The plain OpenAI form also puts into words what llama.cpp cannot take, and so does a strict tool in the dialect ` + "`openai`" + `.
`
)

func TestDialectsPageIsCurrent(t *testing.T) {
	want := referenceIntro + schemaIntro + schemaTable() + schemaNote + "\n## Requests\n\n" + requestTable()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(referencePath, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("run make generate (-want +got):\n%s", diff)
	}
}

// A table is Markdown with a column for each of its subjects.
type table[T any] struct {
	strings.Builder
	subjects []T
}

func newTable[T any](headings []string, subjects ...T) *table[T] {
	t := &table[T]{subjects: subjects}
	fmt.Fprintf(t, "| | %s |\n|---|%s\n", strings.Join(headings, " | "), strings.Repeat("---|", len(headings)))
	return t
}

func (t *table[T]) row(label string, cell func(T) string) {
	fmt.Fprintf(t, "| %s |", label)
	for _, subject := range t.subjects {
		fmt.Fprintf(t, " %s |", cell(subject))
	}
	fmt.Fprintln(t)
}

func schemaTable() string {
	t := newTable(
		[]string{"OpenAI", "OpenAI, strict", "Anthropic", "Anthropic, strict", "Gemini `parameters`", "Gemini `parametersJsonSchema`"},
		openAI.plain[0], openAI.strict, anthropic.plain[0], anthropic.strict, gemini.plain[0], gemini.plain[1])
	t.row("An optional value", func(f *form) string { return either(f.allRequired, "required, and may be null", "optional") })
	t.row("Maps and untyped values", func(f *form) string { return either(f.strict || f.openAPI, "do not fit", "kept") })
	t.row("Recursion", func(f *form) string {
		return either(f.noCycles, "does not fit", either(f.optionalCycle, "kept, with its `required` in words", "kept"))
	})
	t.row("`enum`", func(f *form) string {
		return only(f.enums) + either(f.noEmptyEnum, `; in words if a value is ""`, "")
	})
	for _, key := range append([]string{"default"}, slices.Sorted(maps.Keys(keywords))...) {
		t.row("`"+key+"`", func(f *form) string { return keywordCell(f, key) })
	}
	t.row("Most properties", func(f *form) string { return most(f.maxProperties) })
	t.row("Most levels of objects", func(f *form) string { return most(f.maxLevels) })
	t.row("Most enum values", func(f *form) string { return most(f.maxEnumValues) })
	return t.String()
}

func keywordCell(f *form, key string) string {
	switch {
	case f.keywords != nil && !slices.Contains(f.keywords, key):
		return "in words"
	case key == "format":
		return only(f.formats)
	case key == "minItems" && f.smallMinItems:
		return "only 0 or 1"
	case key == "pattern" && f.simpleRegexps:
		return "only simple ones"
	}
	return "kept"
}

func requestTable() string {
	t := newTable([]string{"OpenAI", "Anthropic", "Gemini"}, openAI, anthropic, gemini)
	t.row("Most characters in a tool's name", func(p *provider) string { return most(p.toolNames.max) })
	t.row("Most tools", func(p *provider) string { return most(p.maxTools) })
	t.row("Most strict tools", func(p *provider) string { return most(p.perRequest.tools) })
	t.row("Most optional parameters in strict tools", func(p *provider) string { return most(p.perRequest.optional) })
	t.row("Most unions in strict tools", func(p *provider) string { return most(p.perRequest.unions) })
	return t.String() + "\nPast a limit on strict tools, later tools are not strict. Past the limit on tools, an agent [defers them](../guides/many-tools.md).\n"
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func only(kinds []string) string {
	return either(kinds == nil, "kept", "only "+strings.Join(kinds, ", "))
}

func most(limit int) string { return either(limit == 0, "–", fmt.Sprint(limit)) }
