package retrieval_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestSQLite(t *testing.T) { testStore(t, object{}) }

// testStore checks what both databases must do.
func testStore(t *testing.T, store object) {
	for _, test := range []struct {
		name string
		run  func(site)
	}{
		{"writers", testWriters}, // first, so that they also race to create the tables
		{"words", testWords}, {"replace", testReplace}, {"filters", testFilters}, {"vectors", testVectors}, {"memory", testMemory},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(site{t, t.TempDir(), store}) })
	}
}

func testWords(s site) {
	ingest, rag := s.tool("rag_ingest", nil), s.tool("rag", nil)
	s.equal(s.call(rag, object{"query": "anything"}), `{"passages":[]}`)
	for name, text := range map[string]string{
		"refunds": "Refunds are paid within ten days of a return.", "shipping": "Parcels ship in two days.",
		"cafe": "The CAFÉ is in the ﬁrst building; see docs/map.html", "tokyo": "東京は日本の首都です。",
	} {
		s.call(ingest, object{"text": text, "source_id": name})
	}
	s.finds(rag, object{"query": "How many days does a refund take?"}, "refunds", "shipping")
	s.finds(rag, object{"query": "days refund", "k": 1}, "refunds")
	for _, query := range []string{"cafe", "first", "map", `"building* AND NOT (-x: ' & !`} {
		s.finds(rag, object{"query": query}, "cafe")
	}
	s.finds(rag, object{"query": "首都"}, "tokyo")
	s.finds(rag, object{"query": "?!"})
	s.finds(s.tool("rag", object{"collection": "other"}), object{"query": "refund"})
}

func testReplace(s site) {
	ingest, rag := s.tool("rag_ingest", object{"chunker": object{"size": 50}}), s.tool("rag", nil)
	s.call(ingest, object{"text": strings.Repeat("An apple a day. ", 20), "source_id": "fruit", "metadata": object{"old": true}})
	s.equal(s.call(ingest, object{"text": "A pear.", "source_id": "fruit", "metadata": object{"id": 9007199254740993}}), `{"source_id":"fruit","chunks":1,"replaced":true}`)
	_ = calltest.Fail(s, ingest, object{"text": " \n", "source_id": "fruit"}, runtime.MarkHint, "nothing was stored or replaced")
	s.equal(s.call(rag, object{"query": "apple pear"}), `{"passages":[{"source_id":"fruit","score":1,"text":"A pear.","metadata":{"id":9007199254740993}}]}`)
	s.finds(rag, object{"query": "pear", "filter": object{"old": true}})
}

func testFilters(s site) {
	embedder, _ := s.embedder()
	ingest := s.tool("rag_ingest", object{"embedder": embedder})
	// More good matches than any ranking takes, all of which the filter must pass over.
	s.call(s.tool("rag_ingest", object{"embedder": embedder, "chunker": object{"size": 50}}),
		object{"text": strings.Repeat("tea ", 800), "source_id": "secret", "metadata": object{"team": "b", "year": 2024}})
	s.call(ingest, object{"text": "tea with a cat", "source_id": "new", "metadata": object{"team": "a", "year": 2024, "tags": []string{"x", "y'"}}})
	s.call(ingest, object{"text": "tea with a cat in a blue car", "source_id": "old", "metadata": object{"team": "a", "year": 2020}})
	for _, config := range []object{{}, {"embedder": embedder}} {
		rag := s.tool("rag", with(config, "filter", object{"team": "a"}))
		s.finds(rag, object{"query": "tea"}, "new", "old")
		s.finds(rag, object{"query": "tea", "filter": object{"year": "2024"}}, "new")
		s.finds(rag, object{"query": "tea", "filter": object{"tags": "y'"}}, "new")
		s.finds(rag, object{"query": "tea", "filter": object{"team": "b"}})
		s.finds(rag, object{"query": "tea", "filter": object{"team": []string{"a", "b"}}}, "new", "old")
		s.finds(rag, object{"query": "tea", "filter": object{"source_id": []string{"secret", "old"}}}, "old")
		s.finds(rag, object{"query": "tea", "filter": object{"x') OR 1=1 --": "' OR ''='"}})
		for _, value := range []any{nil, object{"$ne": "a"}, []string{}} {
			_ = calltest.Fail(s, rag, object{"query": "tea", "filter": object{"team": value}}, runtime.MarkHint, `"team"`)
		}
	}
}

func testVectors(s site) {
	embedder, quota := s.embedder()
	ingest := s.tool("rag_ingest", object{"embedder": embedder, "chunker": object{"size": 50, "overlap": 0}})
	rag := s.tool("rag", object{"embedder": embedder})
	s.call(s.tool("rag_ingest", nil), object{"text": "Order XK42 is late.", "source_id": "plain"})
	s.call(ingest, object{"text": "# One\nThe cat sleeps.\n# Two\nThe car is red.\n# Three\nThe tea is hot.", "source_id": "things"})
	for query, want := range map[string]string{"feline": "One", "vehicle": "Two", "drink": "Three"} {
		s.equal(s.search(rag, object{"query": query})[0].Location, want)
	}
	s.equal(s.search(rag, object{"query": "red vehicle"})[0].Score, 1.0)
	s.finds(rag, object{"query": "XK42 feline", "k": 2}, "plain", "things")

	other := object{"embedder": with(embedder, "model", "other")}
	_ = calltest.Fail(s, s.tool("rag", other), object{"query": "cat"}, runtime.MarkPermanent, "vectors of topics")
	_ = calltest.Fail(s, s.tool("rag_ingest", other), object{"text": "dog", "source_id": "things"}, runtime.MarkPermanent, "vectors of topics")
	quota.Store(1)
	_ = calltest.Fail(s, ingest, object{"text": strings.Repeat("A dog. ", 50), "source_id": "things"}, runtime.MarkTransient, "Rate limit")
	s.finds(s.tool("rag", nil), object{"query": "sleeps dog"}, "things")
	s.finds(s.tool("rag", nil), object{"query": "dog"})
}

