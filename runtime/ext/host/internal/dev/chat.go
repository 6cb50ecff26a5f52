package dev

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/playground"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A conversation is what the page shows of one. The store has its messages under the session, and the desk's lock guards the rest.
type conversation struct {
	session string
	turns   []*turn
}

// A turn is a prompt, and what has come of it.
type turn struct {
	ID     string      `json:"id"`
	Prompt string      `json:"prompt"`
	Items  []item      `json:"items"`
	Tokens int         `json:"tokens"`
	State  store.State `json:"state"`
	Work   string      `json:"work,omitempty"` // set once the run has returned
	Error  string      `json:"error,omitempty"`

	agent  string
	cancel context.CancelFunc
}

// An item is a stretch of the model's words, or else a call.
type item struct {
	Agent string `json:"agent"`
	Text  string `json:"text"` // of a call: its progress, and then what the model reads
	Tool  string `json:"tool,omitempty"`
	Args  string `json:"args,omitempty"`
	State string `json:"state,omitempty"` // as the screen Calls has it, or "made" before the call starts

	step int
	call string
}

func (t *turn) isOpen() bool { return t.State == store.Running || t.State == store.Paused }

func (t *turn) add(e agent.Event) {
	last := len(t.Items) - 1
	switch e.Type {
	case agent.EventUsage:
		t.Tokens += e.Usage.InputTokens + e.Usage.OutputTokens
	case agent.EventText:
		if e.Agent != t.agent { // the words of an agent inside a call are that call's result
			return
		}
		if last < 0 || t.Items[last].Tool != "" || t.Items[last].step != e.Step {
			t.Items = append(t.Items, item{Agent: e.Agent, step: e.Step})
		}
		t.Items[len(t.Items)-1].Text += e.Text
	case agent.EventCall:
		t.Items = append(t.Items, item{Agent: e.Agent, Tool: e.Call.Name, Args: string(e.Call.Args), State: "made", step: e.Step, call: e.Call.ID})
	case agent.EventStart:
		t.advance(e.Agent, e.Call, "running", "")
	case agent.EventProgress:
		t.advance(e.Agent, e.Call, "running", e.Progress.Message)
	case agent.EventOutcome:
		t.advance(e.Agent, &e.Outcome.Call, cmp.Or(string(runtime.KindOf(e.Outcome.Err)), "ok"), e.Outcome.Text)
	default: // the store tells of a pause
	}
}

func (t *turn) advance(agentName string, call *runtime.Call, state, text string) {
	for i, it := range slices.Backward(t.Items) {
		if it.Agent == agentName && it.call == call.ID && it.Tool == call.Name {
			t.Items[i].State, t.Items[i].Text = state, text
			return
		}
	}
}

// turnClaim is stored with a run's requester, and names the turn that shows the run when a decision goes on with it.
const turnClaim = "toolrun_turn"

// listen returns a context whose agents report to the turn that its caller claims.
func (d *desk) listen(ctx context.Context) context.Context {
	id, _ := runtime.CallerOf(ctx).Claims[turnClaim].(string)
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, c := range d.conversations {
		if t := c.last(); t != nil && t.ID == id {
			return agent.WithAllEvents(ctx, func(e agent.Event) { d.changeChat(func() { t.add(e) }) })
		}
	}
	return ctx
}

// last returns nil if there is no turn, or no conversation.
func (c *conversation) last() *turn {
	if c == nil || len(c.turns) == 0 {
		return nil
	}
	return c.turns[len(c.turns)-1]
}

func (d *desk) changeChat(edit func()) {
	d.mu.Lock()
	edit()
	d.mu.Unlock()
	d.server.Notify("chat")
}

type (
	message  struct{ Agent, Prompt string }
	chatView struct {
		Agents []string `json:"agents"`
		Agent  string   `json:"agent"`
		Turns  []turn   `json:"turns"`
	}
)

