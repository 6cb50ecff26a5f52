package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// A Config holds a tool's run-time policies. Directives fill it in, and the host may change it.
//
// A nil or empty field is unset, and takes the default of the nearest [Toolset] that has one. Fields are pointers
// so that zero can override a default: Timeout: new(time.Duration(0)), or Retries: new(0).
//
// # Timeouts
//
// A call returns at its deadline even if the function ignores its context. Go cannot stop the function, so the
// model is told that the work may still be running. Whatever the function returns later is dropped. See
// [Tool.Abandoned].
//
// Time spent waiting for a person, for a turn in the batch or between attempts does not count. To bound the whole
// call, give its context a deadline.
//
// # Retries
//
// After a timeout nobody knows whether the work was done. So only a ReadOnly or Idempotent tool is tried again,
// even if the error is marked [Transient]. [OutcomeUnknown] says which errors count as such.
//
// A timeout with no mark is retried only if Retries is set or RetryOn is [RetryAny]. With Retries set, it is retried
// even under [RetryTransient].
//
// Bad arguments, denials, panics and results that cannot be encoded are never retried. Each attempt gets freshly
// decoded arguments.
//
// # Caching
//
// A successful result is cached under the tool's name, schemas and CacheTTL, the scope, the injected values and the
// decoded arguments. So the order of keys and spelled-out defaults make no difference. A cached result still passes
// guards, approval and hooks. Equal calls that are in flight in one process run once.
//
// Four rules keep a cache from giving a wrong answer:
//
//   - Cache is an error on a tool that is Destructive, or Idempotent and not ReadOnly.
//   - A tool that takes a context, has a receiver or has an injected value may answer differently for each user. It
//     is cached only within a scope, unless CacheShared is set. See [WithScope]. Within a scope, each [Caller] has
//     their own results of a method, or of a function that takes a context.
//   - A method's results stay in memory, with that one Tool and its copies, until CacheID names its receiver. A
//     tool from [NewTool] counts as a method.
//   - A result is not cached if it is partial, or if the function itself read a value with [Provided].
//
// Entries carry a version and a checksum. A damaged entry, a full disk or a store that is down costs a cache miss,
// and never fails the call.
type Config struct {
	// Timeout limits each attempt, and each hook. Zero means none.
	Timeout *time.Duration

	// Retries is how often a failed attempt is repeated. Unset, it is 5, for [Transient] errors only.
	Retries *int
	// RetryInterval is the first wait, 200 ms if unset. Waits double up to 30 s, and up to a quarter is added at
	// random. A wait ends early if the context does.
	RetryInterval *time.Duration
	// RetryOn says which errors are retried. Unset, it is [RetryAny] if Retries is set.
	RetryOn RetryOn

	// Cache keeps results by their arguments, for CacheTTL or, if that is unset or zero, while there is room.
	// A tool that is known to write cannot have it, and only a ReadOnly one takes it from defaults.
	Cache    *bool
	CacheTTL *time.Duration
	// CacheDir keeps results in a folder, and CacheStore wherever it likes. The default is 32 MiB of memory for the
	// whole process, with at most 8 MiB for an entry. The least recently used entries go first. A toolset or an agent
	// that has a store caches there by default.
	//
	// Files in CacheDir are written atomically, and only their owner can read them. Nothing deletes them, and you may
	// delete any of them at any time.
	CacheDir   string
	CacheStore CacheStore
	// CacheShared says that every scope gets the same result.
	CacheShared *bool
	// CacheID identifies the receiver or service behind the tool. Such tools share entries, on disk too, only if it is
	// set and equal.
	CacheID string

	// Requires lists the permissions that the [Caller] must hold, all of them, to see or run the tool.
	// Those of a Toolset's defaults are added to the tool's own.
	Requires []string

	// Approval says that a person must approve every call, or none. Unset, ApproveIf and the
	// tool's own predicate decide: either can demand approval.
	//
	// False switches the tool's predicate off only when it is set on the tool itself, and not through [Defaults]. A
	// predicate that did not demand approval is asked again once the user's input has come.
	Approval  *bool
	ApproveIf func(context.Context, Call) (bool, error)
	// External says that the function never runs: the call pauses and the host supplies the result.
	External *bool

	// Guard refuses a call before anyone is asked about it, and Before just before it runs. After only observes.
	// They get plain arguments with the defaults spelled out, and run beside the tool's own hooks and a Toolset's.
	Guard, Before func(context.Context, Call) error
	After         func(context.Context, Call, Result, error)

	// Sequential makes a call start only when all earlier calls of its batch have ended. Later calls wait for it, even
	// across a pause, and fail without running if it times out.
	//
	// It also fails without running after an earlier call that timed out and is not ReadOnly, since that call may still
	// be writing. If such a call was in an earlier batch of the same scope, this lasts until its function returns.
	Sequential *bool
	// ShowResult sends the result to the user; the model gets a short acknowledgement.
	ShowResult *bool
	// Stop ends an agent's run after a call succeeds.
	Stop *bool
	// Strict refuses arguments that would need converting, such as "3" for a number.
	Strict *bool
	// Deferred keeps the definition from an agent's model until that searches for it.
	// Unset, an agent defers the tool if it has too many; false means never.
	Deferred *bool

	// WholeResult says that a program reads the result, so one that is partial fails the call. A flow sets it for its nodes.
	WholeResult bool

	// These state what the tool does, for MCP clients and for retries. They are never taken from defaults.
	ReadOnly, Idempotent, Destructive bool
}

