package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const probeSchema = `{"type":"object","properties":{
	"text":{"type":"string","description":"Any text."},"port":{"type":"integer","default":80},"on":{"type":"boolean"},
	"words":{"type":"array","items":{"type":"string"}},"free":{}}}`

var probeCalls, probesOpen atomic.Int32

type probeCloser struct{}

func (probeCloser) Close() error { probesOpen.Add(-1); return nil }

// The type probe has a tool that answers with its configuration, or fails if it is told to.
func init() {
	decode := func(data []byte) (json.RawMessage, error) { return data, nil }
	registry.Register(registry.Define("probe", "Returns its config.", json.RawMessage(probeSchema), decode,
		func(_ registry.Env, config json.RawMessage) (runtime.Source, error) {
			probesOpen.Add(1)
			input := json.RawMessage(`{"type":"object","properties":{"fail":{"type":"boolean"},"pin":{"type":"string","writeOnly":true}}}`)
			tool := runtime.NewTool(runtime.Tool{Name: "probe", Description: "Returns its config.", InputSchema: input}, nil,
				func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
					if probeCalls.Add(1); strings.Contains(string(args), `"fail":true`) {
						return runtime.Result{}, errors.New("failed with " + string(config))
					}
					return runtime.Result{JSON: config}, nil
				})
			return registry.Single(tool, probeCloser{}), nil
		}))
}

// writeTools saves a tools.yaml in a folder of its own.
func writeTools(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tools.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// An outcome is what a command did. The file's folder is left out of stderr.
type outcome struct {
	code           int
	stdout, stderr string
}

func runWith(t *testing.T, stdin io.Reader, path string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := host.Run(t.Context(), append([]string{"-f", path}, args...), stdin, &stdout, &stderr)
	return outcome{code, stdout.String(), strings.ReplaceAll(stderr.String(), filepath.Dir(path)+string(filepath.Separator), "")}
}

func runOn(t *testing.T, path string, args ...string) outcome {
	t.Helper()
	return runWith(t, strings.NewReader(""), path, args...)
}

// has checks the exit code, and that each stream holds its text.
func (o outcome) has(t *testing.T, code int, stdout, stderr string) {
	t.Helper()
	if o.code != code || !strings.Contains(o.stdout, stdout) || !strings.Contains(o.stderr, stderr) {
		t.Errorf("got exit %d with\n%s\nand on stderr\n%s\nwant exit %d with %q and %q", o.code, o.stdout, o.stderr, code, stdout, stderr)
	}
}
