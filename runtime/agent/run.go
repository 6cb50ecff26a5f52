package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A Run is how far a conversation has come. Store a paused one with encoding/json.
// Once it has ended, its secret arguments are masked wherever they occur in it.
type Run struct {
	// Output is the model's answer, or the result of a tool that has the stop policy.
	Output string
	// Shown holds the results of tools with the show_result policy, which are for the user.
	Shown []runtime.Result
	// Messages is the whole conversation, earlier messages included. Their calls and outcomes may be
	// shared with the history, so copy one before you change it.
	Messages []runtime.Message
	Usage    runtime.Usage
	Cost     float64

	agent       string
	session     string
	kept        bool // the session is the host's, so History has it
	typed       bool
	earlier     int // how many of Messages came before this run
	loaded      int // how many of those came from the history, and so are masked; zero once the run has been stored
	turns       int
	retries     int
	lastMistake string
	work        string
	batch       *runtime.Batch // set while it is paused
	secrets     []string       // to mask when it ends; set while it is paused

	answer   string          // Output before it was masked, until a Typed agent has decoded it
	forModel *runtime.Result // what another agent may read of the result that stopped the run
}

// Paused reports whether the run waits for decisions.
func (r *Run) Paused() bool { return r.batch != nil }

// Work returns the id under which the agent's store keeps the run and its requests, or "" if it has none.
func (r *Run) Work() string {
	if r.batch != nil {
		return r.batch.Work()
	}
	return r.work
}

// Requests returns what a paused run waits for.
func (r *Run) Requests() []runtime.Request {
	if r.batch == nil {
		return nil
	}
	return r.batch.Requests()
}

// Run has the model answer prompt, calling tools as it goes, until it is done or a call pauses.
// The conversation begins with the session's history, and then earlier, unless that repeats it. With an empty
// prompt, the model goes on from there, as it may after a failure or a limit.
//
// Once the model has been asked, the Run is returned even with an error, unless that is [store.ErrInterrupted].
//
// The run ends when the model answers in text, or when a tool with the stop policy succeeds. An invented tool, bad
// arguments, or a tool's error, panic or timeout does not end it: the model reads what went wrong. If a reply with
// calls is cut off or malformed, none of its calls runs, and the model is told why.
//
// The run fails with:
//
//   - the error of one of its [Limits];
//   - [ErrTruncated], if the answer is cut off;
//   - the model's error, the context's, or a tool's error that is marked [runtime.Fatal];
//   - [runtime.ErrNoOwner], if its memory, its history or a tool needs an owner and the context names none;
//   - the error of a source of tools that cannot be opened at the start.
//
// If a source fails later in the run, the model loses those tools, and log/slog gets a warning.
func (a *Agent) Run(ctx context.Context, prompt string, earlier ...runtime.Message) (*Run, error) {
	return a.start(ctx, nil, prompt, earlier)
}

// Resume continues a paused run, and returns a new one. It refuses what [runtime.Toolset.Resume] does, with the
// same errors. It then returns no Run, nothing has run and paused is not used up.
//
// A run resumes once, in an agent of the same name and in the same scope. One that paused with no scope may also
// resume in [runtime.Local], and then has that scope's memory and history. To resume in another process, the agent
// needs a Store, or [runtime.Claims] among its Options. An agent that is called as a tool needs neither.
//
// No call runs with another injected value than the run's caller had. Resume refuses such a call if it is approved,
// and the run stays paused. If the call is an inner agent's, Resume returns a new paused run whose request has a
// Problem. A later call that needs the value ends the run with [ErrOtherCaller].
func (a *Agent) Resume(ctx context.Context, paused *Run, decisions ...runtime.Decision) (*Run, error) {
	return a.resume(ctx, nil, paused, decisions)
}

func (a *Agent) start(ctx context.Context, answer *answerTool, prompt string, earlier []runtime.Message) (*Run, error) {
	first := newOpening(ctx, prompt, earlier)
	if a.needsJob(ctx) {
		return a.startJob(ctx, answer, first)
	}
	return a.begin(ctx, nil, answer, first)
}

func newOpening(ctx context.Context, prompt string, earlier []runtime.Message) opening {
	session := runtime.ContextOf(ctx).Session().ID
	return opening{Session: cmp.Or(session, rand.Text()), Kept: session != "", Prompt: prompt, Earlier: earlier}
}

func (a *Agent) begin(ctx context.Context, job *store.Job, answer *answerTool, first opening) (*Run, error) {
	run := &Run{agent: a.config.Name, session: first.Session, kept: first.Kept, typed: answer != nil}
	l := a.newLoop(ctx, job, run, answer)
	if err := l.checkOwner(); err != nil {
		return nil, err
	}
	history, err := l.loadHistory()
	if err != nil {
		return nil, l.mask().error(err)
	}
	if beginsWith(first.Earlier, history) {
		history = nil
	}
	run.Messages, run.loaded = append(history, first.Earlier...), len(history)
	if run.earlier = len(run.Messages); first.Prompt != "" {
		run.Messages = append(run.Messages, runtime.Message{Role: runtime.RoleUser, Text: first.Prompt})
	} else if run.earlier == 0 || run.Messages[run.earlier-1].Role == runtime.RoleAssistant {
		return nil, errors.New("the prompt is empty, and the model has nothing else to answer")
	}
	// A source that cannot be opened at all is the host's to mend, not something to work around.
	if err := l.listTools(); err != nil {
		return nil, err
	}
	l.noteCalls(run.Messages[min(l.look().from, run.loaded):]...) // the model can repeat no secret of a history that it does not read
	return l.conclude(l.converse())
}

func (a *Agent) resume(ctx context.Context, answer *answerTool, paused *Run, decisions []runtime.Decision) (*Run, error) {
	if paused == nil || !paused.Paused() {
		return nil, errors.New("the run is not paused")
	}
	if paused.agent != a.config.Name {
		return nil, fmt.Errorf("%w: the agent %s paused it", runtime.ErrBatchForeign, paused.agent)
	}
	if paused.typed != (answer != nil) {
		return nil, fmt.Errorf("%w: a run of a Typed agent is resumed by a Typed one, and no other is", runtime.ErrBatchForeign)
	}
	if a.needsJob(ctx) {
		return a.resumeJob(ctx, answer, paused, decisions)
	}
	return a.goOn(ctx, nil, answer, paused, decisions)
}

func (a *Agent) goOn(ctx context.Context, job *store.Job, answer *answerTool, paused *Run, decisions []runtime.Decision) (*Run, error) {
	run := *paused
	run.Messages, run.Shown = slices.Clone(run.Messages), slices.Clone(run.Shown)
	l := a.newLoop(ctx, job, &run, answer)
	if err := l.checkOwner(); err != nil {
		return nil, err
	}
	if l.listen != nil { // the calls' events need their tools to be masked
		l.recallTools()
	}
	batch, err := l.resumeBatch(decisions)
	if batch == nil {
		return nil, err
	}
	l.resumed = paused.batch
	l.recallTools()
	l.noteCalls(run.Messages...)
	if done := l.settle(batch); done || err != nil {
		return l.conclude(err)
	}
	return l.conclude(l.converse())
}
