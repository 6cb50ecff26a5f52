package dialect

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Dialect is one provider's form of a tool's definition.
type Dialect string

// The dialects. The strict ones ask for the provider's strict mode for every tool, and the others for tools
// whose [runtime.Config] is strict. Gemini has no such mode.
const (
	OpenAI          Dialect = "openai" // Chat Completions
	OpenAIStrict    Dialect = "openai-strict"
	OpenAIResponses Dialect = "openai-responses"
	Anthropic       Dialect = "anthropic"
	AnthropicStrict Dialect = "anthropic-strict"
	Gemini          Dialect = "gemini"
)

// All returns the dialects.
func All() []Dialect {
	return []Dialect{OpenAI, OpenAIStrict, OpenAIResponses, Anthropic, AnthropicStrict, Gemini}
}

// MaxTools returns how many tools a request may have, or zero if there is no limit.
func (d Dialect) MaxTools() int {
	if p := providers[d]; p != nil {
		return p.maxTools
	}
	return 0
}

// A Set is the tools of one request, in one dialect. It is safe for concurrent use.
type Set struct {
	// Definitions holds each tool as the provider's API takes it, in order.
	Definitions []json.RawMessage
	// Problems names the tools that are left out, or that are not strict though they should be.
	Problems []Problem

	provider *provider
	names    renaming
	schemas  map[string]*lowered // by the tools' own names
}

// A Problem is something in a tool that a dialect cannot carry, even in words.
type Problem struct {
	Tool *runtime.Tool
	// Path holds the names of the properties that lead to the cause. It is empty if that is the tool as a whole.
	Path   []string
	Reason string
	// LeftOut says that the tool has no definition. Otherwise it has one that is not strict.
	LeftOut bool
}

// String says what became of the tool, and why.
func (p Problem) String() string {
	fate, subject := "is not strict", "it"
	if p.LeftOut {
		fate = "is left out"
	}
	if len(p.Path) > 0 {
		subject = strings.Join(p.Path, ".")
	}
	return fmt.Sprintf("%s %s: %s %s", p.Tool.Name, fate, subject, p.Reason)
}

// Lower returns the definitions of tools for one request. A tool that the dialect cannot carry is a [Problem],
// and does not affect the others. If there are more tools than a request may have, the error says so and the
// set is still returned. Resources and prompts are left out.
//
// A tool's schema is lowered once, and remembered for as long as the tool is in use.
func Lower(d Dialect, tools []*runtime.Tool) (*Set, error) {
	p := providers[d]
	if p == nil {
		return nil, fmt.Errorf("unknown dialect %q", d)
	}
	tools = slices.DeleteFunc(slices.Clone(tools), func(tool *runtime.Tool) bool { return !tool.ForModel() })
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	s := &Set{Definitions: []json.RawMessage{}, provider: p, names: p.toolNames.assign(names), schemas: map[string]*lowered{}}
	var spent tally
	defined := definitionNames{}
	for _, tool := range tools {
		strict := d == OpenAIStrict || d == AnthropicStrict || tool.Config.Strict != nil && *tool.Config.Strict
		if schema := s.choose(tool, strict, &spent); schema != nil {
			s.schemas[tool.Name] = schema
			s.Definitions = append(s.Definitions, define(d, s.names.theirs(tool.Name), tool.Description, defined.claim(schema)))
		}
	}
	if p.maxTools > 0 && len(s.Definitions) > p.maxTools {
		return s, fmt.Errorf("%s takes %d tools in a request, and there are %d", d, p.maxTools, len(s.Definitions))
	}
	return s, nil
}

// choose returns the best form of a tool's schema that the request has room for, or nil.
func (s *Set) choose(tool *runtime.Tool, strict bool, spent *tally) *lowered {
	var obstacles []obstacle
	if strict && s.provider.strict != nil {
		schema := cached(tool, s.provider.strict)
		if obstacles = schema.obstacles; obstacles == nil {
			obstacles = spent.add(schema.tally, s.provider.perRequest)
		}
		if obstacles == nil {
			return schema
		}
	}
	var schema *lowered
	for _, form := range s.provider.plain {
		if schema = cached(tool, form); schema.obstacles == nil {
			s.report(tool, obstacles, false)
			return schema
		}
	}
	s.report(tool, schema.obstacles, true)
	return nil
}

func (s *Set) report(tool *runtime.Tool, obstacles []obstacle, leftOut bool) {
	for _, o := range obstacles {
		s.Problems = append(s.Problems, Problem{Tool: tool, Path: slices.Clone(o.path), Reason: o.reason, LeftOut: leftOut})
	}
}

// Restore returns a call that the model made as the tool takes it: under the tool's own names, and without the
// nulls that stand for absent values in OpenAI's strict mode. What it cannot read stays, for the tool to refuse.
//
// A name that no tool has is tried without the marks of a chat template, as in "functions.lookup<|channel|>commentary".
//
// Gemini's numbers are floats. If an integer is so large that it may have been rounded, the arguments become
// a JSON string that says so, which no tool accepts.
func (s *Set) Restore(call runtime.Call) runtime.Call {
	if call.Name = s.names.ours(call.Name); s.schemas[call.Name] == nil {
		call.Name = s.unmarked(call.Name)
	}
	if schema := s.schemas[call.Name]; schema != nil {
		call.Args = schema.restore(call.Args)
	}
	return call
}

// unmarked returns the tool that a name stands for without a chat template's marks, or else the name.
func (s *Set) unmarked(name string) string {
	bare := name
	if _, recipient, found := strings.Cut(bare, "to="); found {
		bare = recipient
	}
	bare, _, _ = strings.Cut(bare, "<|")
	bare = strings.TrimSpace(bare)
	for _, candidate := range []string{bare, trailingMark.ReplaceAllString(bare, "")} {
		for _, namespace := range []string{"", "functions.", "functions/", "default_api.", "default_api:"} {
			if own := s.names.ours(strings.TrimPrefix(candidate, namespace)); s.schemas[own] != nil {
				return own
			}
		}
	}
	return name
}

// trailingMark fits a call's number, and the word that is left when a server strips <|channel|>.
var trailingMark = regexp.MustCompile(`(:\d+|commentary)$`)

// Translate is the reverse of [Set.Restore], for sending a conversation that began elsewhere.
// The name that it gives is one that the provider accepts, even for a tool that is not in the set.
func (s *Set) Translate(call runtime.Call) runtime.Call {
	if schema := s.schemas[call.Name]; schema != nil {
		call.Args = schema.translate(call.Args)
	}
	call.Name = s.provider.toolNames.repair(s.names.theirs(call.Name))
	return call
}
