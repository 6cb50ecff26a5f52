package flow_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
)

func TestAStoreThatTakesNoWritesRepeatsNone(t *testing.T) {
	dir, payments := t.TempDir(), 0
	engine := open(t, dir)
	db, err := sql.Open("sqlite", filepath.Join(dir, "toolgen.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	f := build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: action("pay", func(context.Context) error {
		payments++
		_, err := db.Exec(`CREATE TRIGGER full BEFORE INSERT ON toolgen_steps BEGIN SELECT raise(FAIL, 'the disk is full'); END`)
		return err
	})}}})
	for range 5 {
		if _, err := engine.Run(t.Context(), f, "one", nil); err == nil || !strings.Contains(err.Error(), "the disk is full") {
			t.Fatal(err)
		}
	}
	if _, err := db.Exec(`DROP TRIGGER full`); err != nil {
		t.Fatal(err)
	}
	expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one"))
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", runtime.UseResult("pay:unknown-1", []byte("null"))))
	if payments != 1 {
		t.Errorf("got %d payments", payments)
	}
}

// Version 1 left no step for a call that was cut off.
func TestARunOfVersion1AsksAboutTheCallThatIsDue(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := t.TempDir()
	engine, f := open(t, dir), build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: action("pay", func(call context.Context) error { cancel(); return call.Err() })}}})
	if _, err := engine.Run(ctx, f, "one", nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", filepath.Join(dir, "toolgen.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`DELETE FROM toolgen_steps WHERE key LIKE '%/entry-step/%'; UPDATE toolgen_work SET data = json_set(data, '$.run.head.version', 1)`); err != nil {
		t.Fatal(err)
	}
	expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one"))
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", runtime.RunAgain("pay:unknown-1")))
}

func TestACancelledCallThatGoesOnIsNotOverlapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		dir, release := t.TempDir(), make(chan struct{})
		f := build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: action("pay", func(context.Context) error { cancel(); <-release; return nil })}}})
		if _, err := open(t, dir).Run(ctx, f, "one", nil); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		other := open(t, dir)
		expect(t, flow.Paused)(other.Resume(t.Context(), f, "one"))
		run, err := other.Resume(t.Context(), f, "one", runtime.RunAgain("pay:unknown-1"))
		if expect(t, flow.Paused)(run, err); !strings.Contains(run.Requests[0].Problem, "still running") {
			t.Errorf("got %+v", run.Requests)
		}
		close(release)
		synctest.Wait()
		expect(t, flow.Done)(other.Resume(t.Context(), f, "one", runtime.RunAgain("pay:unknown-1")))
	})
}

func TestACallThatItsToolNoLongerFitsCanBeDeniedOrMended(t *testing.T) {
	engine := open(t, t.TempDir())
	version := func(properties string) *flow.Flow {
		pay := runtime.Bind(runtime.Tool{Name: "pay", InputSchema: suite.Object(properties), Config: runtime.Config{Approval: new(true)}}, runtime.Binding[int]{
			Decode: func([]byte, bool) (int, error) {
				if properties != "" {
					return 0, errors.New("to is required")
				}
				return 0, nil
			},
			Run: func(context.Context, int) (runtime.Result, error) { return runtime.Result{}, nil },
		})
		return build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: pay, ErrorHandler: flow.ErrorHandler{To: flow.End}}}})
	}
	before, after := version(""), version("to?:string")
	for _, id := range []string{"denied", "mended"} {
		expect(t, flow.Paused)(engine.Run(t.Context(), before, id, nil))
		run, err := engine.Resume(t.Context(), after, id, runtime.Approve("pay"))
		if expect(t, flow.Paused)(run, err); !strings.Contains(run.Requests[0].Problem, "can only be denied") {
			t.Errorf("got %+v", run.Requests)
		}
	}
	expect(t, flow.Done)(engine.Resume(t.Context(), after, "denied", runtime.Deny("pay", "")))
	expect(t, flow.Done)(engine.Resume(t.Context(), before, "mended", runtime.Approve("pay")))
}

func TestAnEndedRunKeepsNoSecret(t *testing.T) {
	dir, login := t.TempDir(), typed("login", []byte(`{"type":"object","properties":{"password":{"type":"string","writeOnly":true}},"required":["password"]}`), nil)
	login.Config.Approval = new(true)
	engine, f := open(t, dir), build(t, flow.Definition{InputSchema: suite.Object("token:string"), OutputMap: suite.Set("ok", "true"), Nodes: []flow.Node{
		flow.InputNode{Name: "ask", OutputSchema: suite.Object("password:string")}, flow.ToolNode{Tool: login},
	}})
	for _, id := range []string{"done", "aborted"} {
		expect(t, flow.Paused)(engine.Run(t.Context(), f, id, []byte(`{"token":"hunter2"}`)))
		expect(t, flow.Paused)(engine.Resume(t.Context(), f, id, runtime.Decision{ID: "ask", Input: []byte(`{"password":"hunter2"}`)}))
	}
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "done", runtime.Approve("login")))
	if err := errors.Join(engine.Abort(t.Context(), f, "aborted"), engine.Close()); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "toolgen.db*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("hunter2")) || len(data) == 0 && filepath.Ext(file) == ".db" {
			t.Errorf("%s has the secret, or nothing", file)
		}
	}
}

func TestARunOfVersion1TakesAnAnswerWithAnUnlistedKey(t *testing.T) {
	dir := t.TempDir()
	engine, f := open(t, dir), build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ask", OutputSchema: []byte(`{"properties":{"age":{"type":"integer"}},"required":["age"]}`)}}})
	answer := runtime.Decision{ID: "ask", Input: []byte(`{"age":7,"name":"Io"}`)}
	expect(t, flow.Paused)(engine.Run(t.Context(), f, "one", nil))
	expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one", answer))
	db, err := sql.Open("sqlite", filepath.Join(dir, "toolgen.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`UPDATE toolgen_work SET data = json_set(data, '$.run.head.version', 1)`); err != nil {
		t.Fatal(err)
	}
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", answer))
}
