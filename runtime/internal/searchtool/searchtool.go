// Package searchtool defines the tool with which a model finds deferred tools, for agents and MCP servers alike.
package searchtool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Name is the tool's name, unless another tool has it.
const Name = "search_tools"

const (
	defaultLimit, maxLimit = 5, 50
	// timeout is long, as an embedder gets every tool at the first search. After it, the search goes by words alone.
	timeout = time.Minute

	schema = `{"type":"object","properties":{` +
		`"query":{"type":"string","description":"A few words for what the tool must do, or its exact name."},` +
		`"limit":{"type":"integer","description":"How many tools to give, up to 50.","minimum":1,"default":5}},` +
		`"required":["query"],"additionalProperties":false}`
)

// New returns a tool with the name, description and output schema of t, which answers with what find gives.
func New(t runtime.Tool, find func(ctx context.Context, query string, limit int) (runtime.Result, error)) *runtime.Tool {
	t.InputSchema, t.Config.ReadOnly = json.RawMessage(schema), true
	validate := func(args json.RawMessage) error {
		_, _, err := read(args)
		return err
	}
	return runtime.NewTool(t, validate, func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
		query, limit, _ := read(args) // validate has passed them
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return find(ctx, query, limit)
	})
}

func read(args json.RawMessage) (query string, limit int, _ error) {
	var given struct{ Query, Limit json.RawMessage }
	if json.Unmarshal(args, &given) != nil || json.Unmarshal(given.Query, &query) != nil || strings.TrimSpace(query) == "" {
		return "", 0, errors.New("query: want a few words for what the tool must do")
	}
	if given.Limit != nil && (json.Unmarshal(given.Limit, &limit) != nil || limit < 1) {
		return "", 0, errors.New("limit: want a whole number, at least 1")
	}
	return query, min(cmp.Or(limit, defaultLimit), maxLimit), nil
}

// FreeName returns name, with underscores after it for as long as one of tools has it.
func FreeName(name string, tools []*runtime.Tool) string {
	for _, tool := range tools {
		if tool.Name == name {
			return FreeName(name+"_", tools)
		}
	}
	return name
}
