package retrieval_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

// A site is a folder and a store that tools share.
type site struct {
	*testing.T
	dir   string
	store object
}

func newSite(t *testing.T) site { return site{t, t.TempDir(), object{}} }

// tool makes a tool whose collection or namespace is the test's own.
func (s site) tool(name string, settings object) *runtime.Tool {
	config := object{"store": s.store, "collection": s.Name()}
	if name == "memory" {
		config = object{"store": s.store, "namespace": s.Name()}
	}
	maps.Copy(config, settings)
	return calltest.Create(s, registry.Env{Dir: s.dir}, name, config)
}

func (s site) write(name, content string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s site) call(tool *runtime.Tool, args object) string {
	s.Helper()
	return calltest.Call[runtime.Result](s, tool, args).Text()
}

type passage struct {
	SourceID       string `json:"source_id"`
	Location, Text string
	Score          float64
}

func (s site) search(rag *runtime.Tool, args object) []passage {
	s.Helper()
	return calltest.Call[struct{ Passages []passage }](s, rag, args).Passages
}

// finds checks the sources of a search's passages, in order.
func (s site) finds(rag *runtime.Tool, args object, want ...string) {
	s.Helper()
	var got []string
	for _, p := range s.search(rag, args) {
		got = append(got, p.SourceID)
	}
	if !slices.Equal(got, want) {
		s.Errorf("%v found %q, want %q", args, got, want)
	}
}

func (s site) equal(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("(-want +got):\n%s", diff)
	}
}

// topics are the dimensions of the test embedder, which takes the words of each for synonyms.
var topics = [][]string{{"cat", "feline"}, {"car", "vehicle"}, {"tea", "drink"}}

// embedder serves OpenAI's embeddings. Once it has given as many answers as the quota says, it gives a rate limit.
func (s site) embedder() (config object, quota *atomic.Int64) {
	quota = new(atomic.Int64)
	quota.Store(1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuse := func(status int, message string) {
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(object{"error": object{"message": message}})
		}
		var request struct{ Input []string }
		switch key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
		case r.URL.Path != "/v1/embeddings":
			_, _ = w.Write([]byte("<h1>Welcome</h1>"))
		case key != "sk-right":
			refuse(http.StatusUnauthorized, "Incorrect API key provided: "+key+", or in short "+key[:5]+"***")
		case json.NewDecoder(r.Body).Decode(&request) != nil || len(request.Input) > 2 || slices.Contains(request.Input, ""):
			refuse(http.StatusBadRequest, "Invalid input")
		case quota.Add(-1) < 0:
			refuse(http.StatusTooManyRequests, "Rate limit reached")
		default:
			var data []object
			for i, text := range slices.Backward(request.Input) {
				data = append(data, object{"index": i, "embedding": topicsOf(text)})
			}
			_ = json.NewEncoder(w).Encode(object{"data": data})
		}
	}))
	s.Cleanup(server.Close)
	return object{"base_url": server.URL + "/v1/", "model": "topics", "api_key": "sk-right\n", "batch_size": 2}, quota
}

func topicsOf(text string) []float32 {
	vector := []float32{0.1}
	for _, words := range topics {
		vector = append(vector, float32(strings.Count(text, words[0])+strings.Count(text, words[1])))
	}
	return vector
}

func with(config object, key string, value any) object {
	config = maps.Clone(config)
	config[key] = value
	return config
}
