package runtime

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// A Binding is the code behind a tool whose decoded arguments are an A.
// Generated code fills it in; by hand, [NewTool] is the easier way.
// Decode and Run are required.
type Binding[A any] struct {
	// Origin names a function that has no receiver, the same in every process. Only such tools share cached results.
	Origin string

	// Decode validates the model's arguments. Its error goes to the model.
	Decode func(args []byte, strict bool) (A, error)

	// Inject adds the values that the host provides.
	Inject func(context.Context, A) error

	// AskSchema describes the values that the user supplies, and Answer validates and adds them.
	AskSchema json.RawMessage
	Answer    func(args A, input []byte) error

	// Validate checks the arguments once they are whole, with the host's and the user's values. Its error goes to the model.
	Validate func(A) error

	Guard         func(context.Context, A) error
	NeedsApproval func(context.Context, A) (bool, error)
	Before        func(context.Context, A) error
	Run           func(context.Context, A) (Result, error)
	After         func(context.Context, A, Result, error)

	// Supply validates the result that the host gives for an external call, and returns it in its final form.
	Supply func(result []byte) ([]byte, error)
}

// Bind returns a tool with the definition of t and the code of b.
func Bind[A any](t Tool, b Binding[A]) *Tool {
	code := &binding{
		origin:    b.Origin,
		instance:  sync.OnceValue(rand.Text),
		schema:    lazySchema(t.InputSchema),
		output:    lazySchema(t.OutputSchema),
		askSchema: b.AskSchema,
		asked:     lazySchema(b.AskSchema),
		decode:    func(args []byte, strict bool) (any, error) { return b.Decode(args, strict) },
		inject:    untyped(b.Inject),
		guard:     untyped(b.Guard),
		before:    untyped(b.Before),
		run:       func(ctx context.Context, args any) (Result, error) { return b.Run(ctx, args.(A)) },
		supply:    b.Supply,
	}
	if b.Answer != nil {
		code.answer = func(args any, input []byte) error { return b.Answer(args.(A), input) }
	}
	if b.Validate != nil {
		code.validate = func(args any) error { return b.Validate(args.(A)) }
	}
	if b.NeedsApproval != nil {
		code.needsApproval = func(ctx context.Context, args any) (bool, error) { return b.NeedsApproval(ctx, args.(A)) }
	}
	if b.After != nil {
		code.after = func(ctx context.Context, args any, result Result, err error) { b.After(ctx, args.(A), result, err) }
	}
	t.binding, t.layers = code, nil
	return &t
}

func untyped[A any](f func(context.Context, A) error) func(context.Context, any) error {
	if f == nil {
		return nil
	}
	return func(ctx context.Context, args any) error { return f(ctx, args.(A)) }
}

// A binding is a Binding with its type erased, so that one pipeline serves all tools. Copies of a Tool share it.
type binding struct {
	origin    string
	instance  func() string // tells this binding from all others in cache keys
	raw       bool          // built by NewTool
	schema    func() *parsedSchema
	output    func() *parsedSchema
	askSchema json.RawMessage
	asked     func() *parsedSchema
	abandoned abandonedCalls

	decode                func(args []byte, strict bool) (any, error)
	answer                func(args any, input []byte) error
	validate              func(args any) error
	inject, guard, before func(context.Context, any) error
	needsApproval         func(context.Context, any) (bool, error)
	run                   func(context.Context, any) (Result, error)
	after                 func(context.Context, any, Result, error)
	supply                func(result []byte) ([]byte, error)
}

type parsedSchema struct {
	text       string
	tree       *jsontree.Value
	hasSecrets bool
}

// lazySchema parses a schema on first use, which most tools never come to.
// One that is not JSON constrains nothing here; NewToolset refuses it.
func lazySchema(schema json.RawMessage) func() *parsedSchema {
	return sync.OnceValue(func() *parsedSchema {
		tree, err := jsontree.ParseSchema(schema)
		if err != nil {
			return &parsedSchema{}
		}
		return &parsedSchema{string(schema), tree, conform.HasSecrets(tree)}
	})
}

// NewTool returns a tool with the definition of t whose function takes raw JSON.
//
// The arguments are made plain first, by t's input schema: wrappers that lose nothing
// are undone, and null for an optional value is dropped. Defaults are not filled in.
// Then validate, if not nil, checks them; its error goes to the model.
//
// With a nil validate, nothing is checked against the schema. Package schema makes a validator that refuses
// arguments as a generated tool does.
func NewTool(t Tool, validate func(args json.RawMessage) error, run func(ctx context.Context, args json.RawMessage) (Result, error)) *Tool {
	if t.InputSchema == nil {
		t.InputSchema = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	t.TakesContext = true
	var schema func() *parsedSchema
	tool := Bind(t, Binding[json.RawMessage]{
		Decode: func(args []byte, strict bool) (json.RawMessage, error) {
			plain, err := conform.Arguments(schema().tree, args, conform.Options{Strict: strict})
			if err == nil && validate != nil {
				err = validate(plain)
			}
			return plain, err
		},
		Run: run,
	})
	schema, tool.binding.raw = tool.binding.schema, true
	return tool
}
