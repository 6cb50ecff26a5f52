//go:build integration

package temporal_test

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

const margin = 50 * time.Millisecond

// TestIntegrationVictimProcess is the body of the workers that TestIntegrationKills starts.
func TestIntegrationVictimProcess(t *testing.T) {
	addr, dir, ok := strings.Cut(os.Getenv("FLOW_TEST_VICTIM"), " ")
	if !ok {
		t.Skip("only for a process of its own")
	}
	ctx, stop := signal.NotifyContext(t.Context(), syscall.SIGTERM)
	defer stop()
	c := dial(t, addr)
	trial := suite.NewTrial(t, temporal.NewEngine(c, "trial"), dir, margin)
	go func() {
		select { // most of a worker's short life would otherwise go on connecting
		case <-trial.Calling:
		case <-time.After(5 * time.Second):
		}
		fmt.Println("ready")
	}()
	// A worker that takes few tasks leaves few runs standing still when it dies.
	options := worker.Options{
		WorkerStopTimeout: time.Millisecond, StickyScheduleToStartTimeout: 100 * time.Millisecond,
		MaxConcurrentActivityExecutionSize: 8, MaxConcurrentActivityTaskPollers: 8, MaxConcurrentWorkflowTaskExecutionSize: 2,
	}
	if err := temporal.Serve(ctx, c, "trial", options, trial.Flow, trial.Nested); err != nil {
		t.Fatal(err)
	}
}

// Many runs go at once, as one whose worker has died stands still until Temporal notices.
// One worker lives throughout, to answer queries. It makes no calls.
func TestIntegrationKills(t *testing.T) {
	addr, dir := servertest.Temporal(t), t.TempDir()
	c := dial(t, addr)
	trial := suite.NewTrial(t, temporal.NewEngine(c, "trial"), dir, margin)
	serveWith(t, c, "trial", worker.Options{LocalActivityWorkerOnly: true}, trial.Flow, trial.Nested)
	killing, stop := context.WithCancel(t.Context())
	var runs atomic.Int32
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for killing.Err() == nil {
				i := int(runs.Add(1)) - 1
				// A call may fail with its worker. The run is lost only if no later one can finish it.
				for tries := 1; t.Context().Err() == nil; tries++ {
					err := trial.Finish(t.Context(), i)
					if err == nil {
						break
					}
					if t.Log(err); tries == 20 {
						t.Errorf("run %d is lost", i)
						return
					}
					time.Sleep(time.Second)
				}
			}
		})
	}
	suite.Kill(t, "TestIntegrationVictimProcess", *suite.Kills, 3*margin, func() string { return addr + " " + dir })
	stop()
	serve(t, c, "trial", trial.Flow, trial.Nested)
	callers.Wait()
	trial.Check(*suite.Kills, int(runs.Load()))
}
