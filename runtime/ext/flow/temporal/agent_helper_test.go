//go:build integration

package temporal_test

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.temporal.io/sdk/client"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
)

// A desk is a task queue for one test, whose agent is named "main".
type desk struct {
	*testing.T
	*temporal.Agents
	client client.Client
	id     string // of the queue, and of the run

	mu  sync.Mutex
	ran []string
}

func newDesk(t *testing.T, c client.Client) *desk {
	id := rand.Text()
	return &desk{T: t, Agents: temporal.NewAgents(c, id), client: c, id: id}
}

// tool returns one that notes its calls, and answers with its name and any approver's.
func (d *desk) tool(name string, config runtime.Config) *runtime.Tool {
	return newTool(name, config, func(ctx *runtime.Context) string {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.ran = append(d.ran, name)
		return strings.TrimSuffix(name+"/"+ctx.ApprovedBy(), "/")
	})
}

func (d *desk) hasRun(names ...string) {
	d.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.equal(names, d.ran)
}

func (d *desk) equal(want, got any) {
	d.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		d.Errorf("-want +got:\n%s", diff)
	}
}

func (d *desk) ok(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) agent(config agent.Config) *agent.Agent {
	d.Helper()
	if config.Name == "" {
		config.Name = "main"
	}
	a, err := agent.New(config)
	d.ok(err)
	return a
}

func (d *desk) serve(options temporal.AgentOptions, agents ...temporal.Steppable) (stop func()) {
	return background(d, func(ctx context.Context) error { return temporal.ServeAgents(ctx, d.client, d.id, options, agents...) })
}

func (d *desk) run(ctx context.Context, prompt string) (*temporal.AgentRun, error) {
	d.Helper()
	d.ok(d.Start(ctx, "main", d.id, prompt))
	return d.Wait(ctx, d.id)
}

// paused waits for the run to have so many requests.
func (d *desk) paused(ctx context.Context, n int) []runtime.Request {
	d.Helper()
	run, err := d.Wait(ctx, d.id)
	if err != nil || len(run.Requests) != n {
		d.Fatalf("got %+v and the error %v, want %d requests", run, err, n)
	}
	return run.Requests
}

func (d *desk) ended(ctx context.Context) *agent.Run {
	d.Helper()
	run, err := d.Wait(ctx, d.id)
	if err != nil || run.Paused() {
		d.Fatalf("got %+v and the error %v, want an end", run, err)
	}
	return run.Result
}

func approveAll(ctx context.Context) context.Context {
	return runtime.WithApprover(ctx, func(context.Context, runtime.Request) (runtime.Decision, error) {
		return runtime.Decision{Approve: true, By: "bob"}, nil
	})
}
