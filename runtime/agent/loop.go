package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A loop takes one run as far as it can go.
type loop struct {
	*Agent
	request
	run    *Run
	answer *answerTool // nil unless the output is typed
	events
	window window

	tools   []*runtime.Tool
	known   map[string]*runtime.Tool // all that were ever in tools, and the answer's
	listed  int                      // how many messages there were when tools was listed
	catalog *catalog                 // nil unless it defers tools

	resumed *runtime.Batch // whose caller the later calls are bound to

	place *journal.Place // where it is recorded; nil with no store
	job   *store.Job     // nil unless the run is stored work of its own
	saved int            // how many of its own messages the store has in their final form
	step  *step          // nil unless a Stepper takes the run
}

func (a *Agent) newLoop(ctx context.Context, job *store.Job, run *Run, answer *answerTool) *loop {
	l := &loop{Agent: a, request: newRequest(ctx, run.session), run: run, answer: answer, known: map[string]*runtime.Tool{}}
	if l.place, l.job = journal.Recording(ctx), job; job != nil {
		run.work = job.ID()
	}
	l.subscribe()
	l.frame.loop = l
	l.frame.secrets.add(run.secrets)
	l.joinStep()
	return l
}

func (l *loop) converse() error {
	for {
		if err := l.config.Limits.reached(l.run); err != nil {
			return err
		}
		if err := l.step.beforeTurn(); err != nil {
			return err
		}
		reply, err := l.ask()
		if err != nil {
			return err
		}
		if done, err := l.act(reply); done || err != nil {
			return err
		}
	}
}

// ask has the model take a turn.
func (l *loop) ask() (Reply, error) {
	if err := l.ctx.Err(); err != nil {
		return Reply{}, err
	}
	if l.listed != len(l.run.Messages) {
		l.relistTools()
	}
	l.run.turns++
	prompt := Prompt{Instructions: l.config.Instructions}
	streamed := false
	if l.listen != nil {
		whole := l.frame.secrets.masker() != nil // a secret could be split between two pieces
		prompt.OnText = func(delta string) {
			if delta != "" && !whole {
				streamed = true
				l.emit(Event{Type: EventText, Text: delta})
			}
		}
	}
	reply, err := recorded(l, "reply", func() (Reply, error) {
		if err := l.checkpoint(); err != nil {
			return Reply{}, err
		}
		return l.generate(prompt)
	})
	if err != nil {
		return Reply{}, fmt.Errorf("the model failed: %w", err)
	}
	l.noteCalls(reply.Message)
	l.spend(reply.Usage, l.config.Prices.of(reply))
	if !streamed && reply.Message.Text != "" {
		l.emit(Event{Type: EventText, Text: reply.Message.Text})
	}
	l.emit(Event{Type: EventUsage, Usage: &reply.Usage})
	return reply, nil
}

// act records a reply and runs its calls. It reports whether the run has ended or paused.
func (l *loop) act(reply Reply) (done bool, err error) {
	message := reply.Message
	message.Role = runtime.RoleAssistant
	if reply.Malformed {
		l.correct(unreadReply)
		return false, nil
	}
	if reply.Truncated {
		return l.truncated(message)
	}
	l.run.Messages = append(l.run.Messages, message)
	if len(message.Calls) == 0 {
		return l.answered(message.Text), nil
	}
	for _, call := range message.Calls {
		l.emit(Event{Type: EventCall, Call: &call})
	}
	if err := l.checkpoint(); err != nil {
		return true, err
	}
	return l.runCalls(message.Calls)
}

// runCalls is for the calls of the run's last message. It reports whether the run has ended or paused.
func (l *loop) runCalls(calls []runtime.Call) (done bool, err error) {
	ctx, calls := l.watch(l.callContext()), l.withoutReads(l.withoutSearches(l.answer.others(calls)))
	if l.resumed == nil {
		batch, err := l.set.Run(ctx, calls)
		return l.settle(batch), err
	}
	batch, err := l.set.Run(l.resumed.ForRequester(ctx), calls)
	return l.settle(batch), cmp.Or(err, otherCaller(batch))
}

// ErrOtherCaller says that a resumed run has ended, as a call needed an injected value and was offered another than the run's caller had.
var ErrOtherCaller = runtime.Fatal(errors.New("the run was resumed for another caller"))

// otherCaller keeps only the text of the call's error, as [runtime.ErrBatchForeign] would promise that nothing has run.
func otherCaller(batch *runtime.Batch) error {
	for _, outcome := range batch.Outcomes() {
		if errors.Is(outcome.Err, runtime.ErrBatchForeign) {
			return fmt.Errorf("%w: %s", ErrOtherCaller, outcome.Text)
		}
	}
	return nil
}

