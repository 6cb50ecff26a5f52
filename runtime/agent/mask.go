package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/searchtool"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// A mask takes the secrets that a run has met so far out of what leaves it. It changes copies only.
type mask struct {
	*secret.Masker
	secrets *secrets
	tools   map[string]*runtime.Tool
}

func (l *loop) mask() mask { return mask{l.frame.secrets.masker(), l.frame.secrets, l.known} }

// run masks a run that has ended.
func (m mask) run(r *Run) {
	r.Messages = m.rest(r.Messages, r.loaded)
	if r.typed {
		r.answer, r.Output = r.Output, string(m.JSON(json.RawMessage(r.Output)))
	} else {
		r.Output = m.Text(r.Output)
	}
	for i, result := range r.Shown {
		r.Shown[i] = m.result(result)
	}
	if r.forModel != nil {
		r.forModel = new(m.result(*r.forModel))
	}
	r.secrets = nil
}

// rest is conversation for messages whose first so many have been masked already, as far as there was no new secret to mask.
func (m mask) rest(messages []runtime.Message, masked int) []runtime.Message {
	if m.Masker != nil || masked == 0 {
		return m.conversation(messages)
	}
	for masked = min(masked, len(messages)-1); masked > 0 && messages[masked].Role != runtime.RoleUser; {
		masked--
	}
	rest := m.conversation(messages[masked:])
	if slices.EqualFunc(rest, messages[masked:], isSame) {
		return slices.Clip(messages)
	}
	return slices.Concat(messages[:masked], rest)
}

// isSame reports whether a mask with no secrets has left a message as it was.
func isSame(a, b runtime.Message) bool {
	return readsAlike(a, b) && slices.EqualFunc(a.Outcomes, b.Outcomes, func(a, b runtime.Outcome) bool {
		return bytes.Equal(a.Call.Args, b.Call.Args) && bytes.Equal(a.Result.JSON, b.Result.JSON)
	})
}

// conversation drops the providers' own turns from the user's last message before the first change on. They hold
// reasoning that cannot be masked, under signatures that cover all before them. An adapter rebuilds such a turn.
func (m mask) conversation(messages []runtime.Message) []runtime.Message {
	masked, first := make([]runtime.Message, len(messages)), len(messages)
	for i, message := range messages {
		var answers []runtime.Outcome
		if i+1 < len(messages) {
			answers = messages[i+1].Outcomes
		}
		if masked[i] = m.message(message, answers); i < first && !readsAlike(message, masked[i]) {
			first = i
		}
	}
	for first > 0 && first < len(masked) && masked[first].Role != runtime.RoleUser {
		first--
	}
	for i := first; i < len(masked); i++ {
		masked[i].Raw = nil
	}
	return masked
}

func (m mask) message(message runtime.Message, answers []runtime.Outcome) runtime.Message {
	message.Text, message.Raw = m.Text(message.Text), m.raw(message.Raw)
	if message.View != nil && m.Masker != nil {
		message.View = new(*message.View)
		message.View.Summary = m.Text(message.View.Summary)
	}
	message.Calls, message.Outcomes = slices.Clone(message.Calls), slices.Clone(message.Outcomes)
	for i, call := range message.Calls {
		message.Calls[i] = m.call(call, i < len(answers) && isUnknown(answers[i]))
	}
	for i, outcome := range message.Outcomes {
		outcome.Result = m.withoutSecretFields(outcome)
		message.Outcomes[i] = m.outcome(outcome)
	}
	return message
}

// textOrJSON leaves text that is JSON valid.
func (m mask) textOrJSON(text string) string {
	if start := strings.TrimSpace(text); m.Masker != nil && (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")) {
		return string(m.JSON(json.RawMessage(text)))
	}
	return m.Text(text)
}

// raw returns nil for a turn that has a secret.
func (m mask) raw(turn json.RawMessage) json.RawMessage {
	if m.Masker != nil && !bytes.Equal(m.JSON(turn), turn) {
		return nil
	}
	return turn
}

