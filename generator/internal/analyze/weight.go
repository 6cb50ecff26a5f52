package analyze

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
)

const (
	heavySchema    = 16_000 // bytes of an input schema, which goes with every request to the model
	longestComment = 200    // bytes of a dependency's comment
)

func (p *packageState) warnf(pos token.Pos, format string, args ...any) {
	warning := diag.Diagnostic{Pos: p.fset.Position(pos), Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(p.out.Warnings, warning) {
		p.out.Warnings = append(p.out.Warnings, warning)
	}
}

// warnOfWeight names the heaviest fields of each input schema that is too large.
func (p *packageState) warnOfWeight() {
	for _, tool := range p.out.Tools {
		if !tool.ForModel() {
			continue
		}
		const mostPerValue = 200 // bytes of keywords
		if estimate := schema.Measure(tool.Input.Object); estimate.TextBytes+estimate.Values*mostPerValue < heavySchema {
			continue
		}
		size := weigh(tool.Input.Object)
		if size <= heavySchema {
			continue
		}
		heavy := heaviest(tool.Input.Object, "", size)
		var named []string
		for _, field := range heavy {
			named = append(named, fmt.Sprintf("%s (%.1f KB)", field.path, float64(field.size)/1000))
		}
		p.warnf(tool.Pos, "%s: its input schema is %.1f KB, over the %d KB that a model can afford with every request; the heaviest fields are %s; "+
			"leave out what the model does not need, with a line for each, as in //toolgen:param %s hide",
			tool.Name, float64(size)/1000, heavySchema/1000, strings.Join(named, ", "), heavy[0].path)
	}
}

func weigh(t *ir.Type) int { return len(schema.Input(t).JSON()) }

type weight struct {
	path   string
	size   int
	within *ir.Type
}

// heaviest returns up to three fields of an object. It looks into one that is most of the whole, as no tool could do without that.
func heaviest(object *ir.Type, prefix string, whole int) []weight {
	var fields []weight
	for _, field := range object.Fields {
		within := field.Type.Core()
		for n := 0; within.Elem != nil && n < ir.MaxLevels; n++ {
			within = within.Elem.Core()
		}
		fields = append(fields, weight{prefix + field.Name, weigh(&ir.Type{Kind: ir.Object, Fields: []*ir.Field{field}}), within})
	}
	slices.SortStableFunc(fields, func(a, b weight) int { return cmp.Compare(b.size, a.size) })
	const deepest = 6
	if top := fields[0]; top.size*3 > whole*2 && top.within != object && len(top.within.Fields) > 0 && strings.Count(prefix, ".") < deepest {
		return heaviest(top.within, top.path+".", top.size)
	}
	return fields[:min(len(fields), 3)]
}

// comment returns the comment of a type, a field or a constant. A dependency's was written for Go programmers, and is kept short.
func (a *analyzer) comment(obj types.Object) string {
	text := doc.Text(a.build.Comments(obj))
	if len(text) <= longestComment || a.inModule(obj) {
		return text
	}
	return shorten(text)
}

var sentenceEnd = regexp.MustCompile(`[.!?]\s+\p{Lu}`)

// shorten returns the sentences of the first paragraph that fit, or else its first words. It keeps the word that something is deprecated.
func shorten(text string) string {
	short, _, _ := strings.Cut(text, "\n\n")
	if len(short) > longestComment {
		end := 0
		for _, match := range sentenceEnd.FindAllStringIndex(short, -1) {
			if match[0] < longestComment && !strings.HasSuffix(short[:match[0]], "e.g") && !strings.HasSuffix(short[:match[0]], "i.e") {
				end = match[0] + 1
			}
		}
		if space := strings.LastIndexAny(short[:longestComment], " \n"); end > 0 {
			short = short[:end]
		} else if space > 0 {
			short = short[:space] + "…"
		} else {
			short = strings.ToValidUTF8(short[:longestComment], "") + "…"
		}
	}
	if strings.Contains(text, "Deprecated:") && !strings.Contains(short, "Deprecated:") {
		short += " Deprecated."
	}
	return short
}
