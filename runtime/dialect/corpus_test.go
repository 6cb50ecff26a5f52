//go:build integration

package dialect_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// corpus holds definitions from the Berkeley Function Calling Leaderboard. It is kept beside the repository, if at all.
const corpus = "../../../shared/corpus/bfcl"

func TestIntegrationCorpus(t *testing.T) {
	file, err := os.Open(filepath.Join(corpus, "definitions.jsonl"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("there is no corpus at", corpus)
	} else if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var tools []*runtime.Tool
	for lines := json.NewDecoder(file); lines.More(); {
		var definition struct {
			Name, Description string
			Parameters        json.RawMessage
		}
		if err := lines.Decode(&definition); err != nil {
			t.Fatal(err)
		}
		tools = append(tools, &runtime.Tool{Name: definition.Name, Description: definition.Description, InputSchema: definition.Parameters})
	}
	for _, d := range dialect.All() {
		counts := map[string]int{}
		for _, tool := range tools {
			counts[fate(t, d, tool)]++
		}
		t.Logf("%s, %d definitions: %v", d, len(tools), counts)
	}
}

func fate(t *testing.T, d dialect.Dialect, tool *runtime.Tool) string {
	set := lower(t, d, tool)
	if len(set.Definitions) == 0 {
		t.Errorf("%s: %v", d, set.Problems)
		return "left out"
	}
	if schema := accepted(t, d, set.Definitions[0]); schema != nil {
		standard(schema)
		compile(t, schema.String())
	}
	if set.Problems != nil {
		return "not strict: " + set.Problems[0].Reason
	}
	if function, _ := open(t, set.Definitions[0]); function.Get("parametersJsonSchema") != nil {
		return "as parametersJsonSchema"
	}
	return "lowered"
}
