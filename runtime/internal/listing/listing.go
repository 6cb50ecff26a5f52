// Package listing describes a tool to a person, alike for the command line and the playground.
package listing

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Policy is one setting of a tool, under the name that its directive gives it.
type Policy struct {
	Name  string
	Value any // true, a number or a string
}

// Policies returns those that are in force.
func Policies(tool *runtime.Tool) (set []Policy) {
	config := tool.Config
	if limit := tool.Timeout(); limit > 0 {
		config.Timeout = &limit
	}
	for _, p := range runtime.Policies() {
		text := p.Get(&config)
		switch n, err := strconv.Atoi(text); {
		case text == "" || p.IsFlag() && text == "false":
		case p.IsFlag() && text == "true":
			set = append(set, Policy{p.Key, true})
		case p.Syntax() == "N" && err == nil:
			set = append(set, Policy{p.Key, n})
		default:
			set = append(set, Policy{p.Key, text})
		}
	}
	return set
}

// Words returns the policies as a directive spells them.
func Words(tool *runtime.Tool) (words []string) {
	for _, p := range Policies(tool) {
		if p.Value != true {
			p.Name = fmt.Sprintf("%s=%v", p.Name, p.Value)
		}
		words = append(words, p.Name)
	}
	if tool.MayPause() && !AlwaysPauses(tool) {
		words = append(words, "may_pause")
	}
	return words
}

// AlwaysPauses reports whether every call needs approval or an external result.
func AlwaysPauses(tool *runtime.Tool) bool {
	return slices.ContainsFunc(Policies(tool), func(p Policy) bool { return p.Name == "approval" || p.Name == "external" })
}

// MCP returns the definition that MCP clients get, to be written as JSON.
func MCP(tool *runtime.Tool) any {
	// A hint that the author did not give is left out, so clients assume the worst.
	type hints struct {
		ReadOnly    bool `json:"readOnlyHint,omitempty"`
		Idempotent  bool `json:"idempotentHint,omitempty"`
		Destructive bool `json:"destructiveHint,omitempty"`
	}
	return struct {
		Name         string          `json:"name"`
		Title        string          `json:"title,omitempty"`
		Description  string          `json:"description,omitempty"`
		InputSchema  json.RawMessage `json:"inputSchema"`
		OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
		Annotations  hints           `json:"annotations,omitzero"`
	}{
		tool.Name, tool.Title, tool.Description, tool.InputSchema, tool.OutputSchema,
		hints{tool.Config.ReadOnly, tool.Config.Idempotent, tool.Config.Destructive},
	}
}
