package files_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestAFlowCopiesAFileWhole(t *testing.T) {
	text := strings.Repeat("é\r\nb\nc\r", 5000) + strings.Repeat("x", 60_000)
	f, dir := tree(t, map[string]string{"f": text, "huge": strings.Repeat("a line of text\n", 1_200_000)})
	read := calltest.Whole(f.ReadFileTool())
	got := tooltest.Call[excerpt](t, read, `{"path":"f"}`)
	tooltest.Call[object](t, f.WriteFileTool(), args(object{"path": "copy", "content": got.Content}))
	wantFile(t, filepath.Join(dir, "copy"), text)

	if got := tooltest.Call[excerpt](t, read, `{"path":"f","offset":14998,"limit":3}`); got.Content != "é\r\nb\nc\r" || got.NextOffset != 15001 {
		t.Errorf("the lines that were asked for: %+v", got)
	}
	wantError(t, read, `{"path":"huge"}`, "the whole result is needed")
	for args, want := range map[string]string{`{"path":"f"}`: "only lines 1 to 2000", `{"path":"f","limit":2000}`: ""} {
		if got := tooltest.Call[runtime.Result](t, f.ReadFileTool(), args).Partial; !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("for a model, %s is partial by %q", args, got)
		}
	}
}

func TestAFlowGetsEveryPath(t *testing.T) {
	content := map[string]string{}
	for i := range 1001 {
		content[fmt.Sprint(i)] = ""
	}
	f, _ := tree(t, content)
	if got := tooltest.Call[matches](t, calltest.Whole(f.GlobTool()), `{"pattern":"*"}`); len(got.Paths) != 1001 || got.Truncated {
		t.Errorf("%d paths, notes %q", len(got.Paths), got.Notes)
	}
	if got := tooltest.Call[runtime.Result](t, f.ListDirTool(), `{}`).Partial; got != "only the first 1000 paths" {
		t.Errorf("for a model, the list is partial by %q", got)
	}
}
