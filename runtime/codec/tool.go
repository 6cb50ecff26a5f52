package codec

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// Schema returns a schema that generated code spells over several lines, without the white space.
func Schema(indented string) json.RawMessage {
	var out bytes.Buffer
	if err := json.Compact(&out, []byte(indented)); err != nil {
		panic("toolgen: a generated schema was edited and is no longer JSON: " + err.Error())
	}
	return out.Bytes()
}

// Result makes a call's result from what its function returned.
func Result[T any](v T, err error, write func(*Encoder, T)) (runtime.Result, error) {
	if err != nil {
		return runtime.Result{}, err
	}
	out, err := encode(v, write)
	return runtime.Result{JSON: out}, runtime.Permanent(err)
}

// NoResult makes the result of a function that returns no value.
func NoResult(err error) (runtime.Result, error) {
	return runtime.Result{}, err
}

// Inject sets *v to the value of its type that the host provided.
func Inject[T any](ctx context.Context, v *T) error {
	provided, ok := runtime.Provided[T](ctx)
	if !ok {
		name := strings.TrimPrefix(fmt.Sprintf("%T", v), "*")
		return fmt.Errorf("the host provided no %s; it must call runtime.Provide[%[1]s](ctx, value)", name)
	}
	*v = provided
	return nil
}

// Answers turns the reader of a tool's ask parameters into its binding's Answer function.
func Answers[A any](read func(*Decoder, A)) func(args A, input []byte) error {
	return func(args A, input []byte) error {
		_, err := Arguments(func(d *Decoder) A {
			read(d, args)
			return args
		})(input, false)
		return err
	}
}

// Supplied returns the function that checks a result which the host supplies for an
// external tool, and writes it as the tool itself would have.
func Supplied[T any](read func(*Decoder) T, write func(*Encoder, T)) func(result []byte) ([]byte, error) {
	return func(result []byte) ([]byte, error) {
		if len(result) > scan.MaxSize {
			return nil, fmt.Errorf("the result is larger than the limit of %d MiB", scan.MaxSize>>20)
		}
		v, err := Decode(string(result), true, read)
		if err != nil {
			return nil, err
		}
		return encode(v, write)
	}
}
