package search_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/search"
)

var catalogue = []*runtime.Tool{
	{Name: "listHTTPRoutes", Description: "Shows how traffic is sent on."},
	{Name: "refund_order", Description: "Pays a customer back. Use get_order first."},
	{Name: "get_order", Description: "Looks one up."},
	{Name: "open_ticket", Description: "Files it on GitHub, with user IDs."},
	{Name: "check", Description: "Says whether a website is up."},
	{Name: "tianqi", Description: "查询城市天气预报"},
	{Name: "convert", InputSchema: json.RawMessage(`{"properties":{"to":{"$ref":"#/$defs/u"}},"$defs":{"u":{"anyOf":[{"enum":["kelvin"]}]}}}`)},
	{Name: "mail", InputSchema: json.RawMessage(`{"properties":{"type":{"items":{"properties":{"carbonCopy":{"description":"Other recipients"}}}}}}`)},
	{Name: "book", Examples: []json.RawMessage{json.RawMessage(`{"to":["Lisbon"]}`)}},
}

func names(tools []*runtime.Tool) (all []string) {
	for _, tool := range tools {
		all = append(all, tool.Name)
	}
	return all
}

func TestFind(t *testing.T) {
	var index search.Index
	for query, want := range map[string][]string{
		"http routing":            {"listHTTPRoutes"},
		"refunding my order":      {"refund_order", "get_order"},
		"get_order":               {"get_order", "refund_order"},
		"github":                  {"open_ticket"},
		"id":                      {"open_ticket"},
		"web site":                {"check"},
		"北京天气":                    {"tianqi"},
		"Kelvin":                  {"convert"},
		"carbon copies":           {"mail"},
		"recipient":               {"mail"},
		"recip":                   {"mail"},
		"lisbon":                  {"book"},
		"what is the, and how?":   nil,
		"properties enum anyOf":   nil,
		" ":                       nil,
		strings.Repeat("é ", 1e6): nil,
	} {
		if diff := cmp.Diff(want, names(index.Find(t.Context(), catalogue, query, 5))); diff != "" {
			t.Errorf("%.40q (-want +got):\n%s", query, diff)
		}
	}
}

// Another caller's tools must change neither what is found nor its order.
func TestOtherToolsDoNotCount(t *testing.T) {
	all, queries := synthetic(500)
	var shared search.Index
	shared.Find(t.Context(), all, "a", 1)
	for _, query := range queries[:50] {
		want := new(search.Index).Find(t.Context(), all[100:150], query, 10)
		if got := shared.Find(t.Context(), all[100:150], query, 10); len(got) == 0 || !slices.Equal(got, want) {
			t.Fatalf("%q found %v, want %v", query, names(got), names(want))
		}
	}
}

func TestEmbedder(t *testing.T) {
	var (
		embedded int
		down     error
	)
	index := search.Index{Embed: func(_ context.Context, texts []string) (vectors [][]float32, _ error) {
		for _, text := range texts {
			vector := []float32{0, 1}
			if embedded++; strings.Contains(text, "refund") || strings.Contains(text, "reimburse") {
				vector = []float32{3, 0}
			}
			vectors = append(vectors, vector)
		}
		return vectors, down
	}}
	for _, c := range [][2]string{{"reimburse", "refund_order"}, {"lisbon", "book"}} {
		if got := names(index.Find(t.Context(), catalogue, c[0], 1)); got[0] != c[1] {
			t.Errorf("%q found %v", c[0], got)
		}
	}
	if want := len(catalogue) + 2; embedded != want {
		t.Errorf("%d texts were embedded, want %d", embedded, want)
	}
	down = errors.New("the service is down")
	if got := names(index.Find(t.Context(), catalogue, "reimburse lisbon", 5)); !slices.Equal(got, []string{"book"}) {
		t.Errorf("with no embedder, found %v", got)
	}
}

// The catalogues are public data, kept beside the repository if at all.
func TestCorpus(t *testing.T) {
	for name, least := range map[string]float64{"bfcl": 95, "metatool": 63} {
		data, err := os.ReadFile("../../../shared/corpus/search/" + name + ".json")
		if err != nil {
			t.Skip("there is no corpus:", err)
		}
		var corpus struct {
			Tools   []*runtime.Tool
			Queries [][2]string
		}
		if err := json.Unmarshal(data, &corpus); err != nil {
			t.Fatal(err)
		}
		var (
			index search.Index
			hits  int
		)
		for _, q := range corpus.Queries {
			if slices.Contains(names(index.Find(t.Context(), corpus.Tools, q[0], 5)), q[1]) {
				hits++
			}
		}
		share := 100 * float64(hits) / float64(len(corpus.Queries))
		if t.Logf("%s: %d of %d, or %.1f%%, in the first five", name, hits, len(corpus.Queries), share); share < least {
			t.Errorf("%s is below %v%%", name, least)
		}
	}
}

// synthetic returns tools of 40 words and queries of 12, whose words are as unevenly frequent as a language's.
func synthetic(n int) (tools []*runtime.Tool, queries []string) {
	random := rand.New(rand.NewPCG(20, 1))
	zipf := rand.NewZipf(random, 1.1, 4, 20_000)
	text := func(length int, separator string) string {
		words := make([]string, length)
		for i := range words {
			words[i] = strings.Map(func(digit rune) rune { return rune("bakeromint"[digit-'0']) }, fmt.Sprint(1000+zipf.Uint64()))
		}
		return strings.Join(words, separator)
	}
	for range n {
		schema := fmt.Appendf(nil, `{"type":"object","properties":{%q:{"type":"string","description":%q}}}`, text(2, "_"), text(15, " "))
		tools, queries = append(tools, &runtime.Tool{Name: text(3, "_"), Description: text(20, " "), InputSchema: schema}), append(queries, text(12, " "))
	}
	return tools, queries
}

func BenchmarkFind(b *testing.B) {
	tools, queries := synthetic(10_000)
	var index search.Index
	index.Find(b.Context(), tools, queries[0], 5)
	for i := 0; b.Loop(); i++ {
		index.Find(b.Context(), tools, queries[i%len(queries)], 5)
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			tools, queries := synthetic(n)
			for b.Loop() {
				new(search.Index).Find(b.Context(), tools, queries[0], 5)
			}
		})
	}
}

func ExampleIndex_Find() {
	var index search.Index
	for _, tool := range index.Find(context.Background(), catalogue, "pay back an order", 2) {
		fmt.Println(tool.Name)
	}
	// Output:
	// refund_order
	// get_order
}
