package analyze

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/uritemplate"
)

// setKind marks a resource or a prompt as one.
func (d *declaration) setKind(own directive.Options) {
	if d.tool.Prompt = d.kind == directive.Prompt; d.kind == directive.Resource {
		uri, _ := own.Get("uri")
		mime, _ := own.Get("mime")
		d.tool.Resource, d.tool.URIPos = &runtime.Resource{URI: uri.Value, MIMEType: mime.Value}, uri.ValuePos()
		if uri.Form != directive.Bare {
			d.tool.URIPos++ // past the quote
		}
	}
}

// contents notes what is special about the results of a resource or a prompt, and returns those that are left to encode.
func contents(d *declaration, values []*types.Var) []*types.Var {
	tool := d.tool
	if tool.ForModel() || slices.ContainsFunc(tool.Params, func(p *ir.Param) bool { return p.Role == ir.Writer }) {
		return values
	}
	if tool.SaysFound = tool.Resource != nil && len(values) == 2 && isLookup(d, values); tool.SaysFound {
		values = values[:1]
	}
	if len(values) != 1 {
		return values
	}
	switch slice, isSlice := types.Unalias(values[0].Type()).(*types.Slice); {
	case tool.Prompt && isSlice && qualified(slice.Elem()) == ir.RuntimePath+".PromptMessage":
		tool.Converter = "MessagesResult"
	case !tool.Prompt && isSlice && types.Identical(slice.Elem(), types.Typ[types.Byte]):
		tool.Converter = "BytesResult"
	case !tool.Prompt && qualified(values[0].Type()) == ir.RuntimePath+".Media":
		tool.Converter = "MediaResult"
	default:
		return values
	}
	return nil
}

func (a *analyzer) checkPrompt(tool *ir.Tool) {
	isText := tool.Returns == ir.Single && slices.Contains([]ir.Kind{ir.String, ir.Enum, ir.Invalid}, tool.Output.Core().Kind)
	if !isText && tool.Converter == "" && tool.Returns != ir.Ready {
		a.diags.Addf(tool.Pos, "%s is a prompt, so it must return a string or []runtime.PromptMessage, and may add an error", tool.FullName())
	}
}

// checkResource also settles the media type, where the result's type tells it.
func (a *analyzer) checkResource(tool *ir.Tool) {
	switch {
	case tool.Returns == ir.Nothing && tool.Converter == "":
		a.diags.Addf(tool.Pos, "%s is a resource, so it must return its contents: a string, []byte, or a value for JSON", tool.FullName())
	case tool.SaysFound && (tool.Returned != nil || tool.Held != nil || tool.Returns == ir.Ready):
		a.diags.Addf(tool.Pos, "%s cannot say with a bool whether this result was found; return an error instead, which may be runtime.ErrNotFound", tool.FullName())
	case tool.Output == nil || count(tool.Returned, ir.Content, ir.Body, ir.Written) > 0:
	case tool.Output.Core().JSONType() == "string":
		tool.Resource.MIMEType = cmp.Or(tool.Resource.MIMEType, "text/plain")
	case tool.Output.Core().JSONType() != "":
		tool.Resource.MIMEType = cmp.Or(tool.Resource.MIMEType, "application/json")
	}
	template, err := uritemplate.Parse(tool.Resource.URI)
	if err != nil { // the directive's parser has said so
		return
	}
	unmatched := slices.Clone(tool.Input.Object.Fields)
	var strays []uritemplate.Variable
	for _, v := range template.Variables {
		i := slices.IndexFunc(unmatched, func(f *ir.Field) bool { return f.Name == v.Name })
		if i < 0 {
			strays = append(strays, v)
			continue
		}
		if t := unmatched[i].Type.Core().JSONType(); t == "object" || t == "array" {
			a.diags.Addf(tool.URIPos+token.Pos(v.Offset), "%s is an %s, and a URI's variable holds one string, number or bool; change its type", v.Name, t)
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	for _, v := range strays {
		a.reportStray(tool, v, unmatched)
	}
	for _, field := range unmatched {
		if field.Required && strays == nil { // or else it is most likely the same mistake
			a.diags.Addf(field.Pos, "%s is required, and the URI %s has no variable for it; add {%[1]s}, or make it optional or injected", field.Name, tool.Resource.URI)
		}
	}
}

func (a *analyzer) reportStray(tool *ir.Tool, v uritemplate.Variable, unmatched []*ir.Field) {
	pos := tool.URIPos + token.Pos(v.Offset)
	if slices.ContainsFunc(tool.Params, func(p *ir.Param) bool { return p.Role != ir.FromModel && spell.Snake(p.Name) == spell.Snake(v.Name) }) {
		a.diags.Addf(pos, "the parameter %s of %s is no argument, so a URI cannot set it; remove the variable", v.Name, tool.FullName())
		return
	}
	var names []string
	for _, field := range unmatched {
		names = append(names, field.Name)
	}
	a.diags.Addf(pos, "the URI has the variable %s, but %s has no such parameter%s", v.Name, tool.FullName(),
		cmp.Or(spell.Suggest(v.Name, names), "; add one, or remove the variable"))
}

// checkURIs reports resources that no client could tell apart.
func (p *packageState) checkURIs() {
	byShape := map[string][]*ir.Tool{}
	for _, tool := range p.out.Tools {
		if tool.Resource == nil {
			continue
		}
		template, err := uritemplate.Parse(tool.Resource.URI)
		if err != nil {
			continue
		}
		rivals := byShape[template.Shape()]
		if i := slices.IndexFunc(rivals, func(rival *ir.Tool) bool { return buildtag.Compatible(rival.Constraint, tool.Constraint) }); i >= 0 {
			p.diags.Addf(tool.URIPos, "%s and %s (%s) would both answer at %s; give one another URI",
				tool.FullName(), rivals[i].FullName(), p.where(rivals[i].URIPos), tool.Resource.URI)
		}
		byShape[template.Shape()] = append(rivals, tool)
	}
}
