package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/rank"
)

// An Embedder returns a vector for each text, such that texts of like meaning point the same way.
// It gets each tool's text once, in batches of at most 100, and each query.
type Embedder func(ctx context.Context, texts []string) ([][]float32, error)

const (
	embedBatch = 100
	maxText    = 4000 // bytes, which any embedding model takes
)

// vectors are those of the tools seen so far, each of length one.
type vectors struct {
	mu     sync.Mutex
	byTool map[*runtime.Tool][]float32
}

// likeness returns how close each tool's meaning is to the query's, from 0 to 2.
func (v *vectors) likeness(ctx context.Context, embed Embedder, tools []*runtime.Tool, query string) ([]float32, error) {
	known, err := v.of(ctx, embed, tools)
	if err != nil {
		return nil, err
	}
	wanted, err := unitVectors(ctx, embed, []string{strings.ToValidUTF8(query, "")})
	if err != nil {
		return nil, err
	}
	scores := make([]float32, len(tools))
	for i, vector := range known {
		if len(vector) != len(wanted[0]) {
			return nil, fmt.Errorf("it gave vectors of %d and of %d numbers", len(vector), len(wanted[0]))
		}
		scores[i] = 1 + dot(vector, wanted[0])
	}
	return scores, nil
}

func (v *vectors) of(ctx context.Context, embed Embedder, tools []*runtime.Tool) (all [][]float32, _ error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.byTool == nil || isMostlyStale(len(v.byTool), len(tools)) {
		v.byTool = map[*runtime.Tool][]float32{}
	}
	unseen := slices.DeleteFunc(slices.Clone(tools), func(tool *runtime.Tool) bool { return v.byTool[tool] != nil })
	for batch := range slices.Chunk(unseen, embedBatch) {
		summaries := make([]string, len(batch))
		for i, tool := range batch {
			summaries[i] = clip.Text(strings.Join(slices.Collect(rank.Words(tool.Name)), " ")+": "+tool.Description, maxText)
		}
		found, err := unitVectors(ctx, embed, summaries)
		if err != nil {
			return nil, err
		}
		for i, tool := range batch {
			v.byTool[tool] = found[i]
		}
	}
	for _, tool := range tools {
		all = append(all, v.byTool[tool])
	}
	return all, nil
}

func unitVectors(ctx context.Context, embed Embedder, texts []string) ([][]float32, error) {
	found, err := embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(found) != len(texts) {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(found), len(texts))
	}
	units := make([][]float32, len(found))
	for i, vector := range found {
		length := max(float32(math.Sqrt(float64(dot(vector, vector)))), math.SmallestNonzeroFloat32)
		units[i] = make([]float32, len(vector))
		for j, x := range vector {
			units[i][j] = x / length
		}
	}
	return units, nil
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// merge is reciprocal rank fusion, which needs no common scale: a tool earns by its place in each ranking.
func merge(rankings ...[]float32) []float32 {
	const depth, smoothing = 100, 60
	merged := make([]float32, len(rankings[0]))
	for _, scores := range rankings {
		for place, i := range rank.Best(scores, depth) {
			merged[i] += 1 / float32(smoothing+place+1)
		}
	}
	return merged
}