// truncated keeps only the text of a reply that was cut off. Providers refuse their own half-written calls.
func (l *loop) truncated(message runtime.Message) (done bool, err error) {
	if message.Text != "" {
		l.run.Messages = append(l.run.Messages, runtime.Message{Role: runtime.RoleAssistant, Text: message.Text, View: message.View})
	}
	if len(message.Calls) == 0 {
		l.run.Output = message.Text
		return true, ErrTruncated
	}
	l.correct(cutOffReply)
	return false, nil
}

// answered ends the run with text, unless that should have been a typed answer.
func (l *loop) answered(text string) bool {
	if l.answer != nil && l.answer.check([]byte(text)) != nil {
		l.correct(untypedReply)
		return false
	}
	l.run.Output = text
	return true
}

// The corrections, which a conversation has in the user's role.
const (
	unreadReply  = "Your reply could not be read, so none of its calls ran. Call only the tools that you were given, with valid arguments, or answer in text."
	cutOffReply  = "Your reply was cut off by the token limit, so none of its calls ran. Make fewer or shorter calls."
	untypedReply = "Give your answer by calling the tool " + answerName + "."
)

// correct tells the model of a mistake that no call's outcome can.
func (l *loop) correct(text string) {
	l.run.Messages = append(l.run.Messages, runtime.Message{Role: runtime.RoleUser, Text: text})
	l.run.retries++
	l.run.lastMistake = text
}

// settle takes in the calls that have ended. It reports whether the run has ended or paused.
func (l *loop) settle(batch *runtime.Batch) (done bool) {
	if l.halted() != nil { // its outcomes are not the last word
		return true
	}
	l.collect()
	outcomes := batch.Outcomes()
	l.announce(outcomes)
	if batch.Paused() {
		l.run.batch = batch
		return true
	}
	l.run.batch = nil
	if l.catalog == nil && slices.ContainsFunc(outcomes, isUnknown) { // the run may have been resumed
		l.fill(Prompt{}, l.look())
	}
	for i := range outcomes {
		outcomes[i] = l.pointToSearch(outcomes[i])
	}
	outcomes = l.withSearches(l.run.Messages[len(l.run.Messages)-1].Calls, outcomes)
	outcomes = l.withReads(l.run.Messages[len(l.run.Messages)-1].Calls, outcomes)
	outcomes = l.answer.merge(l.ctx, l.run.Messages[len(l.run.Messages)-1].Calls, outcomes, l.emitOutcome)
	l.run.Messages = append(l.run.Messages, runtime.Message{Role: runtime.RoleTool, Outcomes: outcomes})

	if i := slices.IndexFunc(outcomes, func(o runtime.Outcome) bool { return o.Stop }); i >= 0 {
		l.run.Output, l.run.forModel = outcomes[i].Result.Text(), new(l.mask().withoutSecretFields(outcomes[i]))
		if l.answer != nil {
			l.run.Output = string(outcomes[i].Result.JSON)
		}
		return true
	}
	if i := slices.IndexFunc(outcomes, isMistake); i >= 0 {
		l.run.retries++
		l.run.lastMistake = l.mask().Text(outcomes[i].Text)
	} else {
		l.run.retries = 0
	}
	return false
}

func isPending(o runtime.Outcome) bool { return runtime.KindOf(o.Err) == runtime.Pending }

func isMistake(o runtime.Outcome) bool {
	kind := runtime.KindOf(o.Err)
	return kind == runtime.BadArguments || kind == runtime.UnknownTool || runtime.MarkOf(o.Err) == runtime.MarkHint
}

// conclude masks and saves a run that has ended, even with an error: its calls have happened.
// A paused run keeps its secrets, as its calls and the model's next turn need them.
func (l *loop) conclude(err error) (*Run, error) {
	l.noteCalls(l.run.Messages[l.run.loaded:]...)
	mask := l.mask()
	if halted := l.halted(); halted != nil {
		return nil, halted
	}
	if l.run.Paused() {
		l.run.secrets = l.frame.secrets.list()
	} else {
		l.maskKept(mask)
		mask.run(l.run)
	}
	if unsaved := l.saveHistory(); unsaved != nil {
		err = errors.Join(err, unsaved)
	}
	if l.run.Paused() {
		l.announcePause()
	}
	return l.run, mask.error(err)
}
