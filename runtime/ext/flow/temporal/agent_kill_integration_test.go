//go:build integration

package temporal_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

// A ledger is a folder with files of lines for each scope. Each run has a scope of its own.
type ledger string

func (l ledger) add(ctx context.Context, file, line string) error {
	f, err := os.OpenFile(filepath.Join(string(l), runtime.ScopeOf(ctx)+"."+file), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, line)
	return errors.Join(err, f.Close())
}

func (l ledger) lines(ctx context.Context, file string) []string {
	data, _ := os.ReadFile(filepath.Join(string(l), runtime.ScopeOf(ctx)+"."+file)) // there may be none yet
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (l ledger) Append(ctx context.Context, _ string, messages []runtime.Message) error {
	data, err := json.Marshal(messages)
	defer time.Sleep(margin)
	return errors.Join(err, l.add(ctx, "history", string(data)))
}

func (l ledger) Messages(ctx context.Context, _ string) (all []runtime.Message, _ error) {
	for _, line := range l.lines(ctx, "history") {
		var messages []runtime.Message
		if err := json.Unmarshal([]byte(line), &messages); err != nil {
			return nil, err
		}
		all = append(all, messages...)
	}
	return all, nil
}

// agents returns those of the two trials. A call waits for margin before and after its write, so that kills fall on both sides of that.
func (l ledger) agents(t *testing.T, began func()) (agents []temporal.Steppable) {
	tool := func(name string, config runtime.Config) *runtime.Tool {
		return newTool(name, config, func(ctx *runtime.Context) string {
			began()
			time.Sleep(margin)
			defer time.Sleep(margin)
			if err := l.add(ctx, name, runtime.IdempotencyKey(ctx)+" "+ctx.ApprovedBy()); err != nil {
				return err.Error()
			}
			return name
		})
	}
	d := &desk{T: t}
	clerk := d.agent(agent.Config{Name: "clerk", Model: plan{calling("post")}, Tools: []*runtime.Tool{tool("post", runtime.Config{})}})
	tools := []*runtime.Tool{
		tool("pay", needsApproval), tool("book", runtime.Config{}), tool("mail", runtime.Config{}), tool("sync", runtime.Config{Idempotent: true}), clerk.Tool("Posts."),
	}
	for name, trial := range agentTrials {
		agents = append(agents, d.agent(agent.Config{Name: name, Model: trial.plan, Tools: tools, History: l}))
	}
	return agents
}

var agentTrials = map[string]struct {
	plan plan
	// output names the calls that have outcomes in the conversation.
	output string
}{
	"approval":   {plan{calling("pay")}, "pay"},
	"five-turns": {plan{calling("book"), calling("mail", "sync"), calling("pay"), calling(`clerk {"prompt":"Post."}`)}, "book mail sync pay post"},
}

var trialOptions = temporal.AgentOptions{HeartbeatTimeout: 2 * time.Second}

// TestIntegrationAgentVictimProcess is the body of the workers that TestIntegrationAgentKills starts.
func TestIntegrationAgentVictimProcess(t *testing.T) {
	setting := strings.SplitN(os.Getenv("FLOW_TEST_VICTIM"), " ", 4)
	if len(setting) != 4 {
		t.Skip("only for a process of its own")
	}
	ctx, stop := signal.NotifyContext(t.Context(), syscall.SIGTERM)
	defer stop()
	ready := sync.OnceFunc(func() { fmt.Println("ready") }) // most of a worker's short life would otherwise go on connecting
	time.AfterFunc(3*time.Second, ready)
	options := trialOptions
	if setting[2] == "step" {
		options.Restore = func(ctx context.Context) (context.Context, error) { ready(); return ctx, nil }
	}
	options.Worker = worker.Options{
		WorkerStopTimeout: time.Millisecond, StickyScheduleToStartTimeout: 100 * time.Millisecond,
		MaxConcurrentActivityExecutionSize: 4, MaxConcurrentActivityTaskPollers: 4, MaxConcurrentWorkflowTaskExecutionSize: 2,
	}
	if err := temporal.ServeAgents(ctx, dial(t, setting[0]), setting[1], options, ledger(setting[3]).agents(t, ready)...); err != nil {
		t.Fatal(err)
	}
}

// Many runs go at once, as one whose worker has died stands still until Temporal notices.
// One worker lives throughout, and takes a few of the steps, so that kills fall on every part of a run.
func TestIntegrationAgentKills(t *testing.T) {
	addr := servertest.Temporal(t)
	for name := range agentTrials {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			trial := &agentTrial{desk: newDesk(t, dial(t, addr)), name: name, ledger: ledger(t.TempDir())}
			agents, lasting := trial.ledger.agents(t, func() {}), trialOptions
			lasting.Worker.MaxConcurrentActivityExecutionSize = 1
			trial.serve(lasting, agents...)

			killing, stop := context.WithCancel(t.Context())
			var callers sync.WaitGroup
			for range 8 {
				callers.Go(func() {
					for killing.Err() == nil {
						trial.finish(trial.runs.Add(1))
					}
				})
			}
			victims := 0
			suite.Kill(t, "TestIntegrationAgentVictimProcess", *suite.Kills, 3*margin, func() string {
				victims++ // one in three dies soon after it begins a step of any kind, and the others after a tool's function begins
				return strings.Join([]string{addr, trial.id, []string{"step", "call", "call"}[victims%3], string(trial.ledger)}, " ")
			})
			stop()
			trial.serve(trialOptions, agents...)
			callers.Wait()
			if *suite.Kills >= 50 && trial.written.Load()+trial.unwritten.Load() == 0 {
				t.Error("no kill fell within a call")
			}
			t.Logf("%d kills, %d runs; of the unknown outcomes, %d had written and %d had not; %d idempotent calls ran again",
				*suite.Kills, trial.runs.Load(), trial.written.Load(), trial.unwritten.Load(), trial.repeated.Load())
		})
	}
}

