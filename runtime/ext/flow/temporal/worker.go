package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// A task goes to another worker once its own has been silent for heartbeatTimeout.
const (
	heartbeatTimeout  = 10 * time.Second
	heartbeatInterval = 2 * time.Second
)

// Serve is a worker for flows, those that they call included, until ctx ends. Tools get the values of ctx.
// It then waits for the callbacks that are due, a minute at most.
//
// While runs of an older definition are open, pass that as well: each run goes to the one that it began with.
func Serve(ctx context.Context, c client.Client, taskQueue string, options worker.Options, flows ...*flow.Flow) error {
	if len(flows) == 0 {
		return errors.New("there are no flows to serve")
	}
	s := newServer(ctx)
	defer s.callbacks.Close()
	options.BackgroundActivityContext = cmp.Or(options.BackgroundActivityContext, s.ctx)
	options.MaxHeartbeatThrottleInterval = cmp.Or(options.MaxHeartbeatThrottleInterval, heartbeatInterval)
	// The interpreter never blocks, but checking a large value can outlast the default of a second.
	options.DeadlockDetectionTimeout = cmp.Or(options.DeadlockDetectionTimeout, 8*time.Second)
	w := worker.New(c, taskQueue, options)
	w.RegisterActivityWithOptions(s.perform, activity.RegisterOptions{Name: activityName})
	s.register(w, flows...)
	stop := make(chan any)
	defer context.AfterFunc(ctx, func() {
		s.callbacks.Drain() // while there is still a worker for those that are flows
		close(stop)
	})()
	return w.Run(stop)
}

type definition struct{ name, digest string }

type server struct {
	ctx       context.Context
	programs  map[definition]driver.Program
	callbacks callback.Queue
}

func newServer(ctx context.Context) *server {
	return &server{ctx: context.WithoutCancel(ctx), programs: map[definition]driver.Program{}}
}

func (s *server) register(w worker.WorkflowRegistry, flows ...*flow.Flow) {
	for _, f := range flows {
		program := driver.ProgramOf(f)
		s.programs[definition{program.Name(), program.Digest()}] = program
		w.RegisterWorkflowWithOptions(s.interpret, workflow.RegisterOptions{Name: program.Name(), DisableAlreadyRegisteredCheck: true})
	}
}

func (s *server) program(run driver.Header) (driver.Program, error) {
	if program := s.programs[definition{run.Flow, run.Digest}]; program != nil && run.Version <= driver.Version {
		return program, nil
	}
	return nil, fmt.Errorf("run %s of %s: %w, so this worker leaves it to another", run.ID, run.Flow, flow.ErrChanged)
}

func (s *server) announce(n callback.Notice) { s.callbacks.Add(s.ctx, n) }

// perform is the activity. A node's failure is its result, so Temporal retries only what was cut off.
func (s *server) perform(ctx context.Context, task driver.Task) (driver.Result, error) {
	program, err := s.program(task.Run)
	if err != nil {
		return driver.Result{}, err
	}
	beating, stop := context.WithCancel(ctx)
	defer stop()
	go heartbeat(beating)
	return program.Perform(ctx, task, s.announce)
}

func heartbeat(ctx context.Context) {
	for ticks := time.Tick(heartbeatInterval); ; {
		select {
		case <-ticks:
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}
