package agent

import (
	"context"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
)

// An EventType says what has happened, and which fields of the [Event] are set.
type EventType string

// The types of event. A listener should skip those that it does not know.
const (
	EventText     EventType = "text"     // Text
	EventUsage    EventType = "usage"    // Usage
	EventCall     EventType = "call"     // Call, which the model has just made
	EventStart    EventType = "start"    // Call, whose function is about to run
	EventProgress EventType = "progress" // Call and Progress
	EventOutcome  EventType = "outcome"  // Outcome
	EventPause    EventType = "pause"    // Requests, and Work if the run is stored
)

// An Event is one thing that happened in a run. Its JSON is made to be streamed: see [Event.MarshalJSON].
// Secret arguments are masked in all of it, from the turn that passes them on.
type Event struct {
	Type EventType
	// Agent tells the events of an agent that was called as a tool from its caller's.
	Agent string
	// Parent is the id of the call that started such an agent, after those of any calls above it, with slashes between.
	Parent string
	// Step counts the model's turns, from 1.
	Step int

	// Text is the next piece of what the model writes. Once the run has met a secret, it is a whole turn's.
	Text string
	// Usage is what a turn took. It comes after the turn's text and before its calls.
	Usage *runtime.Usage

	Call     *runtime.Call
	Progress *runtime.Progress
	// Outcome comes when its call ends, whether or not the turn's other calls have.
	Outcome *runtime.Outcome

	// Requests and Work are as the paused [Run] gives them. Only the outermost agent reports a pause.
	Requests []runtime.Request
	Work     string
}

type eventsKey struct{}

type subscription struct {
	listen func(Event)
	all    bool
}

// WithEvents returns a context whose runs stream from their model and report the conversation to listen:
// each event has exactly one of Text, Usage, Call and Outcome set. [WithAllEvents] has the rest.
//
// A run's events come in order and one at a time, with those of the agents that it calls, though not all on one goroutine.
func WithEvents(ctx context.Context, listen func(Event)) context.Context {
	return context.WithValue(ctx, eventsKey{}, &subscription{listen, false})
}

// WithAllEvents is [WithEvents] with the start and progress of each call, and with pauses.
//
// A call that is refused, cached or external has no start event. A pause is reported once the agent's store has it.
//
// A run that continues after a crash repeats the events since its last pause, except the start and progress of
// calls that had ended.
func WithAllEvents(ctx context.Context, listen func(Event)) context.Context {
	return context.WithValue(ctx, eventsKey{}, &subscription{listen, true})
}

// events are one loop's way to its listener.
type events struct {
	subscription
	parent   string
	emitting *sync.Mutex // its caller's, if that has the same listener
	reported sync.Map    // the indexes in the current batch of the outcomes that were reported as they came
}

// subscribe finds the loop's listener, if it has one.
func (l *loop) subscribe() {
	s, _ := l.ctx.Value(eventsKey{}).(*subscription)
	if l.caller != nil {
		l.parent = runtime.ContextOf(l.ctx).CallID
		if above := l.caller.loop.parent; above != "" {
			l.parent = above + "/" + l.parent
		}
	}
	if s == nil {
		return
	}
	l.subscription, l.emitting = *s, new(sync.Mutex)
	if l.caller != nil && l.caller.loop.ctx.Value(eventsKey{}) == s {
		l.emitting = l.caller.loop.emitting
	}
}

func (l *loop) emit(event Event) {
	if l.listen == nil {
		return
	}
	event.Agent, event.Parent, event.Step = l.config.Name, l.parent, l.run.turns
	l.emitting.Lock()
	defer l.emitting.Unlock()
	l.listen(l.mask().event(event))
}

func (l *loop) emitStart(call runtime.Call) {
	if l.all {
		l.emit(Event{Type: EventStart, Call: &call})
	}
}

func (l *loop) emitOutcome(o runtime.Outcome) {
	l.emit(Event{Type: EventOutcome, Outcome: new(l.pointToSearch(o))})
}

// watch returns the context of a batch whose calls are reported as they go.
func (l *loop) watch(ctx context.Context) context.Context {
	if l.listen == nil {
		return ctx
	}
	l.reported.Clear()
	w := runtime.Watcher{Ended: func(i int, outcome runtime.Outcome) {
		if l.place == nil || l.place.Halted() == nil { // or it is not the last word
			l.reported.Store(i, true)
			l.emitOutcome(outcome)
		}
	}}
	if l.all {
		w.Started = func(_ int, call runtime.Call) { l.emitStart(call) }
		w.Progressed = func(_ int, call runtime.Call, progress runtime.Progress) {
			l.emit(Event{Type: EventProgress, Call: &call, Progress: &progress})
		}
	}
	return runtime.WithWatcher(ctx, w)
}

// announce takes in the outcomes that had not ended when the run last paused, and reports those that watch has not.
func (l *loop) announce(outcomes []runtime.Outcome) {
	var before []runtime.Outcome
	if l.run.batch != nil {
		before = l.run.batch.Outcomes()
	}
	for i, outcome := range outcomes {
		if isPending(outcome) || before != nil && !isPending(before[i]) {
			continue
		}
		if outcome.ShowResult {
			l.show(outcome.Result)
		}
		if l.listen == nil {
			continue
		}
		if _, reported := l.reported.Load(i); !reported && !l.step.hasMade(i) {
			l.emitOutcome(outcome)
		}
	}
}

// announcePause waits for the store, if the run has one, so that whoever hears of the requests can decide them at once.
func (l *loop) announcePause() {
	if !l.all || l.caller != nil {
		return
	}
	emit := func() { l.emit(Event{Type: EventPause, Requests: l.run.Requests(), Work: l.run.Work()}) }
	if l.job != nil {
		l.job.OnRest(emit)
	} else {
		emit()
	}
}
