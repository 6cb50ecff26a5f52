package runtime_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/codec"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// bubble runs test on a fake clock, and then lets the calls that it abandoned end.
func bubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(24 * time.Hour)
		test(t)
	})
}

var errBoom = errors.New("boom")

// A payment is the arguments of the typed tool that most tests call.
type payment struct {
	to, token string
	amount    int64
	tags      []string
	pin       string // asked
	bank      bank   // injected
}

type (
	bank       string
	payBinding = runtime.Binding[*payment]
)

const paySchema = `{"type":"object","properties":{"to":{"type":"string"},"amount":{"type":"integer","default":10},` +
	`"tags":{"type":"array","items":{"type":"string"}},"token":{"type":"string","writeOnly":true}},` +
	`"required":["to"],"additionalProperties":false}`

var payFields = []codec.Field{{Name: "to", Required: true}, {Name: "amount", Default: "10"}, {Name: "tags"}, {Name: "token", Secret: true}}

func readPayment(d *codec.Decoder, p *payment) {
	for o := d.Object(payFields); o.Next(); {
		switch o.Key {
		case "to":
			p.to = codec.String[string](d)
		case "amount":
			p.amount = codec.Int[int64](d)
		case "tags":
			p.tags = codec.Slice(d, codec.String[string])
		case "token":
			p.token = codec.String[string](d)
		}
	}
}

func (p *payment) String() string {
	return strings.Join(slices.Concat([]string{fmt.Sprintf("%d to %s", p.amount, p.to)}, p.tags, strings.Fields(p.pin+" "+string(p.bank))), " ")
}

// pay returns a tool, bound as generated code would bind it, that notes each payment in the journal and returns it.
func pay(config runtime.Config, edits ...func(*payBinding)) (*runtime.Tool, *journal) {
	j := new(journal)
	b := payBinding{
		Origin: rand.Text(), // so that no two tests share cached results
		Decode: codec.Arguments(readPayment),
		Run: func(_ context.Context, p *payment) (runtime.Result, error) {
			j.note(p.String())
			return runtime.TextResult(p.String()), nil
		},
	}
	for _, edit := range edits {
		edit(&b)
	}
	return runtime.Bind(runtime.Tool{Name: "pay", InputSchema: []byte(paySchema), Config: config}, b), j
}

