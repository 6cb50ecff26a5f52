//go:build integration

package host_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func TestIntegrationFlowWorker(t *testing.T) {
	path, addr := writeFlows(t), servertest.Temporal(t)
	ctx, stop := context.WithCancel(t.Context())
	exited := make(chan int, 1)
	go func() {
		exited <- host.Run(ctx, []string{"-f", path, "flow", "worker", "--temporal", addr}, strings.NewReader(""), io.Discard, io.Discard)
	}()
	pauseAndResume(t, path, "--temporal", addr)
	runOn(t, path, "flow", "status", "one").has(t, 2, "", "no such run") // none of it was embedded
	if stop(); <-exited != 0 {
		t.Error("the worker did not exit cleanly")
	}
}
