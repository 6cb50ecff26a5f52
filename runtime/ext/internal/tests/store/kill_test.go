package storetest

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

var kills = flag.Int("kills", 10, "how often each trial kills its process")

// A trial is a process that begins and approves one piece of work after another, and is killed at random moments.
type trial struct {
	Driver, DSN string
	// Ledger is the file to which each call adds a line, as its effect.
	Ledger string
	Agent  bool
	// First numbers the process's first piece of work.
	First int
}

// calls returns those of the nth piece of work: one batch, or an agent's four turns before its answer.
func (tr trial) calls(n int) []runtime.Call {
	if tr.Agent {
		return []runtime.Call{call("note", n*10), call("refund", n*10+1), call("cancel", n*10+2), call("note", n*10+3)}
	}
	return []runtime.Call{call("refund", n*10), call("cancel", n*10+1)}
}

func (tr trial) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	time.Sleep(time.Millisecond)
	return (&plan{calls: tr.calls(must(strconv.Atoi(prompt.Messages[0].Text)))}).Generate(context.Background(), prompt)
}

func (tr trial) write(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
	time.Sleep(time.Millisecond)
	ledger := must(os.OpenFile(tr.Ledger, os.O_WRONLY|os.O_APPEND, 0))
	defer ledger.Close()
	must(fmt.Fprintln(ledger, runtime.ContextOf(ctx).Tool.Name, string(args), runtime.IdempotencyKey(ctx)))
	time.Sleep(time.Millisecond)
	return runtime.TextResult("done"), nil
}

// effects returns the keys under which each call has taken effect.
func (tr trial) effects() map[string][]string {
	effects := map[string][]string{}
	for line := range strings.Lines(string(must(os.ReadFile(tr.Ledger)))) {
		words := strings.Fields(line)
		effects[words[0]+" "+words[1]] = append(effects[words[0]+" "+words[1]], words[2])
	}
	return effects
}

// open returns the store, with the trial's toolset or agent, and a function that begins its nth piece of work.
func (tr trial) open(t *testing.T) (st *store.Store, begin func(n int)) {
	st = openStore(t, tr.Driver, tr.DSN)
	var tools []*runtime.Tool
	for _, tool := range new(shop).tools() {
		tools = append(tools, runtime.NewTool(*tool, nil, tr.write))
	}
	set := must(runtime.NewToolset(tools, st.Keep("shop")))
	clerk := must(agent.New(agent.Config{Name: "clerk", Model: tr, Tools: tools, Store: st}))
	return st, func(n int) {
		if tr.Agent {
			must(clerk.Run(runtime.WithSession(as(t, "ann"), runtime.Session{ID: strconv.Itoa(n)}), strconv.Itoa(n)))
		} else {
			must(set.Run(as(t, "ann"), tr.calls(n)))
		}
	}
}

// finish approves all that waits. Asked about a call in doubt, it looks in the ledger, as a person would.
func (tr trial) finish(t *testing.T, st *store.Store) {
	for len(must(st.Unfinished(t.Context(), store.Query{AllScopes: true}))) > 0 {
		is(t, st.Recover(t.Context()), nil)
		for _, r := range pending(t, st) {
			d := approve(r.ID, "bob")
			if r.IsInquiry() {
				if d = runtime.RunAgain(r.ID); tr.effects()[r.Tool+" "+string(r.Args)] != nil {
					d = runtime.UseResult(r.ID, []byte(`"done"`))
				}
			}
			must(st.Decide(t.Context(), d))
		}
	}
}

// TestVictimProcess is the body of the processes that a trial kills.
func TestVictimProcess(t *testing.T) {
	var tr trial
	if json.Unmarshal([]byte(os.Getenv("STORE_TEST_VICTIM")), &tr) != nil {
		t.Skip("only for a process of its own")
	}
	st, begin := tr.open(t)
	fmt.Println("ready")
	for n := tr.First; n < tr.First+1000; n++ {
		tr.finish(t, st)
		begin(n)
	}
}

func (tr trial) kill(t *testing.T, after time.Duration) {
	victim := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^TestVictimProcess$")
	victim.Env, victim.Stderr = append(os.Environ(), "STORE_TEST_VICTIM="+string(must(json.Marshal(tr)))), os.Stderr
	output := bufio.NewReader(must(victim.StdoutPipe()))
	is(t, victim.Start(), nil)
	ready, _ := output.ReadString('\n')
	time.Sleep(after)
	_ = victim.Process.Kill()
	rest, _ := output.ReadString(0)
	if _ = victim.Wait(); victim.ProcessState.ExitCode() != -1 {
		t.Fatalf("the process ended by itself:\n%s%s", ready, rest)
	}
}

func readLog(t *testing.T, st *store.Store) (all []store.Entry) {
	for q, more := (store.Query{AllScopes: true, Limit: 1000}), true; more; more = q.After != "" {
		entries, next, err := st.Log(t.Context(), q)
		all, q.After = append(all, must(entries, err)...), next
	}
	return all
}

// checkRecorded is for the moment after a kill, when nothing has been mended yet.
func (tr trial) checkRecorded(t *testing.T, st *store.Store, checked map[string]int) {
	starts := map[string]int{}
	for _, e := range readLog(t, st) {
		if e.Event == store.EventStart {
			starts[e.Tool+" "+string(e.Args)]++
		}
	}
	for effect, keys := range tr.effects() {
		if starts[effect] < len(keys) {
			t.Errorf("%s took effect %d times, and the log has %d starts", effect, len(keys), starts[effect])
		}
		if checked[effect]++; !tr.Agent || checked[effect] > 1 {
			continue
		}
		order := must(strconv.Atoi(strings.TrimFunc(effect, func(r rune) bool { return r < '0' || r > '9' })))
		messages := must(st.History().Messages(as(t, "ann"), strconv.Itoa(order/10)))
		if !slices.ContainsFunc(messages, func(m runtime.Message) bool { return len(m.Calls) > 0 && m.Calls[0].ID == call("", order).ID }) {
			t.Errorf("%s took effect, and no history shows it", effect)
		}
	}
}

func (tr trial) checkEnd(t *testing.T, st *store.Store) {
	approvals, inquiries, work := map[string]int{}, 0, map[string]bool{}
	for _, e := range readLog(t, st) {
		if work[e.Work] = true; e.Event == store.EventRequest && strings.Contains(e.Call, ":unknown") {
			inquiries++
		} else if e.Event == store.EventRequest {
			approvals[e.Tool+" "+string(e.Args)]++
		}
	}
	effects := tr.effects()
	for effect, keys := range effects {
		if strings.HasPrefix(effect, "cancel") { // which is idempotent, by its key
			keys = slices.Compact(keys)
		}
		if len(keys) != 1 || approvals[effect] != 1 && !strings.HasPrefix(effect, "note") {
			t.Errorf("%s took effect %d times, after %d requests for approval", effect, len(keys), approvals[effect])
		}
	}
	equal(t, len(effects), len(work)*len(tr.calls(0)))
	for id := range work {
		want := "done\ndone"
		if tr.Agent {
			want = "All done."
		}
		equal(t, must(st.Work(t.Context(), id)).Output, want)
	}
	t.Logf("%d kills: %d pieces of work, %d writes, %d calls in doubt", *kills, len(work), len(effects), inquiries)
}

func runTrials(t *testing.T, driver string, empty func(testing.TB) string) {
	for name, isAgent := range map[string]bool{"batch": false, "agent": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := trial{Driver: driver, DSN: empty(t), Ledger: filepath.Join(t.TempDir(), "ledger"), Agent: isAgent}
			is(t, os.WriteFile(tr.Ledger, nil, 0o600), nil)
			st, begin := tr.open(t)
			began := time.Now()
			begin(0)
			tr.finish(t, st)
			span := time.Since(began) // so that kills fall all over the work, on any machine

			moments, checked := rand.New(rand.NewPCG(18, 1)), map[string]int{}
			for range *kills {
				tr.First += 1000
				tr.kill(t, time.Duration(moments.Float64()*2*float64(span)))
				tr.checkRecorded(t, st, checked)
			}
			tr.finish(t, st)
			tr.checkEnd(t, st)
		})
	}
}

func TestKills(t *testing.T) {
	runTrials(t, "sqlite", func(t testing.TB) string { return filepath.Join(t.TempDir(), "app.db") })
}
