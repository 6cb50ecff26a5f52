package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// This file makes the messages that the model reads. They follow from the whole conversation and the last
// [runtime.View] in it, so any process sends the same ones, and each request begins as the last did until the view changes.

// A view is a [runtime.View] with its places as indexes of the run's messages.
type view struct {
	from    int // the first message that is sent
	whole   int // the first whose results are not cleared
	made    int // how many messages there were then
	limit   int // on each result of the last of those
	summary string
}

func (v view) record() *runtime.View {
	return &runtime.View{Sent: v.made - v.from, Whole: v.made - v.whole, Limit: v.limit, Summary: v.summary}
}

// viewAt reads the view of a message. It takes any numbers, as the host may have changed the messages before.
func viewAt(messages []runtime.Message, i int) view {
	recorded := messages[i].View
	v := view{from: i - min(i, max(0, recorded.Sent)), made: i, limit: max(0, recorded.Limit), summary: recorded.Summary}
	for v.from < i && messages[v.from].Role == runtime.RoleTool {
		v.from++
	}
	v.whole = max(v.from, i-max(0, recorded.Whole))
	return v
}

// lastView returns the last view among the messages from an index on. With no budget, those of earlier runs do not count.
func (l *loop) lastView(from int) (_ view, found bool) {
	if l.config.Budget.Tokens < 0 {
		from = max(from, l.run.earlier)
	}
	for i := len(l.run.Messages) - 1; i >= from; i-- {
		if l.run.Messages[i].View != nil {
			return viewAt(l.run.Messages, i), true
		}
	}
	return view{}, false
}

// A window is the conversation as a view shows it.
type window struct {
	view
	seen     int               // how many of the run's messages it has taken in
	messages []runtime.Message // nil while it leaves nothing out
	tokens   int
	readable bool // it has something for the model to read on in
}

// look brings the loop's window up to date. Unless the view has changed, that costs only what the new messages do.
func (l *loop) look() *window {
	if v, found := l.lastView(l.window.seen); found && v != l.window.view {
		l.window = l.windowOf(v)
	}
	l.extend(&l.window)
	return &l.window
}

func (l *loop) windowOf(v view) window {
	w := window{view: v, seen: v.from, readable: v.whole > 0 || v.limit > 0}
	w.messages = append(make([]runtime.Message, 0, len(l.run.Messages)-v.from+16), l.opening(v, promptBefore(l.run.Messages, v.from))...)
	for _, message := range w.messages {
		w.tokens += tokensOf(message)
	}
	l.extend(&w)
	return w
}

func (l *loop) extend(w *window) {
	for ; w.seen < len(l.run.Messages); w.seen++ {
		message := l.shown(w.view, w.seen)
		if w.messages != nil {
			w.messages = append(w.messages, message)
		}
		w.tokens += tokensOf(message)
		w.readable = w.readable || slices.ContainsFunc(message.Outcomes, offersMore)
	}
}

// sent returns the messages of a window's request.
func (l *loop) sent(w *window) []runtime.Message {
	if w.messages == nil {
		return slices.Clip(l.run.Messages)
	}
	return slices.Clip(w.messages)
}

// opening returns what stands for the messages that a view drops: a note, and the prompt that the next turn works on, if that is among them.
func (l *loop) opening(v view, prompt int) (messages []runtime.Message) {
	if v.from == 0 && v.summary == "" {
		return nil
	}
	note := "[The start of this conversation is left out to save room. If you need something from it, ask the user or look it up again.]"
	if v.summary != "" {
		note = "[The start of this conversation is left out to save room. This is your summary of it, not the user's words.]\n" + v.summary + "\n[End of the summary.]"
	}
	messages = append(messages, runtime.Message{Role: runtime.RoleUser, Text: note})
	if prompt >= 0 && prompt < v.from {
		messages = append(messages, l.run.Messages[prompt])
	}
	return messages
}

// promptBefore returns the index of the user's last own message, up to and with the ith, or -1.
func promptBefore(messages []runtime.Message, i int) int {
	for i >= 0 && !isPrompt(messages[i]) {
		i--
	}
	return i
}

func isPrompt(m runtime.Message) bool {
	return m.Role == runtime.RoleUser && m.Text != unreadReply && m.Text != cutOffReply && m.Text != untypedReply
}

// shown returns the ith message as a view has it.
func (l *loop) shown(v view, i int) runtime.Message {
	message := l.run.Messages[i]
	cleared := i < v.whole
	if message.Outcomes == nil || !cleared && (v.limit == 0 || i != v.made-1) {
		return message
	}
	message.Outcomes = slices.Clone(message.Outcomes)
	for j := range message.Outcomes {
		o := &message.Outcomes[j]
		advice := l.advice(placeID(i, j))
		short := runtime.Outcome{Call: o.Call, Err: o.Err, Text: "[cleared; " + advice + "]"}
		if !cleared {
			if 3*outcomeTokens(*o) <= v.limit {
				continue
			}
			if short.Text = clip.Result(o.Text, v.limit, advice); mediaTokens(*o) > 0 {
				short.Text += "\n[its attachments are left out; " + advice + "]"
			}
		}
		if outcomeTokens(short) < outcomeTokens(*o) {
			*o = short
		}
	}
	return message
}

// placeID names the jth outcome of the ith message for the model.
func placeID(i, j int) string { return fmt.Sprintf(placeFormat, i, j) }

const placeFormat = "m%d.%d"

func offersMore(o runtime.Outcome) bool { return strings.Contains(o.Text, readerName+withID) }

// framing is the tokens that a provider puts around a message, a call or a result.
const framing = 8

func tokensOf(m runtime.Message) int {
	tokens := runtime.EstimateTokens(m.Text)
	for _, call := range m.Calls {
		tokens += framing + runtime.EstimateTokens(call.Name) + runtime.EstimateTokens(call.Args)
	}
	tokens = framing + max(tokens, runtime.EstimateTokens(m.Raw)) // which has the same, and the reasoning
	for _, outcome := range m.Outcomes {
		tokens += outcomeTokens(outcome)
	}
	return tokens
}

func outcomeTokens(o runtime.Outcome) int {
	return framing + runtime.EstimateTokens(o.Text) + mediaTokens(o)
}

// mediaTokens counts each attachment as one large image, and a document by its size too. Text is in the outcome's own.
func mediaTokens(o runtime.Outcome) (tokens int) {
	const image, documentBytesPerToken = 1600, 50
	for _, m := range o.Result.Media {
		switch {
		case o.ShowResult || len(m.Data) == 0 || m.IsText():
		case strings.HasPrefix(m.MIMEType, "image/"):
			tokens += image
		default:
			tokens += max(image, len(m.Data)/documentBytesPerToken)
		}
	}
	return tokens
}
