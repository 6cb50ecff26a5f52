// Package ir is the intermediate form of a package's tools. Schemas, decoders
// and encoders are all made from it, so they cannot disagree.
package ir

import (
	"encoding/json"
	"go/build/constraint"
	"go/token"
	"go/types"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/runtime"
)

// A Package is all that toolgen knows of one Go package.
type Package struct {
	Path, Name, Dir string
	// Fset holds the positions in the package.
	Fset *token.FileSet
	// Dependency is set if Dir is in the module cache, a vendor folder or another module's checkout.
	Dependency bool
	// ToolsFunc names the function that returns the package's plain functions as tools.
	ToolsFunc string
	Tools     []*Tool // in source order
	Types     []*NamedType
	Providers []*Provider
	// Warnings are worth a look, and keep nothing from being generated.
	Warnings []diag.Diagnostic
	// Silences hold for all the tools.
	Silences []Silence
	// Secrets names the secret fields that a result may hold in an untyped value, as "path.Type.Field".
	Secrets []string
	// Scope holds the user's package-level names, and Imports the names under which the user's files import.
	Scope, Imports map[string]token.Pos
	// Outputs lists the files that an earlier run wrote.
	Outputs []string
	// Constraint says which builds may have ToolsFunc. It is nil for all.
	Constraint constraint.Expr
}

// A Silence is an option of //toolgen:nolint, or one of the paths in its value.
type Silence struct {
	Rule string // "" for a line with no option
	Path string // of JSON names, to one parameter; "" for all that the rule finds
	Pos  token.Pos
}

// A Source is where something is declared.
type Source struct {
	Pos        token.Pos
	File       string
	Constraint constraint.Expr // nil for a file that every build has
}

// When returns the build constraint as text, or "".
func (s Source) When() string { return buildtag.Text(s.Constraint) }

// A Tool is a function or method that is annotated, or that a //toolgen:use line names. Its Source is then that line.
type Tool struct {
	Source
	Name, Title, Description string
	Examples                 []json.RawMessage
	Config                   runtime.Config
	Silences                 []Silence

	// Resource or Prompt is set if the function is one of those. URIPos is where the resource's URI is written.
	Resource *runtime.Resource
	URIPos   token.Pos
	Prompt   bool

	GoName      string
	Used        *types.Func // set by //toolgen:use
	Constructor string      // the generated function or method that returns the tool
	Receiver    *Receiver   // nil for a function
	Params      []*Param
	Variadic    bool

	// Input is what the model sends, and Ask, if set, what the user does.
	Input, Ask *Arguments
	// Presets are those that a call fills, in its parameters and within them, and Holders the types on the way to them.
	Presets []*Preset
	Holders map[*Type]bool

	Returns  Returns
	HasError bool
	Output   *Type  // set unless Returns is Nothing or Ready
	Result   string // what the comment says of the output
	Supplied *Type  // Output as it is read from the host, for an external tool
	Dropped  []int  // the positions of those of several results that Output leaves out
	// SaysFound is set if a resource returns a bool after its contents. Converter, if set, is the function
	// of codec that makes a result of what a resource or a prompt returns. Returns is then Nothing.
	SaysFound bool
	Converter string
	// Returned is set if any of the results is not a plain value.
	Returned []*Returned
	// Held is set if the results described here are those of a method of what the function returns.
	Held *Held

	// Validated holds the types that lead from the parameters to a message with rules for protovalidate.
	Validated map[*Type]bool

	Guard, Approval, Before, After *Hook
}

// TakesContext reports whether the function takes either kind of context.
func (t *Tool) TakesContext() bool {
	for _, p := range t.Params {
		if p.Role == Context || p.Role == RuntimeContext {
			return true
		}
	}
	return false
}

// FullName returns the Go name, after its receiver's if there is one.
func (t *Tool) FullName() string {
	if t.Receiver == nil {
		return t.GoName
	}
	return t.Receiver.Type.Obj().Name() + "." + t.GoName
}

// Returns says what a function returns apart from an error.
type Returns int

// The shapes of a function's results.
const (
	Nothing Returns = iota
	Single
	Several
	Ready // a runtime.Result
	Found // a value, and whether there is one
	List  // the start of a stream
)

// A Receiver is the type that a method belongs to.
type Receiver struct {
	Source    // of the type
	Type      *types.Named
	Name      string // of the method's receiver variable
	Pointer   bool
	Interface bool
	// List names the function that takes the receiver and returns its tools. It is "" if methods return them.
	List string
	// Used is set by //toolgen:use, whose line is then the Source. It is Type, or the alias by which the line names that.
	Used types.Type
	// Declarations holds a constraint for each file that declares the type.
	Declarations []constraint.Expr
}

// Arguments are the parameters that one party supplies.
type Arguments struct {
	Object *Type
	// Lone is set if Object's fields are those of this one parameter.
	Lone *Param
}

// A Role says where a parameter's value comes from.
type Role int

// The roles of a tool's and a hook's parameters.
const (
	FromModel Role = iota
	FromUser
	Injected
	Context
	RuntimeContext
	Writer     // takes what becomes the result
	Omitted    // variadic options whose type generated code cannot name
	CallResult // of an after hook
	CallError  // of an after hook
)

// A Param is one parameter of a function.
type Param struct {
	Name string // unique, even where the source has none
	Role Role
	// Optional is set for Injected variadic options, which the host need not provide.
	Optional bool
	Go       types.Type
	Type     *Type // for FromModel and FromUser
	// Preset is set for an Injected parameter that is not simply the provided value of its own type.
	Preset *Preset
}

// A Hook is a function that a directive names.
type Hook struct {
	Name     string
	Method   bool
	Used     *types.Func // set if the function may be of another package
	Params   []*Param
	Variadic bool
	HasError bool
}

// A NamedType is a type marked //toolgen:type.
type NamedType struct {
	Source
	Name string
	Type *Type
}

// A Provider is a function marked //toolgen:provide.
type Provider struct {
	Source
	Name         string
	Type         types.Type
	TakesContext bool
	TakesCaller  bool // and so it runs for each call
	HasError     bool
}

// RuntimePath is the import path of the runtime. It is the only place where the generator spells the module's path.
const RuntimePath = "github.com/toolgen-dev/toolgen/runtime"
