package analyze

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/generator/internal/validate"
)

// A declaration is a function marked as a tool, a resource or a prompt, or one that //toolgen:use names.
type declaration struct {
	kind       directive.Kind // empty for //toolgen:use
	file       *source.File
	fn         *types.Func
	syntax     *ast.FuncType
	comment    *ast.CommentGroup
	directives directive.List
	owner      types.Object // the interface, for one of its methods
	used       *useBlock

	options directive.Options // the package's, the receiver's and its own
	doc     doc.Func
	tool    *ir.Tool
}

func (a *analyzer) tool(d *declaration) {
	a.forgetBadTypes()
	d.tool = &ir.Tool{Source: a.source(d.fn), GoName: d.fn.Name(), Variadic: d.fn.Signature().Variadic()}
	own := d.directives.Of(d.kind).Options()
	d.setKind(own)
	d.tool.Receiver = a.receiver(d)
	if d.used != nil {
		d.tool.Source, d.tool.Used, own = d.used.Source, d.fn, d.used.options
	}
	var inherited directive.Options
	if d.tool.Receiver != nil {
		inherited = a.use(d.tool.Receiver.Type.Obj(), directive.Defaults).Options()
	}
	d.options = slices.Concat(a.defaults.For(d.kind), inherited.For(d.kind), own)
	style := doc.Auto
	if option, ok := d.options.Get("doc"); ok {
		style = doc.Style(option.Value)
	}
	d.doc = doc.ParseFunc(d.comment, style)

	a.introduce(d)
	d.tool.Config = policies(d.options, own)
	d.tool.Config.ReadOnly = d.tool.Config.ReadOnly || !d.tool.ForModel()
	a.parameters(d)
	a.checkValidatorRules(d)
	a.checkPolicies(d.tool, own)
	a.trimmedReturns(d)
	if d.tool.Resource != nil {
		a.checkResource(d.tool)
	} else if d.tool.Prompt {
		a.checkPrompt(d.tool)
	}
	a.hooks(d)
	a.examples(d)
	d.tool.Silences = silences(d.directives)
	a.limitSize(d.tool.Input.Object, site{d.tool.Pos, d.tool.FullName() + ": arguments"})
	if d.tool.Ask != nil {
		a.limitSize(d.tool.Ask.Object, site{d.tool.Pos, d.tool.FullName() + ": the user's values"})
	}
	a.limitSize(d.tool.Output, site{d.tool.Pos, d.tool.FullName() + ": result"})
	if d.tool.Ask != nil && d.options.On("external") {
		a.diags.Addf(d.fn.Pos(), "%s cannot both ask the user and be external, as the user's values are never stored; remove one", d.fn.Name())
	}
	a.out.Tools = append(a.out.Tools, d.tool)
}

// forgetBadTypes has types worked out anew after a mistake, so that a bad one is reported for each tool that has it.
func (a *analyzer) forgetBadTypes() {
	if a.diags.Len() > a.mistakes {
		a.mistakes = a.diags.Len()
		for _, r := range []*converter{a.arguments, a.results, a.supplied} {
			r.named, r.namedInUse = typeutil.Map{}, typeutil.Map{}
		}
	}
}

func (a *analyzer) receiver(d *declaration) *ir.Receiver {
	if d.used != nil {
		return d.used.receiver
	}
	recv := d.fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	t, isPointer := ir.Deref(recv.Type())
	if d.owner != nil {
		t = d.owner.Type()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		a.diags.Addf(d.fn.Pos(), "the interface of %s has no name of its own; declare it without =", d.fn.Name())
		return nil
	}
	out := &ir.Receiver{
		Source: a.source(named.Obj()), Type: named, Name: recv.Name(), Pointer: isPointer, Interface: d.owner != nil,
		Declarations: a.pkg.Declarations(named.Obj()),
	}
	if out.Interface {
		out.List = named.Obj().Name() + d.tool.Suffix() + "s"
	}
	return out
}

// introduce sets the name, title and description.
func (a *analyzer) introduce(d *declaration) {
	value := func(key, otherwise string) string {
		if option, ok := d.options.Get(key); ok {
			return option.Value
		}
		return otherwise
	}
	tool := d.tool
	tool.Name = value("prefix", "") + value("name", spell.Snake(tool.GoName))
	tool.Title = value("title", "")
	tool.Constructor = value("constructor", tool.GoName+tool.Suffix())
	if option, ok := d.options.Get("constructor"); ok && d.owner != nil {
		a.diags.Addf(option.Pos, "an interface's methods are only returned together, by %s%ss; remove constructor", d.owner.Name(), tool.Suffix())
	}
	tool.Description = value("description", doc.Rename(d.doc.Description, tool.GoName, tool.Name))
	if d.used != nil {
		introduceUsed(d)
	}
	if !directive.ValidName(tool.Name) {
		a.diags.Addf(tool.Pos, "%q cannot name a tool, as providers take at most 64 ASCII letters, digits, _ and -; choose one with name=", tool.Name)
	}
	if tool.Description == "" && !tool.ForModel() {
		a.diags.Addf(tool.Pos, "%s has no description, and people choose %ss by theirs; write a doc comment", tool.GoName, tool.Noun())
	} else if tool.Description == "" {
		a.diags.Addf(tool.Pos, "%s has no description, and a model chooses tools by theirs; write a doc comment", tool.GoName)
	}
}

func silences(directives directive.List) (found []ir.Silence) {
	for _, line := range directives.Of(directive.NoLint) {
		if len(line.Options) == 0 {
			found = append(found, ir.Silence{Pos: line.Pos})
		}
	}
	for _, option := range directives.Of(directive.NoLint).Options() {
		if option.Value == "true" {
			found = append(found, ir.Silence{Rule: option.Key, Pos: option.Pos})
			continue
		}
		for path := range strings.SplitSeq(option.Value, ",") {
			found = append(found, ir.Silence{Rule: option.Key, Path: withoutBrackets(path), Pos: option.Pos})
		}
	}
	return found
}

func (a *analyzer) examples(d *declaration) {
	for _, example := range d.directives.Of(directive.Example) {
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(example.Subject)) // the directive's parser has checked it
		d.tool.Examples = append(d.tool.Examples, compact.Bytes())
		a.checks = append(a.checks, func() {
			if err := validate.Value(d.tool.Input.Object, compact.Bytes()); err != nil {
				a.diags.Addf(example.SubjectPos, "the example does not fit %s: %s", d.tool.Name, oneLine(err))
			}
		})
	}
}
