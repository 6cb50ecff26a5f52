package lint

import (
	"regexp"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/runtime"
)

// mostTokens is what one definition may add to each request.
const mostTokens = 1500

func (l *linter) weight(tool *ir.Tool) {
	definition := runtime.Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema.Input(tool.Input.Object).JSON(), Examples: tool.Examples}
	deferred := tool.Config.Deferred != nil && *tool.Config.Deferred
	if tokens := definition.Tokens(); tokens > mostTokens && !deferred {
		l.advise(directive.Heavy, whole(tool), "its definition adds about %d tokens to every request, over %d; hide what the model does not need, or mark the tool deferred", tokens, mostTokens)
	}
}

// These match names in snake_case. A tool's verb may follow one word, such as a prefix.
var (
	destroys = regexp.MustCompile(`^([^_]+_)?(delete|remove|drop|destroy|purge|wipe|erase|terminate|revoke)(_|$)|_(delete|remove|destroy|purge)$`)
	reads    = regexp.MustCompile(`^(get|list|find|is|can|has|count|check|preview|add|create|set)_`)
	lists    = regexp.MustCompile(`(^|_)(list|search|find|query|all)(_|$)`)
	limits   = regexp.MustCompile(`(^|_)(limit|max|count|size|top|first|last|num|n|k|page|cursor|offset)(_|$)`)
)

func (l *linter) hints(tool *ir.Tool) {
	saysSo := func(name string) bool { return destroys.MatchString(name) && !reads.MatchString(name) }
	if !tool.Config.Destructive && !tool.Config.ReadOnly && slices.ContainsFunc(namesOf(tool), saysSo) {
		l.advise(directive.Unhinted, whole(tool), "its name says that it destroys something, but no hint does; mark it destructive, or readonly if it changes nothing")
	}
}

func namesOf(tool *ir.Tool) []string { return []string{snake(tool.Name), snake(tool.GoName)} }

// result finds a tool that returns as much as there is. A stream has a limit of its own.
func (l *linter) result(tool *ir.Tool) {
	if !l.isOwn(tool) || tool.Output == nil || tool.Returns == ir.List || tool.Output.Core().Kind != ir.Slice || hasLimit(tool.Input.Object, 2) {
		return
	}
	if len(tool.Input.Object.Fields) == 0 || slices.ContainsFunc(namesOf(tool), lists.MatchString) {
		l.advise(directive.Unbounded, whole(tool), "it returns a list, and no parameter limits its length; add one, such as limit, with a default and a max")
	}
}

// hasLimit looks so many levels into an object for a parameter that limits or pages a list.
func hasLimit(object *ir.Type, levels int) bool {
	return levels > 0 && slices.ContainsFunc(object.Fields, func(field *ir.Field) bool {
		core := field.Type.Core()
		return limits.MatchString(snake(field.Name)) || core.Kind == ir.Int && field.Type.OwnRules().Max != nil || hasLimit(core, levels-1)
	})
}