func (d *desk) chatAPI(server *playground.Server) http.Handler {
	d.server = server
	mux := http.NewServeMux()
	mux.Handle("GET /conversation", route(d, d.viewChat))
	mux.Handle("POST /send", route(d, d.send))
	mux.Handle("POST /stop", route(d, d.stop))
	mux.Handle("POST /clear", route(d, func(v *version, r *http.Request, m message) (none, error) {
		_, err := d.stop(v, r, m)
		if err == nil {
			d.changeChat(func() { delete(d.conversations, m.Agent) })
		}
		return none{}, err
	}))
	return mux
}

func (d *desk) viewChat(v *version, r *http.Request, _ none) (chatView, error) {
	view := chatView{Agents: append([]string{}, v.AgentNames()...), Agent: r.FormValue("agent"), Turns: []turn{}}
	if v.agents[view.Agent] == nil && len(view.Agents) > 0 {
		view.Agent = view.Agents[0]
	}
	if err := d.catchUp(r.Context(), v, view.Agent); err != nil {
		return view, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if c := d.conversations[view.Agent]; c != nil {
		for _, t := range c.turns {
			shown := *t
			shown.Items = append([]item{}, t.Items...)
			view.Turns = append(view.Turns, shown)
		}
	}
	return view, nil
}

// openTurn returns the turn of an agent that has not ended, if there is one, and its work if that has paused before.
func (d *desk) openTurn(agentName string) (_ *turn, work string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if t := d.conversations[agentName].last(); t != nil && t.isOpen() {
		return t, t.Work
	}
	return nil, ""
}

// catchUp asks the store about a turn that has paused, as any process may have decided since.
func (d *desk) catchUp(ctx context.Context, v *version, agentName string) error {
	t, id := d.openTurn(agentName)
	if id == "" {
		return nil
	}
	work, err := v.store.Work(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		work = &store.Work{State: store.Failed, Error: "the file's store no longer has this run"}
	} else if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if t.isOpen() {
		t.settle(work.State, work.Output, work.Error)
	}
	return nil
}

// settle adds the output only if it has not come as events: that of a tool with the stop policy, or of another process.
func (t *turn) settle(state store.State, output, failure string) {
	t.State, t.Error = state, failure
	if last := len(t.Items) - 1; state == store.Done && output != "" && (last < 0 || t.Items[last].Tool != "") {
		t.Items = append(t.Items, item{Agent: t.agent, Text: output})
	}
}

func (d *desk) send(v *version, _ *http.Request, m message) (none, error) {
	a := v.agents[m.Agent]
	if a == nil {
		return none{}, fmt.Errorf("the file has no agent %q", m.Agent)
	} else if strings.TrimSpace(m.Prompt) == "" {
		return none{}, errors.New("the message is empty")
	}
	ctx, cancel := context.WithCancel(v.Claim(d.life))
	t := &turn{ID: rand.Text(), Prompt: m.Prompt, State: store.Running, agent: m.Agent, cancel: cancel}
	var session string
	d.changeChat(func() {
		c := cmp.Or(d.conversations[m.Agent], &conversation{session: newID()})
		if last := c.last(); last == nil || !last.isOpen() {
			d.conversations[m.Agent], c.turns, session = c, append(c.turns, t), c.session
		}
	})
	if session == "" {
		cancel()
		return none{}, errors.New("the agent has not answered the last message; wait, or stop it")
	}
	who := runtime.CallerOf(ctx)
	who.Claims[turnClaim] = t.ID
	ctx = d.listen(runtime.WithSession(runtime.WithCaller(ctx, who), runtime.Session{ID: session}))
	d.background(v, func() {
		defer cancel()
		run, err := a.Run(ctx, m.Prompt)
		d.changeChat(func() {
			switch {
			case err != nil && ctx.Err() != nil:
				t.settle(store.Failed, "", "it was cancelled")
			case err != nil:
				t.settle(store.Failed, "", v.explain(err))
			case run.Paused():
				t.State, t.Work = store.Paused, run.Work()
			default:
				t.settle(store.Done, run.Output, "")
			}
		})
	})
	return none{}, nil
}

func (d *desk) stop(v *version, r *http.Request, m message) (_ none, err error) {
	t, work := d.openTurn(m.Agent)
	if t != nil {
		t.cancel()
	}
	if work != "" {
		_, err = v.store.Cancel(r.Context(), work)
	}
	return none{}, err
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }
