package suite

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

// Kills is how many processes a [Trial] kills.
var Kills = flag.Int("kills", 10, "how many processes the trial of kills ends")

// writesPerRun is how many calls a run of the trial's flow makes.
const writesPerRun = 11

// A Trial kills the processes that work on runs, at random moments, and checks that no run is lost and no write repeated.
// Each write is a line of a ledger, in which the operator looks when a run asks about an unknown outcome.
type Trial struct {
	Flow, Nested *flow.Flow
	// Calling is closed when this process begins its first call.
	Calling chan struct{}

	t      *testing.T
	engine flow.Engine
	dir    string
}

// NewTrial builds a flow with every way of going on. Its ledger is in dir.
// A call waits for margin before and after its write, so that kills fall on both sides of that.
func NewTrial(t *testing.T, engine flow.Engine, dir string, margin time.Duration) *Trial {
	t.Helper()
	trial, r := &Trial{Calling: make(chan struct{}), t: t, engine: engine, dir: dir}, &rig{T: t, ctx: t.Context()}
	calling := sync.OnceFunc(func() { close(trial.Calling) })
	add := runtime.NewTool(runtime.Tool{Name: "pay", InputSchema: Object("n:integer"), OutputSchema: Object("n:integer")}, nil,
		func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
			calling()
			time.Sleep(margin)
			defer time.Sleep(margin)
			return runtime.Result{JSON: successor(args)}, trial.note("ledger", flow.IdempotencyKey(ctx))
		})
	gated := *add
	gated.Config.Approval = new(true)
	clerk, err := agent.New(agent.Config{Name: "clerk", Model: payer{}, Tools: []*runtime.Tool{&gated}})
	r.equal(err, nil)
	trial.Nested = r.build(flow.Definition{Name: "inner", InputSchema: Object("n:integer"), Nodes: []flow.Node{
		flow.ToolNode{Name: "x", Tool: add, InputMap: Set("n", "flow.input.n")}, flow.ToolNode{Name: "y", Tool: &gated, InputMap: Set("n", "flow.x.output.n")},
	}})
	trial.Flow = r.build(flow.Definition{InputSchema: Object("n:integer"), Nodes: []flow.Node{
		flow.ToolNode{Name: "first", Tool: add, InputMap: Set("n", "flow.input.n")},
		flow.ForEachNode{Name: "each", Items: "1..4", Parallel: 2, Body: Body(flow.ToolNode{Name: "part", Tool: add, InputMap: Set("n", "item")})},
		flow.TimerNode{Name: "rest", Duration: time.Millisecond},
		flow.InputNode{Name: "ok"},
		flow.AgentNode{Agent: clerk, Message: "1"},
		flow.ToolNode{Name: "pay", Tool: &gated, InputMap: Set("n", "flow.first.output.n + sum(flow.each.output, .n)")},
		flow.LoopNode{Name: "again", Max: 2, Body: Body(flow.ToolNode{Name: "pass", Tool: add, InputMap: Set("n", "flow.again.output.n ?? flow.pay.output.n")})},
		flow.ToolNode{Tool: trial.Nested.Tool(engine), InputMap: Set("n", "flow.again.output.n")},
	}})
	return trial
}

func successor(args json.RawMessage) json.RawMessage {
	var in struct{ N int }
	_ = json.Unmarshal(args, &in) // a mistake shows in the run's output
	return fmt.Appendf(nil, `{"n":%d}`, in.N+1)
}

func (t *Trial) note(file, line string) error {
	log, err := os.OpenFile(filepath.Join(t.dir, file), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, line)
	return errors.Join(err, log.Close())
}

func (t *Trial) lines(file string) []string {
	data, _ := os.ReadFile(filepath.Join(t.dir, file)) // there may be none yet
	return strings.Fields(string(data))
}

// operate approves every call, and settles an unknown outcome by the ledger.
func (t *Trial) operate(_ context.Context, r runtime.Request) (runtime.Decision, error) {
	if !r.IsInquiry() {
		return runtime.Approve(r.ID), nil
	}
	key, _, _ := strings.Cut(r.ID, ":unknown")
	key = strings.TrimSuffix(key, "/call") // the clerk's, whose line ends in a digest
	if !slices.ContainsFunc(t.lines("ledger"), func(line string) bool { return line == key || strings.HasPrefix(line, key+"/") }) {
		return runtime.RunAgain(r.ID), t.note("unwritten", r.ID)
	}
	result := successor(r.Args)
	if r.Tool == "clerk" {
		result = []byte(`"Paid 1."`)
	}
	return runtime.UseResult(r.ID, result), t.note("written", r.ID)
}

// Finish takes run number i to its end, which adds 20 to i.
func (t *Trial) Finish(ctx context.Context, i int) error {
	run, err := t.engine.Run(runtime.WithApprover(ctx, t.operate), t.Flow, strconv.Itoa(i), fmt.Appendf(nil, `{"n":%d}`, i))
	if err != nil || string(run.Output) != fmt.Sprintf(`{"n":%d}`, i+20) {
		return errors.Join(fmt.Errorf("run %d is %+v", i, run), err)
	}
	return nil
}

// Kill starts processes of the named test, one after another, and kills each within span of its printing "ready".
// Every fourth gets SIGTERM. A process finds what setting returns in FLOW_TEST_VICTIM.
func Kill(t *testing.T, test string, kills int, span time.Duration, setting func() string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range kills {
		cmd := exec.Command(os.Args[0], "-test.run=^"+test+"$")
		cmd.Env = append(os.Environ(), "FLOW_TEST_VICTIM="+setting())
		stdout, err := cmd.StdoutPipe()
		if err = errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(stdout)
		ready := lines.Scan() && lines.Text() == "ready"
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		if i%4 != 3 || cmd.Process.Signal(syscall.SIGTERM) != nil {
			_ = cmd.Process.Kill()
		}
		var complaint string
		for lines.Scan() {
			complaint += lines.Text() + "\n"
		}
		if _ = cmd.Wait(); !ready || strings.Contains(complaint, "FAIL") {
			t.Fatalf("the process failed:\n%s", complaint)
		}
	}
}

// Check is for when the runs numbered below runs have ended.
func (t *Trial) Check(kills, runs int) {
	ledger := t.lines("ledger")
	slices.Sort(ledger)
	for i := 1; i < len(ledger); i++ {
		if ledger[i] == ledger[i-1] {
			t.t.Errorf("%s was written twice", ledger[i])
		}
	}
	if len(ledger) != runs*writesPerRun {
		t.t.Errorf("%d runs made %d writes, want %d each", runs, len(ledger), writesPerRun)
	}
	distinct := func(file string) int { return len(slices.Compact(slices.Sorted(slices.Values(t.lines(file))))) }
	written, unwritten := distinct("written"), distinct("unwritten")
	if kills >= 50 && written+unwritten == 0 {
		t.t.Error("no kill fell within a call")
	}
	t.t.Logf("%d kills, %d runs, %d writes; of the unknown outcomes, %d had written and %d had not", kills, runs, len(ledger), written, unwritten)
}
