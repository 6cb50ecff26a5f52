package agent

import (
	"context"
	"log/slog"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
)

// This file lists a run's tools. Filters and sources see the session as it is at the step that the tools are for.

// listTools keeps the other tools if a source fails.
func (l *loop) listTools() (err error) {
	step, messages := l.run.turns+1, l.run.Messages
	if len(messages) > 0 && len(messages[len(messages)-1].Calls) > 0 && l.run.turns > 0 { // that step's calls have not ended
		step--
	}
	ctx := l.ctx
	if len(l.config.Options) > 0 { // or there is no filter or source to read it
		ctx = l.sessionAt(step, messages)
	}
	l.tools, err = l.set.Tools(ctx)
	l.listed = len(messages)
	for _, tool := range l.answer.offer(l.tools) {
		l.known[tool.Name] = tool
	}
	return err
}

// relistTools is for the middle of a run, where a source that fails costs the model only that source's tools.
func (l *loop) relistTools() {
	if err := l.listTools(); err != nil && l.ctx.Err() == nil {
		slog.WarnContext(l.ctx, "an agent goes on without some of its tools", "agent", l.config.Name, "error", l.mask().error(err).Error())
	}
}

// recallTools is for a run that goes on in a new loop. A filter may hide by now a tool that it has called,
// whose schemas must still say what to mask.
func (l *loop) recallTools() {
	l.relistTools()
	step, messages := 0, l.run.Messages
	for i := l.run.earlier; i < len(messages); i++ {
		// A turn of the model leaves a reply, or else only a correction.
		isCorrection := i > l.run.earlier && messages[i].Role == runtime.RoleUser && !isReply(messages[i-1])
		if isReply(messages[i]) || isCorrection {
			step++
		}
		isForgotten := func(o runtime.Outcome) bool {
			return l.known[o.Call.Name] == nil && !isUnknown(o) && !maySearch(o.Call)
		}
		if !slices.ContainsFunc(messages[i].Outcomes, isForgotten) {
			continue
		}
		tools, _ := l.set.Tools(l.sessionAt(step, messages[:i])) // relistTools has told of a source that fails
		for _, tool := range tools {
			if l.known[tool.Name] == nil {
				l.known[tool.Name] = tool
			}
		}
	}
}

// sessionAt returns the run's context with its session, as that is at a step.
func (l *loop) sessionAt(step int, messages []runtime.Message) context.Context {
	session := runtime.ContextOf(l.ctx).Session()
	session.ID, session.Step, session.Usage, session.Messages = l.run.session, step, l.run.Usage, slices.Clip(messages)
	if l.config.Memory != nil {
		session.Memory = l.config.Memory
	} else if l.config.Store != nil { // only a tool that uses it needs an owner
		session.Memory = l.config.Store.Memory()
	}
	return runtime.WithSession(l.ctx, session)
}
