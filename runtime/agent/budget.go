package agent

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// A Budget bounds what the model reads of a conversation. The run's Messages and the history stay whole.
//
// When the messages pass the budget, the agent shortens them in up to two steps:
//
// First it clears the oldest results, until half of the room is free. The model can read each again with
// read_result. Results that the model has yet to read are cut to half the budget.
//
// If that cannot free a quarter of the room, it leaves out the oldest turns, and tells the model so. A turn goes
// whole, with its reasoning, calls and results. The user's latest prompt and the model's latest turn are always
// sent, even if they alone pass the budget.
//
// Until the next shortening, each request begins as the last did, so prompt caches stay warm. What was left out is
// recorded in the [runtime.View] of the model's next message. It therefore holds across pauses, processes and runs,
// and no summary is paid for twice.
type Budget struct {
	// Tokens bounds the messages of one request; instructions and tools come on top. Three bytes count as a token, and
	// an image as 1,600. Zero means 100,000, and the least is 1,000. A negative number leaves no bound but the
	// provider's.
	Tokens int
	// Summarize has the model write a summary of the turns that are left out. That counts towards the usage and cost of
	// that turn. If it fails, log/slog gets a warning and the run goes on.
	Summarize bool
}

const defaultBudget, leastBudget = 100_000, 1000

func (b Budget) check() error {
	if b.Tokens > 0 && b.Tokens < leastBudget {
		return fmt.Errorf("its budget of %d tokens has no room for a conversation; give it %d or more", b.Tokens, leastBudget)
	}
	return nil
}

func (b Budget) tokens() int {
	if b.Tokens < 0 {
		return math.MaxInt32
	}
	return min(cmp.Or(b.Tokens, defaultBudget), math.MaxInt32)
}

// A TooLongError says that a request was more than the model can read.
//
// When a [Model] returns one, the agent shortens the conversation as for a [Budget], to half of its size or of the
// provider's Limit, and tries once more. A second refusal ends the run. For a small model, set the budget to avoid
// these refusals.
type TooLongError struct {
	// Limit is the tokens that the model takes, or zero if the provider did not say.
	Limit int
	Err   error
}

func (e *TooLongError) Error() string { return fmt.Sprint("the request is too long: ", e.Err) }
func (e *TooLongError) Unwrap() error { return e.Err }

// generate has the model take a turn within the budget. The reply has the view if that is new, and includes what summaries took.
func (l *loop) generate(prompt Prompt) (Reply, error) {
	var summaries Reply
	w, budget := *l.look(), l.config.Budget.tokens()
	if w.tokens > budget {
		w = l.shorten(w, budget, &summaries)
	}
	request := l.fill(prompt, &w)
	reply, err := l.config.Model.Generate(l.ctx, request)
	if tooLong, ok := errors.AsType[*TooLongError](err); ok {
		room := w.tokens
		if tooLong.Limit > 0 {
			room = min(room, tooLong.Limit-runtime.EstimateTokens(prompt.Instructions)-sizeOf(request.Tools...).tokens)
		}
		// Only half, as the estimate may be low, and the reply needs room too.
		if shorter := l.shorten(w, max(room/2, leastBudget/2), &summaries); shorter.tokens < w.tokens {
			w = shorter
			reply, err = l.config.Model.Generate(l.ctx, l.fill(prompt, &w))
		}
	}
	if err != nil {
		l.spend(summaries.Usage, l.config.Prices.of(summaries))
		return Reply{}, err
	}
	if reply.Message.View = nil; w.view != l.window.view {
		reply.Message.View = w.record()
	}
	reply.addUsage(summaries)
	return reply, nil
}

func (r *Reply) addUsage(other Reply) {
	r.Usage, r.CacheWriteTokens = sum(r.Usage, other.Usage), r.CacheWriteTokens+other.CacheWriteTokens
}

// fill gives a prompt a window's messages, and its tools, with the one that reads what those lack.
func (l *loop) fill(prompt Prompt, w *window) Prompt {
	if prompt.Messages, prompt.Tools = l.sent(w), l.answer.offer(l.tools); w.readable {
		prompt.Tools = append(slices.Clip(prompt.Tools), l.reader())
	}
	l.offer(&prompt)
	return prompt
}

// shorten returns a window within budget. Each change costs the provider's prompt cache, so it frees half of what it can at once.
func (l *loop) shorten(w window, budget int, summaries *Reply) window {
	messages, v := l.run.Messages, w.view
	last := len(messages) - 1 // where the last turn begins
	for last > v.from && messages[last].Role == runtime.RoleTool {
		last--
	}
	needed := 0 // by what is always sent
	if prompt := promptBefore(messages, last); prompt >= 0 && prompt != last {
		needed = tokensOf(messages[prompt])
	}
	// Where that nearly fills the budget, the budget gives way, or the model would forget each of its turns.
	if budget = max(budget, (needed+tokensOf(messages[last]))*5/4); w.tokens <= budget {
		return w
	}
	if v.limit > 0 { // what was cut does not grow back
		v.whole = max(v.whole, min(v.made, last))
	}
	v.made, v.limit = len(messages), limitFor(messages[len(messages)-1], (budget-needed-tokensOf(messages[last]))/2)
	room, older := budget-l.tokensBetween(v, last, len(messages)), l.tokensBetween(v, v.from, last)
	prompt := promptBefore(messages, v.from)

	for ; v.whole < last && l.openingTokens(v, prompt)+older > room/2; v.whole++ {
		older -= tokensOf(messages[v.whole]) - tokensOf(l.shown(view{whole: last}, v.whole))
	}
	if l.openingTokens(v, prompt)+older <= room*3/4 {
		return l.windowOf(v)
	}

	dropped, forSummary := v, 0
	if l.config.Budget.Summarize {
		forSummary = min(max(room-needed, 0)/4, longestSummary)
		v.summary = ""
	} else if runtime.EstimateTokens(v.summary) > (room-needed)/4 { // of a run that allowed one, and had more room
		v.summary = ""
	}
	for v.from < last && (messages[v.from].Role == runtime.RoleTool || l.openingTokens(v, prompt)+forSummary+older > (room+needed)/2) {
		older -= tokensOf(l.shown(v, v.from))
		if v.from++; isPrompt(messages[v.from]) {
			prompt = v.from
		}
	}
	if forSummary >= shortestSummary {
		v.summary = l.summarize(dropped.summary, messages[dropped.from:v.from], forSummary, budget, summaries)
	}
	return l.windowOf(v)
}

func (l *loop) tokensBetween(v view, from, to int) (tokens int) {
	for i := from; i < to; i++ {
		tokens += tokensOf(l.shown(v, i))
	}
	return tokens
}

func (l *loop) openingTokens(v view, prompt int) (tokens int) {
	for _, message := range l.opening(v, prompt) {
		tokens += tokensOf(message)
	}
	return tokens
}

// limitFor returns the bytes to which a message's results must be cut to fit in so many tokens, or zero if they fit whole.
func limitFor(message runtime.Message, tokens int) int {
	var sizes []int
	for _, outcome := range message.Outcomes {
		sizes = append(sizes, 3*outcomeTokens(outcome))
	}
	const note = 130 // which follows text that is cut
	share := clip.Share(sizes, 3*max(0, tokens))
	if sizes == nil || share >= slices.Max(sizes) {
		return 0
	}
	return max(1, share-note)
}
