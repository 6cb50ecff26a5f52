package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"regexp"
	"sync"
	"time"
)

const (
	defaultRetries       = 5
	defaultRetryInterval = 200 * time.Millisecond
	longestRetryWait     = 30 * time.Second
)

// run makes attempts until one succeeds or its error is not one to retry.
func (c *call) run(resumed *resumption) error {
	config := &c.tool.Config
	for n := 1; ; n++ {
		err := c.attempt(n, resumed)
		if err == nil {
			return nil
		}
		c.unsettled = c.unsettled || OutcomeUnknown(err)
		if !config.retries(err, n) || !sleep(c.ctx, config.wait(n, err)) {
			return err
		}
	}
}

var errNotJSON = Permanent(errors.New("the result is not valid JSON"))

func (c *call) attempt(n int, resumed *resumption) error {
	args, err := c.take()
	if err != nil {
		return Permanent(err)
	}
	ctx, code := c.context(n), c.tool.binding
	if resumed != nil {
		ctx.Context, ctx.state.resumed = Claimed(c.ctx, resumed.state), resumed // as the batch that holds the state was
	}
	c.attempts++
	switch err := c.bounded(ctx, code.run, args, &c.result); {
	case err != nil:
		return failure(c.ctx, err)
	case len(c.result.JSON) == 0:
		c.result.JSON = json.RawMessage("null")
	case (code.raw || c.tool.OutputSchema == nil) && !json.Valid(c.result.JSON): // no generated writer made it
		return errNotJSON
	}
	return ctx.checkWhole(&c.result)
}

// failure gives a function's error its kind. Only the pipeline can declare a call pending.
func failure(ctx context.Context, err error) error {
	kind := Failed
	if ended := ctx.Err(); ended != nil && errors.Is(err, ended) {
		kind = kindOfEnd(ended)
	} else if isTimeout(err) {
		kind = Timeout
	}
	failed := asCallError(err, kind)
	if failed.Kind == Pending {
		return &CallError{Kind: Failed, Err: failed.Err}
	}
	return failed
}

// isTimeout reports whether a deadline caused err, whoever set it.
func isTimeout(err error) bool {
	var network interface{ Timeout() bool }
	return errors.Is(err, context.DeadlineExceeded) || KindOf(err) == Timeout || errors.As(err, &network) && network.Timeout()
}

// timeoutText is how clients and gateways word a timeout, for the errors that have kept only their text.
var timeoutText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)deadline.?exceeded|timed?[ _-]?out|\b(http|status|code|answered)\W*(408|504)\b`)
})

// brokenText is how Go words a connection that ended before the answer did. Its errors differ by system and protocol.
var brokenText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`": EOF\b|unexpected EOF|broken pipe|connection (reset|broken|lost|was aborted)|forcibly closed|GOAWAY|stream error: `)
})

// OutcomeUnknown reports whether the work that failed with err may have taken effect all the same, or may yet. That
// is so after a timeout, after a broken connection that is not marked [Transient], and if err is marked [InDoubt].
//
// A timeout is [context.DeadlineExceeded], an error whose Timeout method returns true, or an error whose text says
// so, such as "timeout" or "status 504".
func OutcomeUnknown(err error) bool {
	if _, marked := errors.AsType[doubtError](err); marked {
		return true
	}
	if kind := KindOf(err); kind != Failed || MarkOf(err) == MarkHint {
		return kind == Timeout
	}
	return timeoutText().MatchString(err.Error()) || MarkOf(err) != MarkTransient && brokenText().MatchString(err.Error())
}

// retries reports whether the attempt that failed with err is followed by another.
func (c *Config) retries(err error, attempt int) bool {
	if _, suspended := errors.AsType[*suspension](err); suspended || attempt > valueOr(c.Retries, defaultRetries) {
		return false
	}
	asked := c.Retries != nil || c.RetryOn == RetryAny
	switch kind, mark := KindOf(err), MarkOf(err); {
	case OutcomeUnknown(err) && !c.ReadOnly && !c.Idempotent, kind != Failed && kind != Timeout:
		return false
	case mark == "":
		return asked && (kind == Timeout || c.RetryOn != RetryTransient)
	default:
		return mark == MarkTransient
	}
}

// wait doubles with each attempt, plus up to a quarter so that callers who failed together do not return together.
func (c *Config) wait(attempt int, err error) time.Duration {
	wait := valueOr(c.RetryInterval, defaultRetryInterval)
	longest := max(wait, longestRetryWait)
	for n := 1; n < attempt && 0 < wait && wait < longest; n++ {
		wait *= 2
	}
	var advice interface{ RetryAfter() time.Duration }
	if errors.As(err, &advice) {
		wait = max(wait, advice.RetryAfter())
	}
	wait = max(0, min(wait, longest))
	return wait + rand.N(wait/4+1)
}

// sleep reports whether the wait ended before the context did.
func sleep(ctx context.Context, wait time.Duration) bool {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
