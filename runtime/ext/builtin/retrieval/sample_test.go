package retrieval_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestOpensVersion1(t *testing.T) {
	s := newSite(t)
	if err := os.CopyFS(s.dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	s.store["path"] = "v1.db"
	checkVersion1(s)

	calltest.RaiseVersion(t, filepath.Join(s.dir, "v1.db"))
	_ = calltest.Fail(t, s.tool("rag", nil), object{"query": "cat"}, "", "a later release wrote its retrieval store")
}

// checkVersion1 reads all that the samples of both databases hold, and writes over some of it.
func checkVersion1(s site) {
	embedder, _ := s.embedder()
	pets := object{"collection": "", "embedder": embedder}
	rag := s.tool("rag", pets)
	s.equal(s.call(rag, object{"query": "feline", "filter": object{"year": 2024, "tags": "b"}}), `{"passages":[`+
		`{"source_id":"pets","location":"Cats","score":0.5,"text":"# Cats\nThe cat sleeps.","metadata":{"tags":["a","b"],"year":2024}},`+
		`{"source_id":"pets","location":"Cars","score":0.492,"text":"# Cars\nThe car is red.","metadata":{"tags":["a","b"],"year":2024}}]}`)
	s.finds(s.tool("rag", object{"collection": ""}), object{"query": "sleeping"}, "pets")
	for _, query := range []string{"cafe", "首都"} {
		s.finds(s.tool("rag", object{"collection": "plain"}), object{"query": query}, "tokyo")
	}

	memory, work := s.tool("memory", object{"namespace": ""}), s.tool("memory", object{"namespace": "work"})
	for _, c := range []struct {
		tool       *runtime.Tool
		user, want string
	}{
		{memory, runtime.Local, `{"key":"home_city","text":"Berlin"}`},
		{memory, "user-é", `{"key":"home_city","text":"Lyon"}`},
		{work, runtime.Local, `{"key":"office_city","text":"Oslo"}`}, // It expires in two centuries; another fact has expired.
	} {
		for _, args := range []string{`{"action":"list"}`, `{"action":"recall","query":"city"}`} {
			s.equal(tooltest.Call[runtime.Result](s, c.tool, args, tooltest.Scope(c.user)).Text(), `{"facts":[`+c.want+`]}`)
		}
	}

	s.equal(s.call(s.tool("rag_ingest", pets), object{"text": "Tea.", "source_id": "pets"}), `{"source_id":"pets","chunks":1,"replaced":true}`)
	s.finds(rag, object{"query": "drink"}, "pets")
}