// readsAlike reports whether a provider would get the same of both messages.
func readsAlike(a, b runtime.Message) bool {
	sameMedia := func(a, b runtime.Media) bool {
		return a.Name == b.Name && a.URI == b.URI && bytes.Equal(a.Data, b.Data)
	}
	return a.Text == b.Text && len(a.Raw) == len(b.Raw) &&
		slices.EqualFunc(a.Calls, b.Calls, func(a, b runtime.Call) bool { return bytes.Equal(a.Args, b.Args) }) &&
		slices.EqualFunc(a.Outcomes, b.Outcomes, func(a, b runtime.Outcome) bool {
			return a.Text == b.Text && slices.EqualFunc(a.Result.Media, b.Result.Media, sameMedia)
		})
}

func isUnknown(o runtime.Outcome) bool { return runtime.KindOf(o.Err) == runtime.UnknownTool }

// call keeps none of the arguments of an unknown tool, which may be a misspelling of one that has secrets.
func (m mask) call(call runtime.Call, unknown bool) runtime.Call {
	if unknown && len(call.Args) > 0 {
		call.Args = json.RawMessage(noArguments)
	}
	call.Args, _ = m.secrets.note(m.tools[call.Name], call.Args)
	call.Args = m.JSON(call.Args)
	return call
}

func (m mask) outcome(o runtime.Outcome) runtime.Outcome {
	o.Call, o.Text, o.Result = m.call(o.Call, isUnknown(o)), m.Text(o.Text), m.result(o.Result)
	if failed, ok := errors.AsType[*runtime.CallError](o.Err); ok && failed.Err != nil && m.Masker != nil {
		masked := *failed
		masked.Err = m.error(failed.Err)
		o.Err = &masked
	}
	return o
}

func (m mask) result(result runtime.Result) runtime.Result {
	if m.Masker == nil {
		return result
	}
	return result.Masked(m.Text)
}

// withoutSecretFields returns a result without the values that its tool's output schema marks as secret.
func (m mask) withoutSecretFields(o runtime.Outcome) runtime.Result {
	if schema := m.secrets.schemasOf(m.tools[o.Call.Name]).output; schema != nil && o.Result.JSON != nil {
		o.Result.JSON = conform.MaskValue(schema, o.Result.JSON)
	}
	return o.Result
}

// event takes the credentials out of what is commonly logged, too. A result and the model's text may be meant to hand one over.
func (m mask) event(e Event) Event {
	e.Text = m.Text(e.Text)
	if e.Call != nil {
		e.Call = new(m.call(*e.Call, m.tools[e.Call.Name] == nil && !isOwn(*e.Call)))
		e.Call.Args = secret.InJSON(e.Call.Args, secret.Credentials)
	}
	if e.Outcome != nil {
		e.Outcome = new(m.outcome(*e.Outcome))
		e.Outcome.Call.Args, e.Outcome.Text = secret.InJSON(e.Outcome.Call.Args, secret.Credentials), secret.Credentials(e.Outcome.Text)
	}
	if e.Progress != nil {
		e.Progress.Message = m.Text(e.Progress.Message)
	}
	for i := range e.Requests {
		r := &e.Requests[i]
		r.Args = secret.InJSON(m.call(runtime.Call{Name: r.Tool, Args: r.Args}, false).Args, secret.Credentials)
		r.Problem = secret.Credentials(m.Text(r.Problem))
	}
	return e
}

// isOwn reports whether a call is for a tool that agents add themselves, none of which takes a secret.
func isOwn(call runtime.Call) bool {
	return mayRead(call) || strings.TrimRight(call.Name, "_") == searchtool.Name
}

// error returns err with no secret or credential in its text. Its chain stays.
func (m mask) error(err error) error {
	if err == nil {
		return nil
	}
	if text := secret.Credentials(m.Text(err.Error())); text != err.Error() {
		return &maskedError{text, err}
	}
	return err
}

type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }
