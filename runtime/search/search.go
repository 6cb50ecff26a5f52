// Package search finds the tools that fit a few words, with no model and no service.
//
// It ranks by BM25F over each tool's name, description, parameters, enum values and examples.
// Agents and MCP servers use it for the tools that they defer.
//
// Names are split into words, and words are stemmed, without case or accents. A word of the tool's name counts
// twice, and one of a parameter counts half. A stem also matches, at half its weight, the stems that begin with it
// or that it begins with. So "repo" finds "repository".
//
// A query that shares no word with a tool does not find it, unless the index has an [Embedder]. The two rankings
// are then merged.
package search

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/rank"
)

// An Index keeps what it has learnt of the tools that it was asked about. The zero value is ready, and safe for concurrent use.
type Index struct {
	// Embed, if set, adds a ranking by meaning to that by words. If it fails, a search goes by words alone.
	Embed Embedder

	mu      sync.Mutex
	lexicon *rank.Lexicon
	numbers map[*runtime.Tool]int32
	tools   []*runtime.Tool // those of the last search
	view    *rank.View
	vectors vectors
}

// Find returns at most limit of tools, those that fit query best first. Tools that it names exactly come before all others.
//
// A tool is read when it is first seen, so pass the same pointers each time, as a Toolset does.
// What is found, and its order, depend on no tool but these.
func (x *Index) Find(ctx context.Context, tools []*runtime.Tool, query string, limit int) []*runtime.Tool {
	if len(tools) == 0 || limit <= 0 || strings.TrimSpace(query) == "" {
		return nil
	}
	query = query[:min(len(query), rank.MaxQuery)]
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
	for _, i := range rank.Best(scores, limit) {
		found = append(found, tools[i])
	}
	return found
}

func (x *Index) byWords(tools []*runtime.Tool, query string) []float32 {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !slices.Equal(x.tools, tools) {
		if x.lexicon == nil || isMostlyStale(len(x.numbers), len(tools)) {
			x.lexicon, x.numbers = rank.NewLexicon(), map[*runtime.Tool]int32{}
		}
		numbers := make([]int32, len(tools))
		for i, tool := range tools {
			if _, known := x.numbers[tool]; !known {
				x.numbers[tool] = x.lexicon.Add(texts(tool))
			}
			numbers[i] = x.numbers[tool]
		}
		x.tools, x.view = slices.Clone(tools), x.lexicon.View(numbers)
	}
	return x.view.Scores(query)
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
