package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/codec"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// This file is the tool with which the model reads what was cut or cleared.
// Like a typed answer it stays outside the toolset, whose defaults and filters are not meant for it.

const (
	readerName      = "read_result"
	otherReaderName = "toolgen_" + readerName // for an agent that has a tool of the first
	withID          = " with id "
	readerSchema    = `{"type":"object","properties":{` +
		`"id":{"type":"string","description":"As the note in the result gives it."},` +
		`"path":{"type":"string","description":"A JSON pointer to one part, such as /rows/120/name. Leave it out for the whole."},` +
		`"offset":{"type":"integer","description":"The first item of a list, key of an object or byte of a text to read, from 0."}` +
		`},"required":["id"],"additionalProperties":false}`
)

type reading struct {
	id, path string
	offset   int
}

// readers has the tool under each of its names.
var readers = sync.OnceValue(func() map[string]*runtime.Tool {
	tools := map[string]*runtime.Tool{}
	for _, name := range []string{readerName, otherReaderName} {
		tools[name] = runtime.Bind(runtime.Tool{
			Name: name, Description: "Reads on in a result that was cut, or reads one that was cleared, without running its tool again.",
			InputSchema: json.RawMessage(readerSchema), TakesContext: true, Config: runtime.Config{ReadOnly: true, Retries: new(0), Deferred: new(false)},
		}, runtime.Binding[*reading]{Decode: codec.Arguments(decodeReading), Run: func(ctx context.Context, r *reading) (runtime.Result, error) {
			return ctx.Value(frameKey{}).(*frame).loop.read(ctx, *r)
		}})
	}
	return tools
})

func decodeReading(d *codec.Decoder, r *reading) {
	o := d.Object([]codec.Field{{Name: "id", Required: true}, {Name: "path"}, {Name: "offset"}})
	for o.Next() {
		switch o.Key {
		case "id":
			r.id = codec.String[string](d)
		case "path":
			r.path = codec.String[string](d)
		case "offset":
			r.offset = codec.Int[int](d)
		}
	}
}

func (l *loop) nameOfReader() string {
	if l.known[readerName] != nil {
		return otherReaderName
	}
	return readerName
}

func (l *loop) reader() *runtime.Tool { return readers()[l.nameOfReader()] }

func (l *loop) advice(id string) string { return "call " + l.nameOfReader() + withID + id }

func mayRead(call runtime.Call) bool { return call.Name == readerName || call.Name == otherReaderName }

func (l *loop) isRead(call runtime.Call) bool {
	return mayRead(call) && call.Name == l.nameOfReader() && l.look().readable
}

// withoutReads returns the calls that are not for the reader.
func (l *loop) withoutReads(calls []runtime.Call) []runtime.Call {
	if !slices.ContainsFunc(calls, l.isRead) {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), l.isRead)
}

// withReads answers the reader's calls, and puts their outcomes in their places among the others.
func (l *loop) withReads(calls []runtime.Call, others []runtime.Outcome) (outcomes []runtime.Outcome) {
	if len(others) == len(calls) || !slices.ContainsFunc(calls, mayRead) {
		return others
	}
	for _, call := range calls {
		if len(others) > 0 && others[0].Call.Name == call.Name {
			outcomes, others = append(outcomes, others[0]), others[1:]
		} else if mayRead(call) {
			l.emitStart(call)
			outcome := runtime.Outcome{Call: call}
			outcome.Result, outcome.Err = l.reader().Invoke(l.ctx, call.Args)
			if outcome.Text = cmp.Or(outcome.Result.Text(), "(empty)"); outcome.Err != nil {
				outcome.Text = outcome.Err.Error()
			}
			l.emitOutcome(outcome)
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

func (l *loop) read(ctx context.Context, r reading) (runtime.Result, error) {
	text, media, err := l.whole(ctx, r.id)
	if err != nil {
		return runtime.Result{}, err
	}
	limit := min(cmp.Or(l.set.TextLimit(), math.MaxInt), l.config.Budget.tokens()) // in bytes, so a third of the budget
	page, err := clip.Page(text, r.path, r.offset, limit, l.advice(r.id))
	if err != nil {
		return runtime.Result{}, runtime.Hint(err)
	}
	if r.path != "" || r.offset > 0 {
		media = nil
	}
	return runtime.TextResult(page, media...), nil
}

// whole returns a result that was kept or is in the conversation, if the caller holds what its tool requires.
func (l *loop) whole(ctx context.Context, id string) (text string, _ []runtime.Media, _ error) {
	if strings.HasPrefix(id, keptPrefix) {
		result, err := l.kept(ctx, id)
		if missing := slices.DeleteFunc(slices.Clone(result.Requires), runtime.CallerOf(ctx).Has); len(missing) > 0 {
			return "", nil, &runtime.PermissionError{Required: result.Requires, Missing: missing}
		}
		return result.text, nil, err
	}
	var i, j uint
	if _, err := fmt.Sscanf(id, placeFormat, &i, &j); err != nil || i >= uint(len(l.run.Messages)) || j >= uint(len(l.run.Messages[i].Outcomes)) {
		return "", nil, runtime.Hint(errors.New("no result has that id; give the one from its note"))
	}
	outcome := l.run.Messages[i].Outcomes[j]
	if outcome.Call.Name == l.nameOfReader() && outcome.Err == nil { // it is as guarded as what it read
		var earlier struct{ ID string }
		_ = json.Unmarshal(outcome.Call.Args, &earlier)
		if err := l.mayReread(ctx, earlier.ID, i); err != nil {
			return "", nil, err
		}
	}
	_, err := l.set.Lookup(l.callContext(), outcome.Call.Name)
	if forbidden, ok := errors.AsType[*runtime.PermissionError](err); ok {
		return "", nil, forbidden
	}
	if outcome.ShowResult || outcome.Err != nil {
		return outcome.Text, nil, nil
	}
	return outcome.Text, slices.DeleteFunc(slices.Clone(outcome.Result.Media), runtime.Media.IsText), nil
}

// mayReread checks the id that the reader's call in the ith message had.
func (l *loop) mayReread(ctx context.Context, id string, i uint) error {
	var earlier uint
	if _, err := fmt.Sscanf(id, "m%d", &earlier); err == nil && earlier >= i { // the host has moved the messages since
		return errNotKept
	}
	_, _, err := l.whole(ctx, id)
	return err
}
