package directive

import (
	"errors"
	"mime"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/uritemplate"
)

// Callables are the kinds that make a function something for a client to call.
var Callables = []Kind{Tool, Resource, Prompt}

// sharedWithTools are the options of a tool that mean something for a resource or a prompt.
var sharedWithTools = []string{
	"name", "title", "description", "requires", "approval", "timeout", "retries", "retry_interval", "retry_on",
	"guard", "before", "after", "doc", "constructor", "validates", "require_descriptions",
}

var resourceSpec = kindSpec{
	kind: Resource, places: onFunc | onMethod, where: "where `//toolgen:tool` does", inherits: Tool, inheritsOnly: sharedWithTools, needs: []string{"uri"},
	meaning: "Makes it a resource, which MCP clients read and no model calls.",
	example: `//toolgen:resource uri=wiki://page/{id} mime=text/markdown
func Page(id int) (string, error)`,
	notes: []string{
		"Each variable of the URI must have the JSON name of a parameter, and each required parameter must have a variable. " +
			"Two resources cannot have URIs that differ only in their variables' names or their queries.",
		"The comment on `runtime.Resource` says what a client gets for each type of result.",
		"Resources and prompts take their options from `//toolgen:defaults` too, and are never cached. " +
			"Clients get completions for an argument that is an enum or a bool. " +
			"`Resources()` and `Prompts()` are generated beside `Tools()`, for the package and for each receiver.",
	},
	options: []optionSpec{
		{key: "uri", value: valueType{syntax: "URI", check: checkURI}, meaning: "Its address, in which `{name}`, `{+path}` and `{?a,b}` stand for parameters", example: "wiki://page/{id}"},
		{key: "mime", value: valueType{syntax: "TYPE", check: checkMediaType}, meaning: "Media type of its contents", initial: "by the result's type", example: "image/png"},
	},
}

var promptSpec = kindSpec{
	kind: Prompt, places: onFunc | onMethod, where: "where `//toolgen:tool` does", inherits: Tool, inheritsOnly: sharedWithTools,
	meaning: "Makes it a prompt, which the user of an MCP client picks. It returns a string or `[]runtime.PromptMessage`.",
	example: `//toolgen:prompt
func Review(draft string) string`,
	notes: []string{
		"A client sends each argument as a string, which is converted to the parameter's type. A list or a struct is sent as JSON. " +
			"A blank optional argument counts as left out.",
	},
}

func checkURI(value string) error {
	_, err := uritemplate.Parse(value)
	return err
}

func checkMediaType(value string) error {
	if kind, _, err := mime.ParseMediaType(value); err != nil || !strings.Contains(kind, "/") {
		return errors.New("want a media type, such as text/markdown or image/png")
	}
	return nil
}

// For returns the defaults that apply to a directive of kind k.
func (o Options) For(k Kind) Options {
	spec, _ := specOf(k)
	if spec.inheritsOnly == nil {
		return o
	}
	return slices.DeleteFunc(slices.Clone(o), func(o Option) bool { return o.Key != "prefix" && !slices.Contains(spec.inheritsOnly, o.Key) })
}