func testMemory(s site) {
	embedder, _ := s.embedder()
	memory := s.tool("memory", object{"embedder": embedder})
	for _, step := range [][2]string{
		{`{"action":"list"}`, `{"facts":[]}`},
		{`{"action":"remember","key":"pet","text":"Has a dog."}`, `{"key":"pet","replaced":false}`},
		{`{"action":"remember","key":"home_city","text":"Berlin"}`, `{"key":"home_city","replaced":false}`},
		{`{"action":"remember","key":"pet","text":"Has a cat."}`, `{"key":"pet","replaced":true}`},
		{`{"action":"list","k":1}`, `{"facts":[{"key":"pet","text":"Has a cat."}],"truncated":true}`},
		{`{"action":"recall","query":"feline","k":1}`, `{"facts":[{"key":"pet","text":"Has a cat."}]}`},
		{`{"action":"recall","key":"home_city"}`, `{"facts":[{"key":"home_city","text":"Berlin"}]}`},
		{`{"action":"forget","key":"pet"}`, `{"key":"pet","found":true}`},
		{`{"action":"recall","query":"cat"}`, `{"facts":[{"key":"home_city","text":"Berlin"}]}`},
	} {
		s.equal(tooltest.Call[runtime.Result](s, memory, step[0], tooltest.Scope("ada")).Text(), step[1])
	}
	elsewhere := s.tool("memory", object{"namespace": "other"})
	for scope, tool := range map[string]*runtime.Tool{"bob": memory, runtime.Local: memory, "ada": elsewhere} {
		for _, args := range []string{`{"action":"list"}`, `{"action":"recall","query":"Berlin"}`, `{"action":"recall","key":"home_city"}`} {
			s.equal(tooltest.Call[runtime.Result](s, tool, args, tooltest.Scope(scope)).Text(), `{"facts":[]}`)
		}
		s.equal(tooltest.Call[object](s, tool, `{"action":"forget","key":"home_city"}`, tooltest.Scope(scope))["found"], false)
	}
	s.finds(s.tool("rag", nil), object{"query": "Berlin"})
	_ = calltest.Fail(s, memory, object{"action": "forget"}, runtime.MarkHint, "needs a key")
}

func testWriters(s site) {
	embedder, _ := s.embedder()
	var writers sync.WaitGroup
	for i := range 6 {
		ingest := s.tool("rag_ingest", object{"embedder": embedder, "collection": fmt.Sprint("shelf", i%2)})
		ingest.Config.Retries = new(0)
		writers.Go(func() {
			if _, err := ingest.Invoke(s.Context(), fmt.Appendf(nil, `{"text": "tea %d", "source_id": "same"}`, i)); err != nil {
				s.Error(err)
			}
		})
	}
	writers.Wait()
	s.finds(s.tool("rag", object{"embedder": embedder, "collection": "shelf1"}), object{"query": "tea"}, "same")
}

func TestStoreAndEmbedderFailures(t *testing.T) {
	s, args := newSite(t), object{"query": "tea"}
	embedder, _ := s.embedder()
	nobody := servertest.Addr(servertest.Ports(t, 1)[0])
	s.write("notes.db", "These are notes, and no database.")
	for _, test := range []struct {
		config object
		mark   runtime.Mark
		want   string
	}{
		{object{"store": object{"path": "notes.db"}}, runtime.MarkPermanent, "no SQLite database"},
		{object{"store": object{"dsn": "postgres://a:sk-wrong@" + nobody}}, runtime.MarkTransient, "cannot be reached"},
		{object{"embedder": with(embedder, "base_url", "http://"+nobody)}, runtime.MarkTransient, "embedder failed"},
		{object{"embedder": with(embedder, "base_url", embedder["base_url"].(string)+"chat")}, "", "check its base_url"},
		{object{"embedder": with(embedder, "api_key", "sk-wrong")}, "", "check api_key"},
	} {
		if err := calltest.Fail(t, s.tool("rag", test.config), args, test.mark, test.want); strings.Contains(err.Error(), "sk-wr") {
			t.Errorf("a credential is in %q", err)
		}
	}
	calltest.Refused(t, "rag", object{"store": object{"path": "a.db", "dsn": "host=a"}}, "not both")
	calltest.Refused(t, "rag", object{"filter": object{"team": nil}}, "team")
	calltest.Refused(t, "rag_ingest", object{"chunker": object{"size": 100, "overlap": 100}}, "overlap")
}