func askPIN(b *payBinding) {
	b.AskSchema = []byte(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}},"required":["pin"],"additionalProperties":false}`)
	b.Answer = codec.Answers(func(d *codec.Decoder, p *payment) {
		for o := d.Object([]codec.Field{{Name: "pin", Required: true, Secret: true}}); o.Next(); {
			p.pin = codec.String[string](d)
		}
	})
}

func injectBank(b *payBinding) {
	b.Inject = func(ctx context.Context, p *payment) error { return codec.Inject(ctx, &p.bank) }
}

func origin(name string) func(*payBinding) { return func(b *payBinding) { b.Origin = name } }

// then has the function go on with f once it has noted the payment.
func then(f func(context.Context, *payment) error) func(*payBinding) {
	return func(b *payBinding) {
		run := b.Run
		b.Run = func(ctx context.Context, p *payment) (runtime.Result, error) {
			result, _ := run(ctx, p)
			return result, f(ctx, p)
		}
	}
}

func failing(err error) func(*payBinding) {
	return then(func(context.Context, *payment) error { return err })
}

// sleeping makes the function take its time, whatever its context says.
func sleeping(d time.Duration) func(*payBinding) {
	return then(func(context.Context, *payment) error { time.Sleep(d); return nil })
}

func panicking(b *payBinding) { then(func(context.Context, *payment) error { panic("oh no") })(b) }

func named(name string, tool *runtime.Tool) *runtime.Tool {
	tool.Name = name
	return tool
}

// simple returns a tool that takes any object and returns its own name, unless f fails.
func simple(name string, config runtime.Config, f func(context.Context) error) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, Config: config}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		if f == nil {
			return runtime.TextResult(name), nil
		}
		return runtime.TextResult(name), f(ctx)
	})
}

// echo returns a tool that returns its raw arguments.
func echo(schema string, config runtime.Config) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: "echo", InputSchema: []byte(schema), Config: config}, nil,
		func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
			return runtime.Result{JSON: args}, nil
		})
}

// A journal records what has run.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) note(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
}

func (j *journal) read() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.lines)
}

func (j *journal) want(t *testing.T, lines ...string) {
	t.Helper()
	if got := j.read(); !slices.Equal(got, lines) {
		t.Errorf("ran %q\nwant %q", got, lines)
	}
}

func (j *journal) wantRuns(t *testing.T, n int) {
	t.Helper()
	if got := j.read(); len(got) != n {
		t.Errorf("ran %d times, want %d: %q", len(got), n, got)
	}
}

// must is for the steps that set a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func toolset(tools ...*runtime.Tool) *runtime.Toolset { return must(runtime.NewToolset(tools)) }

func toolsetOf(tool *runtime.Tool, opts ...runtime.Option) *runtime.Toolset {
	return must(runtime.NewToolset([]*runtime.Tool{tool}, opts...))
}

const toAda = `{"to":"ada"}`

// calls makes a call of each "name" or "name args", with the ids "1", "2" and so on. The arguments are toAda unless given.
func calls(specs ...string) []runtime.Call {
	var list []runtime.Call
	for i, spec := range specs {
		name, args, given := strings.Cut(spec, " ")
		if !given {
			args = toAda
		}
		list = append(list, runtime.Call{ID: fmt.Sprint(i + 1), Name: name, Args: []byte(args)})
	}
	return list
}

func run(t *testing.T, set *runtime.Toolset, specs ...string) *runtime.Batch {
	return must(set.Run(t.Context(), calls(specs...)))
}

// stored returns the batch as another process would get it.
func stored(b *runtime.Batch) *runtime.Batch {
	read := new(runtime.Batch)
	return must(read, json.Unmarshal(must(json.Marshal(b)), read))
}

func resume(t *testing.T, set *runtime.Toolset, b *runtime.Batch, decisions ...runtime.Decision) *runtime.Batch {
	return must(set.Resume(t.Context(), stored(b), decisions...))
}

// wantOutcomes checks each call's text if it succeeded, and otherwise its kind, in angle brackets.
func wantOutcomes(t *testing.T, b *runtime.Batch, want ...string) {
	t.Helper()
	var got []string
	for _, o := range b.Outcomes() {
		if o.Err != nil {
			o.Text = "<" + string(runtime.KindOf(o.Err)) + ">"
		}
		got = append(got, o.Text)
	}
	if !slices.Equal(got, want) || b.Paused() != slices.Contains(want, "<pending>") {
		t.Errorf("got %q, paused: %v\nwant %q", got, b.Paused(), want)
	}
}

func wantText(ctx context.Context, t *testing.T, tool *runtime.Tool, args, want string) {
	t.Helper()
	if result, err := tool.Invoke(ctx, []byte(args)); err != nil || result.Text() != want {
		t.Errorf("%.80s: got %q, %v\nwant %q", args, result.Text(), err, want)
	}
}

func errOf(ctx context.Context, tool *runtime.Tool, args string) error {
	_, err := tool.Invoke(ctx, []byte(args))
	return err
}

func wantError(t *testing.T, err error, kind runtime.Kind, parts ...string) {
	t.Helper()
	if _, ok := err.(*runtime.CallError); !ok || runtime.KindOf(err) != kind { //nolint:errorlint // the outermost error must be one
		t.Errorf("got %T of kind %q (%[1]v), want a *CallError of kind %[3]q", err, runtime.KindOf(err), kind)
	}
	wantMessage(t, err, parts...)
}

func wantMessage(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v\nwant %q in it", err, part)
		}
	}
}

func wantElapsed(t *testing.T, start time.Time, want time.Duration) {
	t.Helper()
	if got := time.Since(start); got != want {
		t.Errorf("took %v, want %v", got, want)
	}
}

// answering returns a context in which every request gets the same decision.
func answering(ctx context.Context, d runtime.Decision) context.Context {
	return runtime.WithApprover(ctx, func(context.Context, runtime.Request) (runtime.Decision, error) { return d, nil })
}

var (
	gated    = runtime.Config{Approval: new(true)}
	external = runtime.Config{External: new(true)}
	cached   = runtime.Config{Cache: new(true)}
	barrier  = runtime.Config{Sequential: new(true)}
	unset    runtime.Config
)
