package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

func TestEveryPolicyReachesGeneratedCode(t *testing.T) {
	var source strings.Builder
	for i, p := range runtime.Policies() {
		fmt.Fprintf(&source, "// Tool%d has one policy.\n//\n//toolgen:tool %s=%s\nfunc Tool%[1]d() {}\n\n", i, p.Key, p.Example())
	}
	out := generateFrom(t, source.String())
	if len(out.Files) != 1 {
		t.Fatalf("got %d files and the diagnostics %v", len(out.Files), out.Diagnostics)
	}
	if got, want := strings.Count(string(out.Files[0].Content), "runtime.Config{"), len(runtime.Policies()); got != want {
		t.Errorf("%d tools have a Config, want %d:\n%s", got, want, out.Files[0].Content)
	}
}
