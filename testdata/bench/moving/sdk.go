// Package moving holds the same tools before and after a move to toolgen, from the MCP go-sdk and from Eino.
package moving

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

//go:generate go tool toolgen

// Query is a search.
type Query struct {
	Word string `json:"word" jsonschema:"A word of the title."`
}

// Books is what a search found.
type Books struct {
	Titles []string `json:"titles"`
}

func find(word string) Books {
	titles := []string{"Bleak House", "The House of Mirth", "Middlemarch"}
	return Books{slices.DeleteFunc(titles, func(title string) bool { return !strings.Contains(title, word) })}
}

func searchBooks(_ context.Context, _ *mcp.CallToolRequest, query Query) (*mcp.CallToolResult, Books, error) {
	return nil, find(query.Word), nil
}

func addBefore(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{Name: "searchBooks", Description: "Finds books by title."}, searchBooks)
}

// SearchBooks finds books by title.
//
//toolgen:tool name=searchBooks
func SearchBooks(query Query) Books {
	return find(query.Word)
}

func addAfter(server *mcp.Server) error {
	set, err := runtime.NewToolset([]*runtime.Tool{SearchBooksTool()})
	if err != nil {
		return err
	}
	return mcptool.Add(server, set, mcptool.Config{})
}
