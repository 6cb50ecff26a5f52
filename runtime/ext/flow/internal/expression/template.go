package expression

import (
	"errors"
	"strings"

	"github.com/expr-lang/expr/parser"
)

// A Template is text with expressions between {{ and }}.
type Template struct {
	Source string
	Uses   []string

	texts       []string // one more than expressions
	expressions []*Expression
}

// CompileTemplate is [Compile] for a template.
func CompileTemplate(source string, scope Scope) (t *Template, mistakes []error) {
	t = &Template{Source: source}
	for {
		text, rest, found := strings.Cut(source, "{{")
		if t.texts = append(t.texts, text); !found {
			return t, mistakes
		}
		end := closing(rest)
		if end < 0 {
			return t, append(mistakes, errors.New(`a {{ has no }}; for the braces themselves, write {{ "{{" }}`))
		}
		e, errs := Compile(rest[:end], scope)
		t.expressions, t.Uses, mistakes = append(t.expressions, e), append(t.Uses, e.Uses...), append(mistakes, errs...)
		source = rest[end+len("}}"):]
	}
}

// closing finds the }} that ends an expression, which may have some of its own, or else the first.
func closing(text string) int {
	const tries = 16
	for end, try := 0, 0; try < tries; end, try = end+1, try+1 {
		next := strings.Index(text[end:], "}}")
		if next < 0 {
			break
		}
		end += next
		if _, err := parser.Parse(text[:end]); err == nil {
			return end
		}
	}
	return strings.Index(text, "}}")
}

// Render writes strings as they are, nil as nothing and other values as JSON. It never reads a value as a template.
func (t *Template) Render(variables map[string]any) (string, error) {
	var out strings.Builder
	for i, e := range t.expressions {
		out.WriteString(t.texts[i])
		value, err := e.Eval(variables)
		if err != nil {
			return "", err
		}
		if text, ok := value.(string); ok || value == nil {
			out.WriteString(text)
			continue
		}
		data, err := Encode(value)
		if err != nil {
			return "", err
		}
		out.Write(data)
	}
	out.WriteString(t.texts[len(t.expressions)])
	return out.String(), nil
}
