// Package search finds the tools that fit a few words, with no model and no service.
//
// It ranks by BM25F over each tool's name, description, parameters, enum values and examples.
// Agents and MCP servers use it for the tools that they defer.
package search

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
)

// An Index keeps what it has learnt of the tools that it was asked about. The zero value is ready, and safe for concurrent use.
type Index struct {
	// Embed, if set, adds a ranking by meaning to that by words. If it fails, a search goes by words alone.
	Embed Embedder

	mu      sync.Mutex
	lexicon *lexicon
	last    *view
	vectors vectors
}

// maxQuery is how many bytes of a query count.
const maxQuery = 2000

// Find returns at most limit of tools, those that fit query best first. Tools that it names exactly come before all others.
//
// A tool is read when it is first seen, so pass the same pointers each time, as a Toolset does.
// What is found, and its order, depend on no tool but these.
func (x *Index) Find(ctx context.Context, tools []*runtime.Tool, query string, limit int) []*runtime.Tool {
	if len(tools) == 0 || limit <= 0 || strings.TrimSpace(query) == "" {
		return nil
	}
	query = query[:min(len(query), maxQuery)]
	scores := x.byWords(tools, query)
	if x.Embed != nil {
		if likeness, err := x.vectors.likeness(ctx, x.Embed, tools, query); err == nil {
			scores = merge(scores, likeness)
		} else {
			slog.WarnContext(ctx, "tools are searched by their words alone, as the embedder failed", "error", runtime.MaskCredentials(err.Error()))
		}
	}
	promoteNamed(scores, tools, query)
	var found []*runtime.Tool
	for _, i := range best(scores, limit) {
		found = append(found, tools[i])
	}
	return found
}

func (x *Index) byWords(tools []*runtime.Tool, query string) []float32 {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.last == nil || !slices.Equal(x.last.tools, tools) {
		if x.lexicon == nil || isMostlyStale(len(x.lexicon.lengths), len(tools)) {
			x.lexicon = newLexicon()
		}
		x.last = x.lexicon.view(slices.Clone(tools))
	}
	return x.last.scores(query)
}

// isMostlyStale says when to start afresh, so that the tools which a source has replaced do not pile up.
func isMostlyStale(known, wanted int) bool { return known > 4*wanted+20_000 }

// promoteNamed is for a query that is a tool's name, or a list of names.
func promoteNamed(scores []float32, tools []*runtime.Tool, query string) {
	names := strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune(", \t\n`\"'", r) })
	if len(names) > 1 { // in a sentence, a plain word may be a tool's name by chance
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "_") })
	}
	if len(names) == 0 {
		return
	}
	top := slices.Max(scores) + 1
	for i, tool := range tools {
		if slices.Contains(names, tool.Name) {
			scores[i] += top
		}
	}
}

// best returns the positions of the highest scores above zero, and of equal ones the earlier first.
func best(scores []float32, limit int) (top []int) {
	for i, score := range scores {
		if score <= 0 || len(top) == limit && score <= scores[top[limit-1]] {
			continue
		}
		at := len(top)
		for at > 0 && scores[top[at-1]] < score {
			at--
		}
		top = slices.Insert(top, at, i)
		top = top[:min(len(top), limit)]
	}
	return top
}