// RetryOn says which errors are retried.
type RetryOn string

// The choices of errors to retry.
const (
	RetryAny       RetryOn = "any"       // all but those marked [Permanent], [Hint] or [Fatal]
	RetryTransient RetryOn = "transient" // only those marked [Transient]
)

func on(flag *bool) bool { return flag != nil && *flag }

func valueOr[T any](set *T, fallback T) T {
	if set != nil {
		return *set
	}
	return fallback
}

// withDefaults returns a copy of c, filled from defaults where it is unset. The hooks of both run.
func (c Config) withDefaults(defaults Config) Config {
	for _, p := range policies {
		p.setting.inherit(&c, &defaults)
	}
	c.CacheID, c.WholeResult = cmp.Or(c.CacheID, defaults.CacheID), c.WholeResult || defaults.WholeResult
	c.ApproveIf = eitherPredicate(defaults.ApproveIf, c.ApproveIf)
	c.Guard = bothChecks(defaults.Guard, c.Guard)
	c.Before = bothChecks(defaults.Before, c.Before)
	c.After = bothObservers(c.After, defaults.After)
	return c
}

func eitherPredicate(first, second func(context.Context, Call) (bool, error)) func(context.Context, Call) (bool, error) {
	if first == nil {
		return second
	}
	return func(ctx context.Context, call Call) (bool, error) {
		if needed, err := first(ctx, call); needed || err != nil || second == nil {
			return needed, err
		}
		return second(ctx, call)
	}
}

func bothChecks(first, second func(context.Context, Call) error) func(context.Context, Call) error {
	if first == nil {
		return second
	}
	return func(ctx context.Context, call Call) error {
		if err := first(ctx, call); err != nil || second == nil {
			return err
		}
		return second(ctx, call)
	}
}

func bothObservers(first, second func(context.Context, Call, Result, error)) func(context.Context, Call, Result, error) {
	if first == nil {
		return second
	}
	return func(ctx context.Context, call Call, result Result, err error) {
		if second != nil {
			defer second(ctx, call, result, err)
		}
		first(ctx, call, result, err)
	}
}

// writes reports whether the tool is known to change something.
func (c *Config) writes() bool { return c.Destructive || c.Idempotent && !c.ReadOnly }

var errCachedWrite = errors.New("it writes, so it cannot be cached: a repeated call would be dropped; take its Cache off, or mark it ReadOnly")

func (c *Config) check() error {
	if on(c.Cache) && c.writes() {
		return errCachedWrite
	}
	if min(valueOr(c.Timeout, 0), valueOr(c.RetryInterval, 0), valueOr(c.CacheTTL, 0)) < 0 || valueOr(c.Retries, 0) < 0 {
		return errors.New("its Timeout, Retries, RetryInterval and CacheTTL cannot be negative")
	}
	if c.RetryOn != "" && c.RetryOn != RetryAny && c.RetryOn != RetryTransient {
		return fmt.Errorf("its RetryOn is %q; want %q or %q", c.RetryOn, RetryAny, RetryTransient)
	}
	return checkPermissions(c.Requires)
}
