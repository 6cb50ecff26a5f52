package agent

import (
	"cmp"
	"errors"
	"fmt"
)

// Limits bound one run, across its pauses. They are checked before each of the model's turns,
// so an answer that has been paid for is never thrown away, and the last turn may overshoot.
type Limits struct {
	// Turns is how often the model is asked. Zero means 10.
	Turns int
	// Tokens bounds input and output together, and Cost what they come to. Zero means no limit.
	// Both include what agents called as tools have spent.
	Tokens int
	Cost   float64
	// Retries is how often in a row the model may try again after bad arguments, an unknown tool,
	// a [runtime.Hint] or a reply that was malformed or cut off. Zero means 3, and a negative number none.
	Retries int
}

// Prices are what a million tokens cost, in any one currency.
type Prices struct {
	Input, Output float64
	// Cached is for input that the provider read from its cache. Zero means the same as Input.
	Cached float64
	// CacheWrite is for input that it wrote there. Zero means a quarter more than Input, as Anthropic and OpenAI charge.
	CacheWrite float64
}

func (p Prices) of(r Reply) float64 {
	read, written := float64(r.Usage.CachedTokens), float64(r.CacheWriteTokens)
	plain := float64(r.Usage.InputTokens) - read - written
	input := plain*p.Input + read*cmp.Or(p.Cached, p.Input) + written*cmp.Or(p.CacheWrite, 1.25*p.Input)
	return (input + float64(r.Usage.OutputTokens)*p.Output) / 1e6
}

func (l Limits) check(prices Prices) error {
	if l.Turns < 0 || l.Tokens < 0 || min(l.Cost, prices.Input, prices.Cached, prices.CacheWrite, prices.Output) < 0 {
		return errors.New("its prices and its limits on turns, tokens and cost cannot be negative")
	}
	if l.Cost > 0 && prices == (Prices{}) {
		return errors.New("a limit on cost needs Prices")
	}
	return nil
}

// reached returns the error of the first limit that forbids another turn.
func (l Limits) reached(r *Run) error {
	turns, retries := cmp.Or(l.Turns, 10), max(0, cmp.Or(l.Retries, 3))
	switch tokens := r.Usage.InputTokens + r.Usage.OutputTokens; {
	case r.retries > retries:
		return &RetryLimitError{Limit: retries, Last: r.lastMistake}
	case r.turns >= turns:
		return &TurnLimitError{Limit: turns}
	case l.Tokens > 0 && tokens >= l.Tokens:
		return &TokenLimitError{Limit: l.Tokens, Used: tokens}
	case l.Cost > 0 && r.Cost >= l.Cost:
		return &CostLimitError{Limit: l.Cost, Spent: r.Cost}
	}
	return nil
}

// A TurnLimitError says that the model had not answered within its turns.
type TurnLimitError struct{ Limit int }

func (e *TurnLimitError) Error() string {
	return fmt.Sprintf("the model gave no answer within the limit of %d turns", e.Limit)
}

// A TokenLimitError says that a run has used up its tokens.
type TokenLimitError struct{ Limit, Used int }

func (e *TokenLimitError) Error() string {
	return fmt.Sprintf("the run has used %d tokens, and its limit is %d", e.Used, e.Limit)
}

// A CostLimitError says that a run has spent its budget.
type CostLimitError struct{ Limit, Spent float64 }

func (e *CostLimitError) Error() string {
	return fmt.Sprintf("the run has cost %.4g, and its limit is %.4g", e.Spent, e.Limit)
}

// A RetryLimitError says that the model kept making mistakes.
type RetryLimitError struct {
	Limit int
	// Last is what the model would have read next.
	Last string
}

func (e *RetryLimitError) Error() string {
	return fmt.Sprintf("the model was still wrong after %d retries: %s", e.Limit, e.Last)
}

// ErrTruncated says that the provider's token limit cut the answer off. The run's Output has what came.
var ErrTruncated = errors.New("the answer was cut off by the model's limit on output tokens")
