package runtime

import "errors"

// A Kind says why a call gave no result.
type Kind string

// The kinds of [CallError].
const (
	BadArguments Kind = "bad_arguments" // the function did not run
	UnknownTool  Kind = "unknown_tool"
	Denied       Kind = "denied"  // by a person, a guard or a before hook, or for a missing permission
	Pending      Kind = "pending" // waits for a decision; a state, not a failure
	Timeout      Kind = "timeout"
	Panic        Kind = "panic"
	Failed       Kind = "failed"
	NotFound     Kind = "not_found" // only of a resource; see [ErrNotFound]
)

// A CallError is the error of every call. Its text is fit for the model. [errors.Is] and [errors.As] reach the
// function's own error through it.
//
// The kind is [Timeout] when any deadline has passed: the tool's, the context's, or one inside the function, such
// as its HTTP client's. For a [Panic], the model reads only "the tool panicked". A panic in a goroutine that the
// function started still ends the process, and so do os.Exit and running out of memory.
//
// A function that relays a call made elsewhere may return a CallError with no Tool, to keep its Kind.
type CallError struct {
	Kind Kind
	Tool string
	Err  error
	// Value is what a panic was called with, and Stack where. They are for the host, and no part of the text.
	Value any
	Stack []byte

	panicText string // Value without secrets, for the log
}

func (e *CallError) Error() string {
	text := string(e.Kind)
	if e.Err != nil {
		text = e.Err.Error()
	}
	if e.Tool == "" {
		return text
	}
	return e.Tool + ": " + text
}

// PanicText returns Value as it may be logged or printed, without credentials or the call's secrets.
func (e *CallError) PanicText() string { return e.panicText }

// Unwrap returns the cause, such as the function's own error.
func (e *CallError) Unwrap() error { return e.Err }

// ErrDenied matches the error of a call that was denied, and of one that has failed only for a denial within it, as a flow does.
var ErrDenied = errors.New("denied")

// Is reports whether target is [ErrDenied] and the kind is [Denied].
func (e *CallError) Is(target error) bool { return target == ErrDenied && e.Kind == Denied }

// KindOf returns the kind of the [CallError] in err: "" for nil, and [Failed] if there is none.
func KindOf(err error) Kind {
	if err == nil {
		return ""
	}
	if callErr, ok := errors.AsType[*CallError](err); ok {
		return callErr.Kind
	}
	return Failed
}

// A Mark is a tool's advice on what to do about its error.
type Mark string

// The marks that [Transient], [Permanent], [Hint] and [Fatal] put on an error.
const (
	MarkTransient Mark = "transient"
	MarkPermanent Mark = "permanent"
	MarkHint      Mark = "hint"
	MarkFatal     Mark = "fatal"
)

// Transient marks an error that a later attempt may not meet, so the call is retried.
// A timeout is retried only if the tool is read-only or idempotent, whatever its mark.
// If the error has a method RetryAfter() time.Duration, the retry waits that long, up to 30 s.
//
// Like the other marks, it keeps the error's text and chain, and gives nil for nil.
func Transient(err error) error { return mark(err, MarkTransient) }

// Permanent marks an error that is never retried.
func Permanent(err error) error { return mark(err, MarkPermanent) }

// InDoubt marks the error of a write that may have taken effect, as when the server has read a request and then fails.
// It is [Permanent], and [OutcomeUnknown] reports it, so a flow asks before it makes the call again.
func InDoubt(err error) error {
	if err == nil {
		return nil
	}
	return Permanent(doubtError{err})
}

type doubtError struct{ error }

func (e doubtError) Unwrap() error { return e.error }

// Hint marks an error that tells the model how to try again. The runtime never retries it, and it counts towards an
// agent's limit on such tries.
func Hint(err error) error { return mark(err, MarkHint) }

// Fatal marks an error that ends the whole batch, and an agent's run.
func Fatal(err error) error { return mark(err, MarkFatal) }

// MarkOf returns the last mark that was put on err, or "".
func MarkOf(err error) Mark {
	if marked, ok := errors.AsType[*markedError](err); ok {
		return marked.mark
	}
	return ""
}

type markedError struct {
	error
	mark Mark
}

func (e *markedError) Unwrap() error { return e.error }

func mark(err error, m Mark) error {
	if err == nil {
		return nil
	}
	return &markedError{err, m}
}

// A rewordedError has a text of its own and keeps its cause.
type rewordedError struct {
	text  string
	cause error
}

// reworded returns err with the given text.
func reworded(err error, text string) error {
	if text == err.Error() {
		return err
	}
	return &rewordedError{text, err}
}

func (e *rewordedError) Error() string { return e.text }
func (e *rewordedError) Unwrap() error { return e.cause }
