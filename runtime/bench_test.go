package runtime_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

func silent(b *payBinding) {
	b.Run = func(_ context.Context, p *payment) (runtime.Result, error) { return runtime.TextResult(p.to), nil }
}

func BenchmarkBatch(b *testing.B) {
	tool, _ := pay(unset, silent)
	set := toolset(tool)
	for _, size := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			turn := calls(slices.Repeat([]string{"pay"}, size)...)
			b.ReportAllocs()
			for b.Loop() {
				if batch := must(set.Run(context.Background(), turn)); batch.Paused() {
					b.Fatal("the batch paused")
				}
			}
		})
	}
}

// BenchmarkCacheMemory reports the live heap along a million calls that all miss.
func BenchmarkCacheMemory(b *testing.B) {
	tool, _ := pay(cached, silent)
	set, n := toolset(tool), 0
	for b.Loop() {
		for quarter := 1; quarter <= 4; quarter++ {
			for range 250_000 {
				n++
				must(set.Run(context.Background(), []runtime.Call{{ID: "1", Name: "pay", Args: fmt.Appendf(nil, `{"to":"ada","amount":%d}`, n)}}))
			}
			b.ReportMetric(float64(liveHeap())/(1<<20), fmt.Sprintf("MiB@%04dk", quarter*250))
		}
	}
}
