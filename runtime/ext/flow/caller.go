package flow

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// storedCaller returns the caller in ctx as a run's header holds them.
func storedCaller(ctx context.Context) (driver.JSON, error) {
	caller := runtime.CallerOf(ctx)
	if caller.IsZero() {
		return "", nil
	}
	data, err := json.Marshal(caller)
	if err != nil {
		return "", fmt.Errorf("the caller's claims cannot be stored with the run: %w", err)
	}
	return driver.JSON(data), nil
}

// withEveryPermission is for finding a node's tool. A flow is defined once, and each run's caller is checked as the node runs.
func withEveryPermission(ctx context.Context) context.Context {
	caller := runtime.CallerOf(ctx)
	caller.Operator = true
	return runtime.WithCaller(ctx, caller)
}
