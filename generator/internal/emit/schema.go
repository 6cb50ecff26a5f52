package emit

import (
	"cmp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// toolSchemas holds the schemas of all of a package's tools, so that the text they have in common is written once.
type toolSchemas struct {
	schema.Texts
	input, output map[*ir.Tool]*schema.Text
}

func newToolSchemas(pkg *ir.Package) *toolSchemas {
	s := &toolSchemas{input: map[*ir.Tool]*schema.Text{}, output: map[*ir.Tool]*schema.Text{}}
	for _, tool := range pkg.Tools {
		if s.input[tool] = s.Add(schema.Input(tool.Input.Object)); tool.Output != nil {
			s.output[tool] = s.Add(schema.Output(tool))
		}
	}
	return s
}

// toolSchema spells one of a tool's schemas. If other tools have the same, its constant is named after subject.
func (f *file) toolSchema(text *schema.Text, subject string) jen.Code {
	if text.IsShared() {
		return f.codec("Schema").Call(f.schemaConstant(text, subject))
	}
	return f.codec("Schema").Call(f.schemaPieces(text, "\t\t")...)
}

func (f *file) schemaPieces(text *schema.Text, margin string) (pieces []jen.Code) {
	for _, piece := range f.schemas.Pieces(text, margin) {
		if piece.Shared != nil {
			pieces = append(pieces, f.schemaConstant(piece.Shared, ""))
		} else {
			pieces = append(pieces, rawJSON(piece.JSON))
		}
	}
	return pieces
}

// schemaConstant names a shared text, and declares it the first time.
func (f *file) schemaConstant(text *schema.Text, subject string) jen.Code {
	if f.sharedTexts[text] == "" {
		f.sharedTexts[text] = f.global(spell.LowerFirst(cmp.Or(subject, text.Name+"Properties")))
		decl := f.helper().Const().Id(f.sharedTexts[text]).Op("=")
		for i, piece := range f.schemaPieces(text, "") {
			if i > 0 {
				decl.Op("+")
			}
			decl.Add(piece)
		}
	}
	return jen.Id(f.sharedTexts[text])
}

// schema spells a schema over several lines, for code that is indented by depth tabs.
func (f *file) schema(s schema.Schema, depth int) jen.Code {
	return f.codec("Schema").Call(rawJSON(s.Indent(strings.Repeat("\t", depth))))
}

// A raw string cannot hold these two. In JSON they only occur within strings, where an escape says the same.
var rawSafe = strings.NewReplacer("`", `\u0060`, "\ufeff", `\ufeff`)

func rawJSON(text string) jen.Code { return jen.Id("`" + rawSafe.Replace(text) + "`") }
