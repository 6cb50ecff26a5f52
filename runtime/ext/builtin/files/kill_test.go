package files_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/files"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestKillInMidWrite(t *testing.T) {
	const size = 8 << 20
	before, after := strings.Repeat("a", size), strings.Repeat("b", size)
	if dir := os.Getenv("FILES_WRITER_DIR"); dir != "" {
		tool := must(files.New(files.Config{RootDir: dir})).WriteFileTool()
		tooltest.Call[object](t, tool, `{"path": "f", "content": "`+after+`"}`)
		return
	}
	// A kill may come too late. The draft that it leaves shows that it did not.
	for range 50 {
		f, dir := tree(t, map[string]string{"f": before})
		path := filepath.Join(dir, "f")
		killWriter(t, dir, func() bool { return len(must(os.ReadDir(dir))) > 1 || must(os.Stat(path)).Size() != size })
		drafts := must(filepath.Glob(filepath.Join(dir, ".toolgen-*.tmp")))
		if got := string(must(os.ReadFile(path))); got != before && (got != after || drafts != nil) {
			t.Fatalf("the file has %d bytes, %d of them new, beside %q", len(got), strings.Count(got, "b"), drafts)
		}
		if drafts != nil {
			tooltest.Call[object](t, f.WriteFileTool(), `{"path": "f", "content": "again"}`)
			wantFile(t, path, "again")
			return
		}
	}
	t.Fatal("no kill came during a write")
}

// killWriter runs the test again as the writer, and kills that process as soon as it has begun to write.
func killWriter(t *testing.T, dir string, begun func() bool) {
	writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	writer.Env = append(os.Environ(), "FILES_WRITER_DIR="+dir)
	check(t, writer.Start())
	ended := make(chan struct{}, 1)
	go func() {
		_ = writer.Wait() // The caller judges by what is on disk.
		ended <- struct{}{}
	}()
	for len(ended) == 0 && !begun() {
		runtime.Gosched()
	}
	_ = writer.Process.Kill() // It may have ended already.
	<-ended
}
