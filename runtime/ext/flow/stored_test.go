package flow_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
)

// A released store is never written again. For a new version of the format, add another.
const (
	storeV1 = "testdata/v1"
	storeV2 = "testdata/v2"
	storeV3 = "testdata/v3"
)

var digests = regexp.MustCompile(`@\w+|/[0-9a-f]{16}`)

// storedRuns are those in the store: how many of the sample's decisions each has had, and the calls that it has left.
var storedRuns = []struct {
	id      string
	decided int
	state   flow.State
	calls   string
}{
	{"done", 4, flow.Done, "[]"},
	{"in an agent", 1, flow.Paused, "[in an agent/each[1].clerk in an agent/ship/send]"},
	{"at a question", 2, flow.Paused, "[at a question/ship/send]"},
	{"in a nested flow", 3, flow.Paused, "[in a nested flow/ship/send]"},
	{"sleeping", 3, flow.Running, "[sleeping/ship/send]"},
}

func TestStoredRunsGoOn(t *testing.T) {
	if _, err := os.Stat(storeV3); err != nil && os.Getenv("UPDATE") != "" {
		synctest.Test(t, recordStore)
	}
	for _, store := range []string{storeV1, storeV2, storeV3} {
		t.Run(store, func(t *testing.T) { openStore(t, store) })
	}
}

func openStore(t *testing.T, store string) {
	for name, wording := range map[string]suite.Wording{"original": suite.Original, "later": suite.Later} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir := t.TempDir()
				if err := os.CopyFS(dir, os.DirFS(store)); err != nil {
					t.Fatal(err)
				}
				engine := open(t, dir)
				finishStoredRuns(t, engine, suite.NewSample(t, engine, wording))
			})
		})
	}
}

func finishStoredRuns(t *testing.T, engine flow.Engine, sample *suite.Sample) {
	ctx := runtime.WithScope(t.Context(), "ann")
	run, err := engine.Status(ctx, "sleeping")
	if expect(t, flow.Running)(run, err); run.Steps[len(run.Steps)-1].String() != "rest: sleeping until 2000-01-01T00:00:06Z" {
		t.Errorf("got the steps %v", run.Steps)
	}
	for id, want := range map[string]string{"failed": "denied the request: no", "aborted": "was aborted"} {
		if run, err := engine.Resume(ctx, sample.Flow, id); err == nil || string(run.State) != id || !strings.Contains(run.Error, want) {
			t.Errorf("got %+v and the error %v", run, err)
		}
	}
	for _, stored := range storedRuns {
		sample.Calls = nil
		expect(t, stored.state)(engine.Status(ctx, stored.id))
		run, err := engine.Run(ctx, sample.Flow, stored.id, []byte(suite.SampleInput))
		for _, d := range suite.SampleDecisions[stored.decided:] {
			expect(t, flow.Paused)(run, err)
			run, err = engine.Resume(ctx, sample.Flow, stored.id, d)
		}
		if expect(t, flow.Done)(run, err); string(run.Output) != suite.SampleOutput || digests.ReplaceAllString(fmt.Sprint(sample.Calls), "") != stored.calls {
			t.Errorf("run %s gave %s after the calls %v", stored.id, run.Output, sample.Calls)
		}
	}
}

func recordStore(t *testing.T) {
	engine := open(t, storeV3)
	ctx := runtime.WithCaller(runtime.WithScope(t.Context(), "ann"), runtime.Caller{Subject: "ann"})
	f := suite.NewSample(t, engine, suite.Original).Flow
	begin := func(id string, decisions []runtime.Decision) (err error) {
		ctx := ctx
		if id == "sleeping" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, suite.SampleSleep-time.Second)
			defer cancel()
		}
		_, err = engine.Run(ctx, f, id, []byte(suite.SampleInput))
		for _, d := range decisions {
			_, err = engine.Resume(ctx, f, id, d)
		}
		return err
	}
	for _, stored := range storedRuns {
		if err := begin(stored.id, suite.SampleDecisions[:stored.decided]); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
	}
	_ = begin("failed", append(suite.SampleDecisions[:2:2], runtime.Deny("ask", "no")))
	if err := errors.Join(begin("aborted", nil), engine.Abort(ctx, f, "aborted"), engine.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestWhatAStoredRunDependsOn(t *testing.T) {
	definition := func() flow.Definition {
		return flow.Definition{
			InputSchema: []byte(`{"properties":{"title":{"type":"string"}}}`),
			Nodes:       []flow.Node{flow.InputNode{Name: "ok"}, flow.TimerNode{Name: "rest"}, each(2, 1, flow.ToolNode{Name: "call", Tool: typed("a", nil, nil)})},
			Edges:       flow.Sequence(flow.Start, "ok", "rest", "each"),
			OutputMap:   []flow.Assignment{{Target: "n", Expression: "nil"}},
		}
	}
	engine := open(t, t.TempDir())
	expect(t, flow.Paused)(engine.Run(t.Context(), build(t, definition()), "one", nil))
	for name, change := range map[string]func(*flow.Definition){
		"a property named like prose": func(d *flow.Definition) { d.InputSchema = []byte(`{"properties":{"title":{"type":"integer"}}}`) },
		"an edge from start":          func(d *flow.Definition) { d.Edges = append(d.Edges, flow.Edge{From: flow.Start, To: "rest"}) },
		"a duration":                  func(d *flow.Definition) { d.Nodes[1] = flow.TimerNode{Name: "rest", Duration: 1} },
		"a tool": func(d *flow.Definition) {
			d.Nodes[2] = each(2, 1, flow.ToolNode{Name: "call", Tool: typed("b", nil, nil)})
		},
		"parallel": func(d *flow.Definition) {
			d.Nodes[2] = each(2, 2, flow.ToolNode{Name: "call", Tool: typed("a", nil, nil)})
		},
		"a default of zero": func(d *flow.Definition) { d.OutputMap[0].Default = 0 },
	} {
		d := definition()
		change(&d)
		if _, err := engine.Resume(t.Context(), build(t, d), "one"); !errors.Is(err, flow.ErrChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	expect(t, flow.Paused)(engine.Resume(t.Context(), build(t, definition()), "one"))
}
