package flow_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

// BenchmarkNode compares a node with its floor, one small row committed to the engine's own file.
// The two take turns, as a disk's speed varies more than they differ.
func BenchmarkNode(b *testing.B) {
	const nodes = 100
	dir := b.TempDir()
	engine, f := open(b, dir), build(b, flow.Definition{Nodes: suite.Chain(nodes)})
	db, err := sqlite.Open(b.Context(), filepath.Join(dir, "toolgen.db"), "bench", `CREATE TABLE bare (text TEXT)`)
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	insert, err := db.PrepareContext(b.Context(), `INSERT INTO bare VALUES (?)`)
	if err != nil {
		b.Fatal(err)
	}
	defer insert.Close()
	var bare time.Duration
	for b.Loop() {
		if _, err := engine.Run(b.Context(), f, "", nil); err != nil {
			b.Fatal(err)
		}
		begun := time.Now()
		for range nodes {
			if _, err := insert.Exec(`{"n":1}`); err != nil {
				b.Fatal(err)
			}
		}
		bare += time.Since(begun)
	}
	node, count := float64(b.Elapsed()-bare), float64(b.N*nodes)
	b.ReportMetric(node/count, "ns/node")
	b.ReportMetric(float64(bare)/count, "ns/commit")
	b.ReportMetric(node/float64(bare), "commits/node")
}

// benchmark times whole runs, and divides by their number of calls.
func benchmark(b *testing.B, calls int, nodes ...flow.Node) {
	engine, f := open(b, b.TempDir()), build(b, flow.Definition{Nodes: nodes})
	for b.Loop() {
		if _, err := engine.Run(b.Context(), f, "", nil); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*calls), "ns/node")
}

func BenchmarkTenNodes(b *testing.B) { benchmark(b, 10, suite.Chain(10)...) }

func BenchmarkForEach(b *testing.B) {
	for _, parallel := range []int{1, 16} {
		for _, items := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("parallel=%d/items=%d", parallel, items), func(b *testing.B) {
				benchmark(b, items, flow.ForEachNode{Name: "each", Items: fmt.Sprint("1..", items), Parallel: parallel, Body: suite.Body(suite.Chain(1)...)})
			})
		}
	}
}
