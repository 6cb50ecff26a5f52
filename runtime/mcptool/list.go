package mcptool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// maxPages ends a list whose cursors never repeat and never end.
const maxPages = 1000

// list asks the server for all its tools. One whose definition is unchanged stays the same pointer.
func (s *source) list(ctx context.Context) ([]*runtime.Tool, error) {
	// Connecting has a limit of its own, and its error says more than that of ctx would.
	c, err := s.connect(s.life)
	if err != nil {
		return nil, err
	}
	s.stale.Store(false)
	offers := cmp.Or(c.session.InitializeResult().Capabilities, &mcp.ServerCapabilities{})
	if !s.Resources || offers.Resources == nil {
		return s.listTools(ctx)
	}
	tools, err := s.listTools(ctx)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); err != nil && (!ok || refusal.Code != jsonrpc.CodeMethodNotFound) {
		return nil, err
	}
	return append(tools, s.resourceTools(tools)...), nil
}

func (s *source) listTools(ctx context.Context) ([]*runtime.Tool, error) {
	tools, remotes, seen := []*runtime.Tool{}, map[string]*remote{}, map[string]bool{}
	for cursor := ""; ; {
		definitions, next, err := s.page(ctx, cursor)
		if err != nil {
			return nil, err
		}
		for _, d := range definitions {
			key := fmt.Sprintf("%q %q %q %q %q %v", d.Name, d.Title, d.Description, d.InputSchema, d.OutputSchema, d.Annotations)
			if remotes[key] != nil { // pages may overlap when the list changes between them
				continue
			}
			if remotes[key] = s.remotes[key]; remotes[key] == nil {
				remotes[key] = newRemote(s, d)
			}
			tools = append(tools, remotes[key].tool)
		}
		switch {
		case next == "":
			s.remotes = remotes
			return tools, nil
		case seen[next]:
			return nil, fmt.Errorf("its list of tools never ends: the cursor %.40q repeats", next)
		case len(seen) == maxPages:
			return nil, fmt.Errorf("its list of tools has more than %d pages", maxPages)
		}
		cursor, seen[next] = next, true
	}
}

// A definition is a tool as its server lists it.
type definition struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
	Annotations               struct {
		Title           string
		DestructiveHint bool
	}
}

func (s *source) page(ctx context.Context, cursor string) (definitions []definition, next string, err error) {
	usable := map[string]bool{} // the SDK drops a tool that the protocol forbids a client to use
	x, err := s.request(ctx, func(ctx context.Context, session *mcp.ClientSession) error {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return err
		}
		page.TTLMs = 0 // or the SDK would answer the next time from its cache, unseen by the transport
		for _, tool := range page.Tools {
			usable[tool.Name] = tool.Name != ""
		}
		next = page.NextCursor
		return nil
	})
	var page struct{ Tools []definition }
	if err == nil {
		err = x.decode(&page)
	}
	return slices.DeleteFunc(page.Tools, func(d definition) bool { return !usable[d.Name] }), next, err
}
