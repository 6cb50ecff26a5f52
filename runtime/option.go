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

// Filter hides the tools for which keep returns false: they are not listed and cannot be called.
// It is asked on each request, so it may go by the user in ctx. An agent asks at each step,
// and ContextOf(ctx).Session() then has the conversation so far and the step's number.
func Filter(keep func(ctx context.Context, tool *Tool) bool) Option {
	return Option{set: func(s *Toolset) { s.filters = append(s.filters, keep) }}
}

// Use adds middleware. The first is the outermost.
func Use(middleware ...Middleware) Option {
	return Option{set: func(s *Toolset) { s.middleware = append(s.middleware, middleware...) }}
}

// Logger writes a record of each call, with secrets masked. The arguments are logged only at the debug level.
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

// TextLimit cuts the text that the model reads for each call after so many bytes, and says so there.
// A JSON object or array stays valid, with a note in each place where it lacks something.
// The default is 100,000, and zero means no limit. The result itself is never cut.
func TextLimit(bytes int) Option {
	if bytes < 0 {
		return Option{invalid: "the limit on text cannot be negative"}
	}
	return Option{set: func(s *Toolset) { s.textLimit = bytes }}
}

// Claims sets where resumed batches are recorded. The default is the process's memory, which refuses
// a batch that another process paused, so hosts that restart or have replicas need a store, such as [DirClaims].
func Claims(store ClaimStore) Option {
	if store == nil {
		return Option{invalid: "the claim store is nil"}
	}
	return Option{set: func(s *Toolset) { s.claims = store }}
}

// PauseLifetime sets how long a paused batch can be resumed. The default, zero, is for ever.
func PauseLifetime(lifetime time.Duration) Option {
	if lifetime < 0 {
		return Option{invalid: "the lifetime of a pause cannot be negative"}
	}
	return Option{set: func(s *Toolset) { s.pauseLifetime = lifetime }}
}
