package relay_test

import (
	"context"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
	"github.com/toolgen-dev/toolgen/generator/internal/relay"
	"github.com/toolgen-dev/toolgen/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T) *runtime.Toolset {
	t.Helper()
	packages := must(project.Load(t.Context(), load.Config{Patterns: []string{"./testdata"}}))
	pkg, build := packages[0], must(relay.NewBuild(t.Context(), packages, nil))
	source := must(relay.Start(t.Context(), relay.Config{Build: build, Package: pkg, Tools: pkg.Tools, Output: os.Stderr}))
	set := must(runtime.NewToolset(nil, runtime.Sources(source)))
	t.Cleanup(func() {
		if err := set.Close(); err != nil {
			t.Error(err)
		}
	})
	return set
}

// run makes one batch of calls such as `meet {"name":"a"}`.
func run(ctx context.Context, set *runtime.Toolset, lines ...string) *runtime.Batch {
	var calls []runtime.Call
	for i, line := range lines {
		name, args, _ := strings.Cut(line, " ")
		calls = append(calls, runtime.Call{ID: fmt.Sprint("c", i), Name: name, Args: []byte(args)})
	}
	batch, _ := set.Run(ctx, calls)
	return batch
}

func wantTexts(t *testing.T, batch *runtime.Batch, want ...string) {
	t.Helper()
	for i, outcome := range batch.Outcomes() {
		if outcome.Text != want[i] {
			t.Errorf("call %d: got %q, want %q", i, outcome.Text, want[i])
		}
	}
}

func TestProxies(t *testing.T) {
	set := start(t)

	t.Run("definitions", func(t *testing.T) {
		meet, pay := must(set.Lookup(t.Context(), "meet")), must(set.Lookup(t.Context(), "pay"))
		if !meet.Config.ReadOnly || meet.MayPause() || !pay.MayPause() || string(meet.OutputSchema) != `{"type":"string"}` {
			t.Errorf("got %+v and %+v", meet, pay)
		}
	})
	t.Run("concurrent calls", func(t *testing.T) {
		wantTexts(t, run(t.Context(), set, `meet {"name":"a"}`, `meet {"name":"b"}`), "b", "a")
	})
	t.Run("arguments and a result larger than a pipe", func(t *testing.T) {
		name := strings.Repeat("é<", 30_000)
		wantTexts(t, run(t.Context(), set, `meet {"name":"`+name+`"}`, `meet {"name":"b"}`), "b", name)
	})
	t.Run("progress, scope and cancellation", func(t *testing.T) {
		ctx, cancel := context.WithCancel(runtime.WithScope(t.Context(), "ada"))
		var got runtime.Progress
		run(runtime.WithProgress(ctx, func(p runtime.Progress) { got = p; cancel() }), set, "wait")
		if want := (runtime.Progress{CallID: "c0", Done: 1, Message: "ada c0"}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		wantTexts(t, run(t.Context(), set, `meet {"name":"a"}`), "cancelled")
	})
	t.Run("only the child retries", func(t *testing.T) {
		batch := run(t.Context(), set, "flaky", "attempts")
		wantTexts(t, batch, "flaky: try later", "3")
		if mark := runtime.MarkOf(batch.Outcomes()[0].Err); mark != runtime.MarkTransient {
			t.Errorf("the mark is %q", mark)
		}
	})
	t.Run("kinds", func(t *testing.T) {
		for line, want := range map[string]runtime.Kind{"slow": runtime.Timeout, `meet {"name":`: runtime.BadArguments, `pay {"amount":1}`: runtime.Pending} {
			if err := run(t.Context(), set, line).Outcomes()[0].Err; runtime.KindOf(err) != want {
				t.Errorf("%s: got %v, want %s", line, err, want)
			}
		}
	})
	t.Run("a stored pause", func(t *testing.T) {
		var batch *runtime.Batch
		if err := json.Unmarshal(must(json.Marshal(run(t.Context(), set, `pay {"amount":1}`, `pay {"amount":2}`))), &batch); err != nil {
			t.Fatal(err)
		}
		requests := batch.Requests()
		edit := runtime.Decision{ID: requests[0].ID, Approve: true, Args: []byte(`{"amount":100}`), Input: []byte(`{"pin":7}`)}
		wantTexts(t, must(set.Resume(t.Context(), batch, edit, runtime.Deny(requests[1].ID, "too much"))),
			"107", "pay: the user denied the call: too much")
	})
	t.Run("an approver that never learns", func(t *testing.T) {
		var problems []string
		ctx := runtime.WithApprover(t.Context(), func(_ context.Context, r runtime.Request) (runtime.Decision, error) {
			problems = append(problems, r.Problem)
			return runtime.Approve(r.ID), nil
		})
		err := run(ctx, set, `pay {"amount":1}`).Outcomes()[0].Err
		if runtime.KindOf(err) != runtime.Failed || len(problems) != 3 || !strings.HasPrefix(problems[1], "invalid input") {
			t.Errorf("got %v after %q", err, problems)
		}
	})
	t.Run("a tool ends the process", func(t *testing.T) {
		paused := run(t.Context(), set, `pay {"amount":1}`)
		wantTexts(t, run(t.Context(), set, "quit"), "quit: the tools' process ended (exit status 9)")
		wantTexts(t, must(set.Resume(t.Context(), paused, runtime.Decision{ID: paused.Requests()[0].ID, Approve: true, Input: []byte(`{"pin":7}`)})), "8")
	})
}

// Anything else would have to be in the user's go.sum or vendor folder.
func TestDriverImportsOnlyTheRuntime(t *testing.T) {
	for _, name := range must(filepath.Glob("driver/*.go")) {
		for _, spec := range must(parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)).Imports {
			if path := must(strconv.Unquote(spec.Path.Value)); strings.Contains(path, ".") && path != ir.RuntimePath {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}

func TestAnnouncementsReachTheParent(t *testing.T) {
	set, heard := start(t), make(chan runtime.Change, 3)
	defer runtime.OnChange(func(change runtime.Change) { heard <- change })()
	run(runtime.WithScope(t.Context(), "ada"), set, `touch {"uri":"notes://1"}`) // its reply follows the announcements
	for _, want := range []runtime.Change{{URI: "notes://1", Scope: "ada"}, {URI: "notes://1"}, {}} {
		if len(heard) == 0 || <-heard != want {
			t.Errorf("want %+v next", want)
		}
	}
}
