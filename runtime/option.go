package runtime

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

// An Option configures a [Toolset].
type Option struct {
	set     func(*Toolset)
	invalid string // what is wrong with the option's value
}

func (o Option) apply(s *Toolset) error {
	if o.invalid != "" {
		return errors.New(o.invalid)
	}
	if o.set != nil {
		o.set(s)
	}
	return nil
}

// Defaults sets the policies of tools that leave them unset. The default timeout is otherwise 30 s.
// Its hooks run for every tool, around the tool's own, and its Cache applies only to ReadOnly tools.
func Defaults(config Config) Option {
	return Option{set: func(s *Toolset) { s.defaults = config.withDefaults(s.defaults) }}
}

// DefaultsFor is [Defaults] for the tools for which applies returns true, those of sources too. It goes before Defaults.
func DefaultsFor(applies func(*Tool) bool, config Config) Option {
	return Option{set: func(s *Toolset) { s.someDefaults = append(s.someDefaults, someDefaults{applies, config}) }}
}

type someDefaults struct {
	applies func(*Tool) bool
	config  Config
}

// Sources adds groups of tools that open on first use and end with the toolset's Close.
func Sources(sources ...Source) Option {
	return Option{set: func(s *Toolset) {
		for _, src := range sources {
			s.sources = append(s.sources, &source{Source: src})
		}
	}}
}

// Prefix puts prefix before every tool's name. To prefix one group, make it a toolset and add that as a source.
func Prefix(prefix string) Option {
	return Option{set: func(s *Toolset) { s.prefix = prefix }}
}

// Filter hides the tools for which keep returns false: they are not listed, suggested or run. It is asked on each
// request, so it may go by the user in ctx.
//
// An agent asks at each step, and ContextOf(ctx).Session() then has the conversation so far and the step's number.
// A call that has paused goes on at the step that made it. Each change to the listed tools invalidates the
// provider's prompt cache.
func Filter(keep func(ctx context.Context, tool *Tool) bool) Option {
	return Option{set: func(s *Toolset) { s.filters = append(s.filters, keep) }}
}

// Use adds middleware. The first is the outermost.
func Use(middleware ...Middleware) Option {
	return Option{set: func(s *Toolset) { s.middleware = append(s.middleware, middleware...) }}
}

// Logger writes a record as each call ends or pauses, with secrets masked. The record has tool, call_id, outcome,
// duration, attempts and any error. It has the model's args only if the logger takes debug records. Results are
// never logged.
//
// A success, a pause or a denial is logged as information. A panic is an error, with its value in panic and its
// stack in stack. Any other failure is a warning.
func Logger(logger *slog.Logger) Option {
	return Option{set: func(s *Toolset) { s.logger = logger }}
}

// Concurrency limits how many calls of one batch run at once. The default is 16.
func Concurrency(limit int) Option {
	if limit < 1 {
		return Option{invalid: "the limit on concurrency must be at least 1"}
	}
	return Option{set: func(s *Toolset) { s.concurrency = limit }}
}

// TextLimit cuts the text that the model reads for each call after so many bytes, and says how much is missing. The
// default is 100,000, and zero means no limit. The [Result] itself is never cut.
//
// A JSON object or array stays valid, with a note in each place where it lacks something. Lists lose their last
// items, and small values beside them stay:
//
//	{"rows":[{"id":1},{"id":2},"[cut here: 998 of 1000 items are left out]"],"next":"page-2"}
//
// Media that is text follows the JSON, and shares the limit with it. The note of a partial result comes last.
//
// An agent lets its model read the rest. In a loop of your own, use [OnCut] for that.
func TextLimit(bytes int) Option {
	if bytes < 0 {
		return Option{invalid: "the limit on text cannot be negative"}
	}
	return Option{set: func(s *Toolset) { s.textLimit = bytes }}
}

// Claims sets where resumed batches are recorded. [Toolset.Resume] claims a batch before it runs anything, so a
// second click or a repeated message runs nothing. Apart from retries, an approved call starts at most once.
//
// By default claims are in the process's memory. A batch that another process paused is then refused, unless all
// its calls are denied. A host that restarts or has replicas must give them all the same store, such as
// [DirClaims], or else use [Claimed].
//
// If the process dies after the claim, the batch stays claimed and its outcomes are lost. Package store prevents
// that.
func Claims(store ClaimStore) Option {
	if store == nil {
		return Option{invalid: "the claim store is nil"}
	}
	return Option{set: func(s *Toolset) { s.claims = store }}
}

// PauseLifetime sets how long a paused batch can be resumed. Each new pause gets a full lifetime.
//
// The default, zero, is for ever. Claims must then be kept for ever too, and those in memory pile up.
func PauseLifetime(lifetime time.Duration) Option {
	if lifetime < 0 {
		return Option{invalid: "the lifetime of a pause cannot be negative"}
	}
	return Option{set: func(s *Toolset) { s.pauseLifetime = lifetime }}
}
