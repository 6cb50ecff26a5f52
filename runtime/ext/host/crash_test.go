package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// With these variables, the test binary is toolrun with those arguments, and dies after a tally's effect.
const (
	argsVariable = "HOST_TEST_ARGS"
	dieVariable  = "HOST_TEST_DIE"
)

// The type tally has a tool that adds a mark to the file "tally" beside its tools.yaml.
func init() {
	decode := func([]byte) (struct{}, error) { return struct{}{}, nil }
	registry.Register(registry.Define("tally", "Adds a mark.", json.RawMessage(`{"type":"object"}`), decode,
		func(env registry.Env, _ struct{}) (runtime.Source, error) {
			return registry.Single(runtime.NewTool(runtime.Tool{Name: "tally", Description: "Adds a mark."}, nil,
				func(context.Context, json.RawMessage) (runtime.Result, error) {
					file, err := os.OpenFile(env.Path("tally"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
					if err != nil {
						return runtime.Result{}, err
					}
					_, err = file.WriteString("x")
					if self, _ := os.FindProcess(os.Getpid()); os.Getenv(dieVariable) != "" && self.Kill() == nil {
						select {}
					}
					return runtime.TextResult("marked"), errors.Join(err, file.Close())
				})), nil
		}))
}

func TestAsToolrun(t *testing.T) {
	args, isChild := os.LookupEnv(argsVariable)
	if !isChild {
		t.Skip("other tests start it")
	}
	if code := host.Run(t.Context(), strings.Split(args, "\n"), os.Stdin, os.Stdout, os.Stderr); code != 0 && code != 3 {
		t.Errorf("exit %d", code)
	}
}

// child returns a command for toolrun as a process of its own.
func child(t *testing.T, path string, args ...string) *exec.Cmd {
	if goruntime.GOOS != "linux" {
		t.Skip("only on Linux is a process known to have died before its lease ends")
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAsToolrun$")
	cmd.Env = append(os.Environ(), argsVariable+"=-f\n"+path+"\n"+strings.Join(args, "\n"))
	return cmd
}

func dieIn(t *testing.T, path string, args ...string) {
	t.Helper()
	cmd := child(t, path, args...)
	cmd.Env = append(cmd.Env, dieVariable+"=1")
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != -1 {
		t.Fatalf("it was not killed: %v\n%s", err, output)
	}
}

func marks(path string) int {
	data, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "tally")) // there is none before the first
	return len(data)
}

const tallies = `  - {type: tally, policy: {approval: true}}
  - {type: tally, name: harmless, policy: {approval: true, idempotent: true}}
`

func TestAfterACrash(t *testing.T) { afterACrash(t, "") }

func afterACrash(t *testing.T, store string) {
	crash := func(t *testing.T, tool string) (path, id string) {
		path = chatFile(t, tallies+store)
		runOn(t, path, "chat", "call "+tool+" {}").has(t, 3, "", "")
		id = onlyWaiting(t, path, "approval").ID
		dieIn(t, path, "approvals", "approve", id)
		return path, id
	}
	wantMarks := func(t *testing.T, path string, want int) {
		t.Helper()
		if got, left := marks(path), waiting(t, path); got != want || len(left) > 0 {
			t.Errorf("got %d marks, want %d; left: %+v", got, want, left)
		}
	}
	t.Run("a write in doubt waits for a person", func(t *testing.T) {
		path, id := crash(t, "tally")
		inquiry := onlyWaiting(t, path, "inquiry").ID
		runOn(t, path, "approvals", "approve", id).has(t, 3, "", "approvals approve "+inquiry+" --again")
		runOn(t, path, "approvals", "approve", inquiry).has(t, 2, "", "may have taken effect")
		runOn(t, path, "approvals", "approve", inquiry, "--result", `"seen"`).has(t, 0, "It said seen", "")
		wantMarks(t, path, 1)
	})
	t.Run("and runs again on their word", func(t *testing.T) {
		path, id := crash(t, "tally")
		runOn(t, path, "approvals", "approve", id).has(t, 3, "", "--again")
		runOn(t, path, "approvals", "approve", onlyWaiting(t, path, "inquiry").ID, "--again").has(t, 0, "It said marked", "")
		wantMarks(t, path, 2)
	})
	t.Run("the same approve goes on", func(t *testing.T) {
		path, id := crash(t, "harmless")
		if onlyWaiting(t, path, "interrupted"); marks(path) != 1 {
			t.Error("the listing ran the tool")
		}
		runOn(t, path, "approvals", "approve", id).has(t, 0, "It said marked", "")
		wantMarks(t, path, 2)
	})
	t.Run("a flow asks about its call", func(t *testing.T) {
		path := chatFile(t, tallies+"flows: [{name: once, nodes: [{tool: tally}]}]\n"+store)
		runOn(t, path, "flow", "run", "once").has(t, 3, "", "")
		id := onlyWaiting(t, path, "approval").ID
		dieIn(t, path, "approvals", "approve", id)
		runOn(t, path, "approvals", "approve", onlyWaiting(t, path, "inquiry").ID, "--result", `"seen"`).has(t, 0, "seen", "")
		wantMarks(t, path, 1)
	})
	t.Run("a chat is continued", func(t *testing.T) {
		path := chatFile(t, tallies+store)
		dieIn(t, path, "chat", "--yes", "call harmless {}")
		command := onlyWaiting(t, path, "interrupted").Command
		runOn(t, path, "approvals", "list").has(t, 0, command, "")
		runOn(t, path, strings.Fields(command)[1:]...).has(t, 0, "It said marked", "")
		wantMarks(t, path, 2)
	})
}