type agentTrial struct {
	*desk
	name   string
	ledger ledger

	runs, written, unwritten, repeated atomic.Int32
}

// finish takes run number i to its end, and checks it against the ledger.
func (t *agentTrial) finish(i int32) {
	id := fmt.Sprint(t.name, "-", i)
	ctx := runtime.WithSession(runtime.WithScope(t.Context(), id), runtime.Session{ID: "chat"})
	run, err := t.operate(ctx, id)
	want := agentTrials[t.name]
	if err != nil || run.Output != want.output {
		t.Errorf("run %s ended as %+v, with the error %v", id, run, err)
		return
	}
	for name := range strings.FieldsSeq(want.output) {
		writes := t.ledger.lines(ctx, name)
		if name == "sync" { // which may run again, with the same key
			t.repeated.Add(int32(len(writes) - 1))
			writes = slices.Compact(writes)
		}
		if len(writes) != 1 || strings.HasSuffix(writes[0], " bob") != (name == "pay") {
			t.Errorf("in run %s, %s wrote %q", id, name, writes)
		}
	}
	if history, err := t.ledger.Messages(ctx, "chat"); err != nil || len(history) != 2*len(want.plan)+2 {
		t.Errorf("the history of run %s has %d messages, and the error %v", id, len(history), err)
	}
}

// operate approves the run's one payment, and settles each unknown outcome by the ledger.
func (t *agentTrial) operate(ctx context.Context, id string) (*agent.Run, error) {
	if err := t.Start(ctx, t.name, id, "Go."); err != nil {
		return nil, err
	}
	for approved := false; ; {
		run, err := t.Wait(ctx, id)
		if err != nil {
			return nil, err
		} else if !run.Paused() {
			return run.Result, nil
		}
		var d runtime.Decision
		switch r := run.Requests[0]; {
		case !r.IsInquiry() && approved:
			return nil, errors.New("its approval was lost")
		case !r.IsInquiry():
			d, approved = runtime.Decision{ID: r.ID, Approve: true, By: "bob"}, true
		case len(t.ledger.lines(ctx, r.Tool)) > 0:
			d = runtime.UseResult(r.ID, fmt.Appendf(nil, "%q", r.Tool))
			t.written.Add(1)
		default:
			d = runtime.RunAgain(r.ID)
			t.unwritten.Add(1)
		}
		if err := t.Decide(ctx, id, d); err != nil {
			return nil, err
		}
	}
}
