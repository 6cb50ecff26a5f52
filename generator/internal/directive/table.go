package directive

import (
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A kindSpec is a row of the table that drives Scan, Help and Reference.
type kindSpec struct {
	kind    Kind
	subject subject
	places  place
	where   string // places, in words
	meaning string
	options []optionSpec
	// inherits names a kind whose options this one takes too, apart from the personal ones.
	inherits Kind
	// inheritsAll says that it takes those as well.
	inheritsAll bool
	// inheritsOnly, if set, lists all that it takes of them.
	inheritsOnly []string
	// needs lists options of which at least one must be given.
	needs []string
}

// A subject is what comes between a kind and its options, as the help spells it.
type subject string

const (
	noSubject     subject = ""
	nameSubject   subject = "NAME"
	typeSubject   subject = "pkg.T"
	jsonSubject   subject = "{JSON}"
	targetSubject subject = "TARGET"
)

type optionSpec struct {
	key     string
	value   valueType
	meaning string
	initial string
	// personal, if set, is why the option is not inherited.
	personal string
	// only, if set, narrows the places of the kind.
	only place
}

const (
	oneToolOnly = "it describes one tool, so put it in that tool's //toolgen:tool"
	paramsOnly  = "it applies to one tool's parameter, so put it in a //toolgen:param on the function"
)

// Formats are the formats that a string can be held to.
var Formats = []string{"email", "uri", "uuid", "date", "date-time", "hostname", "ipv4", "ipv6"}

var table = []kindSpec{
	{
		kind: Tool, places: onFunc | onMethod, where: "above a function, a method or an interface's method",
		meaning: "Makes it a tool. `Func` is a function of the package or a method of the same receiver; " +
			"it may take a context and any of the tool's parameters, matched by name and type.",
		options: slices.Concat([]optionSpec{
			{key: "name", value: toolName, meaning: "Name for the model", initial: "the Go name in snake_case", personal: oneToolOnly},
			{key: "title", value: text, meaning: "Name for people", personal: oneToolOnly},
			{key: "description", value: text, meaning: "Description for the model", initial: "the doc comment", personal: oneToolOnly},
		}, policyOptions(), []optionSpec{
			{key: "ask", value: flag, meaning: "The user supplies every parameter"},
			{key: "guard", value: function, meaning: "Its error refuses a call before anyone is asked to approve it"},
			{key: "before", value: function, meaning: "Runs just before the tool; its error refuses the call"},
			{key: "after", value: function, meaning: "Observes the `runtime.Result` and the `error`"},
			{key: "doc", value: oneOf("auto", "go", "google", "numpy", "sphinx"), meaning: "How the comment describes parameters", initial: "`auto`"},
			{key: "constructor", value: function, meaning: "Name of the generated function that returns the tool, such as an exported one for an unexported function", initial: "the Go name and `Tool`", personal: oneToolOnly},
			{key: "validates", value: flag, meaning: "The function or its guard runs the validator, so a `validate` or `binding` rule that toolgen cannot enforce is no error"},
			{key: "require_descriptions", value: flag, meaning: "A parameter with no description is an error"},
		}),
	},
	resourceSpec,
	promptSpec,
	{
		kind: Param, subject: nameSubject, places: callables, where: "above a tool",
		meaning: "Constrains one parameter. `NAME` is its Go name, or else its JSON name. A path of such names, as in `arg.Limit`, leads to a field within it.",
		options: []optionSpec{
			{key: "name", value: jsonName, meaning: "JSON name", initial: "the Go name in snake_case", personal: "a field takes its name from its json tag"},
			{key: "optional", value: flag, meaning: "May be left out", initial: "by its type"},
			{key: "required", value: flag, meaning: "Must be given", initial: "by its type"},
			{key: "default", value: typed("VALUE"), meaning: "Used when the value is left out; must satisfy the other constraints"},
			{key: "min", value: typed("VALUE"), meaning: "Least number or duration"},
			{key: "max", value: typed("VALUE"), meaning: "Greatest number or duration"},
			{key: "minlen", value: count, meaning: "Least length of a string, in characters, or of a slice or map"},
			{key: "maxlen", value: count, meaning: "Greatest length of a string, in characters, or of a slice or map"},
			{key: "pattern", value: pattern, meaning: "A string must match it, in Go's syntax"},
			{key: "format", value: oneOf(Formats...), meaning: "A string must have this format"},
			{key: "enum", value: typed("a,b"), meaning: "Allowed values, or items of a slice; a JSON array in backquotes if they hold commas or spaces"},
			{key: "open", value: flag, meaning: "Turns an inferred enum's values into examples"},
			{key: "nested", value: flag, meaning: "Keeps a lone struct parameter under its own name", personal: paramsOnly},
			{key: "inject", value: flagOr(goType), meaning: "Hidden from the model; the host provides it by its type, or by `Type`, which is a named one or a pointer to one"},
			{key: "hide", value: flag, meaning: "Hidden from the model, and left at its zero value"},
			{key: "value", value: typed("VALUE"), meaning: "Hidden from the model, and always this value"},
			{key: "ask", value: flag, meaning: "Hidden from the model; the call pauses and the user supplies it", personal: paramsOnly},
			{key: "secret", value: flag, meaning: "Masked in errors, logs and traces; a field of a result is left out"},
		},
	},
	{
		kind: Field, places: onField, where: "above or beside a struct field", inherits: Param,
		meaning: "Constrains the field.",
	},
	{
		kind: Result, places: callables, where: "above a tool", needs: []string{"pick", "omit"},
		meaning: "Trims the result and its schema, by paths of JSON names that lead through lists and maps.",
		options: []optionSpec{
			{key: "pick", value: paths, meaning: "The only fields that are kept"},
			{key: "omit", value: paths, meaning: "Fields that are left out"},
		},
	},
	{
		kind: Example, subject: jsonSubject, places: callables, where: "above a tool",
		meaning: "Gives an example of the arguments, which is checked against the tool's schema.",
	},
	{
		kind: Defaults, places: onPackage | onType, where: "above the package clause, a receiver's type or an interface", inherits: Tool,
		meaning: "Sets options for every tool of the package or of the type. A tool's own options win.",
		options: []optionSpec{
			{key: "func", value: function, meaning: "Name of the function that returns all the tools", initial: "`Tools`", only: onPackage},
			{key: "prefix", value: toolName, meaning: "Put before the names of the type's tools", only: onType},
		},
	},
	useSpec,
	noLintSpec,
	{
		kind: Provide, places: onFunc, where: "above a function that returns T or (T, error)",
		meaning: "Gives `toolgen call` and `toolgen serve` a receiver or an injected value. One that takes a `runtime.Caller` runs for each call, and gives only injected values.",
	},
	{
		kind: Enum, places: onType, where: "above an integer or string type",
		meaning: "An integer type travels as its constants' names, in snake_case and without the type's name as prefix.",
		options: []optionSpec{
			{key: "open", value: flag, meaning: "A string type's constants are examples, not the only values"},
		},
	},
	{
		kind: Union, places: onType, where: "above an interface type", needs: []string{"key"},
		meaning: "A value is one of the package's structs that implement the interface.",
		options: []optionSpec{
			{key: "key", value: jsonName, meaning: "The property that tells the structs apart"},
		},
	},
	{
		kind: Schema, subject: jsonSubject, places: onType, where: "above a type",
		meaning: "Declares the schema of a type that has its own `MarshalJSON` or `UnmarshalJSON`.",
	},
	{
		kind: Type, places: onType, where: "above a type",
		meaning: "Generates `func <Type>Schema() json.RawMessage`, for flows and structured output.",
	},
	{
		kind: Map, subject: typeSubject, places: anywhere, where: "anywhere in a package", needs: []string{"decode", "encode"},
		meaning: "Adapts a type that you cannot edit. It travels as another type, `W`, which gives the schema.",
		options: []optionSpec{
			{key: "decode", value: function, meaning: "A `func(W) (pkg.T, error)`, for arguments"},
			{key: "encode", value: function, meaning: "A `func(pkg.T) W`, for results"},
		},
	},
}

// policyOptions are the options that the runtime defines.
func policyOptions() (options []optionSpec) {
	for _, p := range runtime.Policies() {
		option := optionSpec{key: p.Key, value: flag, meaning: p.Meaning, initial: p.Default}
		if p.Key == "approval" { // in a directive, it may name a predicate
			option.value, option.meaning = flagOr(function), p.Meaning+", or those for which `Func` returns true"
		} else if p.Syntax() != "" {
			option.value = valueType{syntax: p.Syntax(), flag: p.IsFlag(), check: func(value string) error { return p.Set(new(runtime.Config), value) }}
		}
		options = append(options, option)
	}
	return options
}

func specOf(k Kind) (kindSpec, bool) {
	for _, spec := range table {
		if spec.kind == k {
			return spec, true
		}
	}
	return kindSpec{}, false
}

func kindNames() []string {
	var names []string
	for _, spec := range table {
		names = append(names, string(spec.kind))
	}
	return names
}

func (k kindSpec) ownOption(key string) (optionSpec, bool) {
	if i := slices.IndexFunc(k.options, func(o optionSpec) bool { return o.key == key }); i >= 0 {
		return k.options[i], true
	}
	return optionSpec{}, false
}

func (k kindSpec) parent() kindSpec {
	parent, _ := specOf(k.inherits)
	return parent
}

func (k kindSpec) option(key string) (optionSpec, bool) {
	if own, ok := k.ownOption(key); ok {
		return own, true
	}
	inherited, ok := k.parent().ownOption(key)
	if k.inheritsOnly != nil {
		return inherited, ok && slices.Contains(k.inheritsOnly, key)
	}
	return inherited, ok && (inherited.personal == "" || k.inheritsAll)
}

func (k kindSpec) keys() []string {
	var keys []string
	for _, o := range slices.Concat(k.parent().options, k.options) {
		if _, ok := k.option(o.key); ok {
			keys = append(keys, o.key)
		}
	}
	return keys
}
