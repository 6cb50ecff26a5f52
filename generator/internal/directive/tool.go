package directive

import (
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
)

const oneToolOnly = "it describes one tool, so put it in that tool's //toolgen:tool"

var toolSpec = kindSpec{
	kind: Tool, places: onFunc | onMethod, where: "above a function, a method or an interface's method",
	meaning: "Makes it a tool.",
	example: `// Refund pays an order back.
//
//toolgen:tool destructive approval timeout=10s guard=isPaid
func Refund(ctx context.Context, order int) error`,
	notes: []string{
		"In the options, `Func` is a function of the package or a method of the same receiver. " +
			"It may take a context and any of the tool's parameters, which are matched by name and type.",
	},
	options: slices.Concat(descriptionOptions, policyOptions(), hookOptions),
}

var descriptionOptions = []optionSpec{
	{
		key: "name", value: toolName, meaning: "Name for the model, unique within the package", initial: "the Go name in snake_case",
		example: "find_order", personal: oneToolOnly,
	},
	{key: "title", value: text, meaning: "Name for people", example: `"Find an order"`, personal: oneToolOnly},
	{
		key: "description", value: text, meaning: "Description for the model", initial: "the doc comment",
		example: `"Finds an order."`, personal: oneToolOnly,
		notes: []string{
			"Notes for developers stay out of every description that comes from a comment. " +
				"A note begins with `TODO:`, `FIXME:`, `XXX:` or `HACK:`, and ends with its paragraph or list item. " +
				"With a name in parentheses, as in `TODO(ann):`, `BUG` and `NOTE` begin one too. " +
				"A line of `---` that underlines no heading leaves out the rest of the comment.",
			"swag's annotations, such as `@Router` and `@Param`, are left out too. If the comment has nothing else, its `@Summary` and `@Description` are used.",
			"Your own comments on types, fields and constants stay whole. Another module's comment is cut to its first sentences if it is over 200 bytes. " +
				"Of a standard library type's comment, only the first paragraph is taken.",
		},
	},
	{
		key: "doc", value: oneOf("auto", "go", "google", "numpy", "sphinx"), meaning: "How the comment describes parameters", initial: "`auto`", example: "google",
		notes: []string{
			"Each style works as you type it and as gofmt rewrites it. It is an error to describe a parameter that does not exist.",
			"`go`: write `Args:` or `Parameters:`, and then lines of `- name: text`. For the result, write `Returns:` and then `- text`.",
			"`google`: write `Args:`, and then indented lines of `name: text` or `name (type): text`. For the result, write `Returns:` and then indented text.",
			"`numpy`: write `Parameters` over a line of dashes, and then `name : type` over indented text. `Returns` has the same form.",
			"`sphinx`: write `:param name: text` and `:returns: text`.",
		},
	},
	{key: "require_descriptions", value: flag, meaning: "A parameter with no description is an error"},
	{
		key: "constructor", value: function, initial: "the Go name and `Tool`", example: "NewLookup", personal: oneToolOnly,
		meaning: "Name of the generated function that returns the tool. By default it is exported only if your function is",
	},
}

var hookOptions = []optionSpec{
	{key: "ask", value: flag, meaning: "The user supplies every parameter"},
	{
		key: "guard", value: function, meaning: "Its error refuses a call before anyone is asked to approve it", example: "isPaid",
		notes: []string{
			"The guard runs again once the person has answered. A guard that takes an `ask` parameter runs only then, because the value does not exist earlier.",
		},
	},
	{key: "before", value: function, meaning: "Runs last before the cache and the function. Its error refuses the call", example: "audit"},
	{key: "after", value: function, meaning: "Observes the `runtime.Result` and the `error`, and returns nothing", example: "record"},
	{
		key: "validates", value: flag,
		meaning: "The function or its guard runs go-playground/validator, so a `validate` or `binding` rule that toolgen cannot enforce is no error",
	},
}

// policyNotes holds what only a generated tool's author needs to know of a policy.
var policyNotes = map[string][]string{
	"approval": {
		"`Func` returns `bool` or `(bool, error)`. It cannot take an `ask` parameter, because the approval and the input are asked for together.",
	},
	"cache": {
		"`cache` is an error on a tool that is `destructive`, or that is `idempotent` and not `readonly`, because a repeated write would be dropped.",
	},
	"strict": {
		"A strict tool accepts what a standard JSON Schema validator accepts, with a few exceptions.",
		"It also accepts null for an optional value or a pointer in a list, zero for a field tagged `validate:\"omitempty\"`, " +
			"and any spelling that a type's own methods take.",
		"It refuses a repeated key, a number outside its 64-bit type, an integer map key outside its type, and whatever a type's own methods refuse. " +
			"It rounds a float to its Go type before it compares it with a bound.",
		"It also enforces the rules that no keyword can state, which the description gives in words. These are the bounds of a duration, a decimal " +
			"or a `,string` field, the length of a `[]byte`, \"not zero\", and some patterns.",
	},
}

// policyOptions are the options that the runtime defines.
func policyOptions() (options []optionSpec) {
	for _, p := range runtime.Policies() {
		option := optionSpec{key: p.Key, value: flag, meaning: p.Meaning, initial: p.Default, notes: policyNotes[p.Key]}
		if p.Key == "approval" { // in a directive, it may name a predicate
			option.value, option.meaning, option.example = flagOr(function), p.Meaning+", or those for which `Func` returns true", "isLarge"
		} else if p.Syntax() != "" {
			option.value = valueType{syntax: p.Syntax(), flag: p.IsFlag(), check: func(value string) error { return p.Set(new(runtime.Config), value) }}
			option.example = p.Example()
		}
		options = append(options, option)
	}
	return options
}

var defaultsSpec = kindSpec{
	kind: Defaults, places: onPackage | onType, where: "above the package clause, a receiver's type or an interface", inherits: Tool,
	meaning: "Sets options for every tool of the package or of the type. A tool's own options win.",
	example: `//toolgen:defaults prefix=notes_ timeout=2s
type Store struct{ db *sql.DB }`,
	options: []optionSpec{
		{key: "func", value: function, meaning: "Name of the function that returns all the tools", initial: "`Tools`", example: "AllTools", only: onPackage},
		{key: "prefix", value: toolName, meaning: "Put before the names of the type's tools", example: "notes_", only: onType},
	},
}

var provideSpec = kindSpec{
	kind: Provide, places: onFunc, where: "above a function that returns T or (T, error)",
	meaning: "Gives `toolgen call` and `toolgen serve` a receiver or an injected value.",
	example: `//toolgen:provide
func openStore(ctx context.Context) (*Store, error)`,
	notes: []string{
		"`toolgen serve` runs the function once, and all its callers share the value. " +
			"A function that takes a `runtime.Caller` runs for each call instead, and can give only an injected value. " +
			"It runs again when a paused call resumes, and must then return the same value. Its error fails the call.",
	},
}
