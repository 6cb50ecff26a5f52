package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Call is what a provider that takes the caller is run for.
type Call struct {
	Context context.Context
	Caller  runtime.Caller
}

type callProvider struct {
	name    string
	provide func(*Call) error
}

// PerCall has a provider run before each call of a tool, and again when one goes on after a pause.
func (d *Driver) PerCall(tool, provider string, provide func(*Call) error) {
	d.perCall[tool] = append(d.perCall[tool], callProvider{provider, provide})
}

// ProvideToCall gives value to the call's inject parameters of its type, and returns err.
func ProvideToCall[T any](call *Call, value T, err error) error {
	call.Context = runtime.Provide(call.Context, value)
	return err
}

// forCaller returns ctx with the command's caller, and the values that are provided for them.
func (d *Driver) forCaller(ctx context.Context, command Command) (_ context.Context, err error) {
	call := Call{Context: ctx}
	if command.Caller != nil {
		if err := json.Unmarshal(command.Caller, &call.Caller); err != nil {
			return nil, err
		}
		call.Context = runtime.WithCaller(ctx, call.Caller)
	}
	defer func() {
		if cause := recover(); cause != nil { // which must not end the calls of everyone else
			text := runtime.MaskCredentials(fmt.Sprint(cause))
			err = &runtime.CallError{Kind: runtime.Panic, Err: errors.New("a provider panicked"), Stack: append([]byte(text+"\n"), debug.Stack()...)}
		}
	}()
	for _, p := range d.perCall[command.Tool] {
		if err := p.provide(&call); err != nil {
			return nil, fmt.Errorf("the provider %s failed: %w", p.name, err)
		}
	}
	return call.Context, nil
}
