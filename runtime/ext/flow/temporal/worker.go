package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// A task goes to another worker once its own has been silent for heartbeatTimeout.
const (
	heartbeatTimeout  = 10 * time.Second
	heartbeatInterval = 2 * time.Second
)

// started is what every heartbeat says. Temporal hands it to the next attempt.
const started = "started"

// stopTimeout is how long the calls under way may go on when a worker stops, so that few outcomes are left unknown.
const stopTimeout = 10 * time.Second

// Serve is a worker for flows, those that they call included, until ctx ends. Tools get the values of ctx, and the
// run's scope. Callbacks run on the worker, outside the workflow's history.
//
// When ctx ends, it waits up to a minute for the callbacks that are due, and by default 10 s for the calls under way.
//
// While runs of an older definition are open, pass that as well: each run goes to the one that it began with.
func Serve(ctx context.Context, c client.Client, taskQueue string, options worker.Options, flows ...*flow.Flow) error {
	if len(flows) == 0 {
		return errors.New("there are no flows to serve")
	}
	s := newServer(ctx)
	s.client = c
	defer s.callbacks.Close()
	w := newWorker(s.ctx, c, taskQueue, options)
	w.RegisterActivityWithOptions(backend{c, taskQueue}.recall, activity.RegisterOptions{Name: recallName})
	w.RegisterActivityWithOptions(s.perform, activity.RegisterOptions{Name: activityName})
	s.register(w, flows...)
	stop := make(chan any)
	defer context.AfterFunc(ctx, func() {
		s.callbacks.Drain() // while there is still a worker for those that are flows
		close(stop)
	})()
	return w.Run(stop)
}

// newWorker returns a worker whose activities get the values of ctx, which must not end.
func newWorker(ctx context.Context, c client.Client, taskQueue string, options worker.Options) worker.Worker {
	options.BackgroundActivityContext = cmp.Or(options.BackgroundActivityContext, ctx)
	options.MaxHeartbeatThrottleInterval = cmp.Or(options.MaxHeartbeatThrottleInterval, heartbeatInterval)
	// The interpreter never blocks, but checking a large value can outlast the default of a second.
	options.DeadlockDetectionTimeout = cmp.Or(options.DeadlockDetectionTimeout, 8*time.Second)
	options.WorkerStopTimeout = cmp.Or(options.WorkerStopTimeout, stopTimeout)
	return worker.New(c, taskQueue, options)
}

type definition struct{ name, digest string }

type server struct {
	client     client.Client
	ctx        context.Context
	programs   map[definition]driver.Program
	callbacks  callback.Queue
	outlasting sync.Map // for the key of a task, the channel that closes when its function has returned
}

func newServer(ctx context.Context) *server {
	return &server{ctx: context.WithoutCancel(ctx), programs: map[definition]driver.Program{}}
}

func (s *server) register(w worker.WorkflowRegistry, flows ...*flow.Flow) {
	for _, f := range flows {
		program := f.Program()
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

func (s *server) Announce(n callback.Notice) { s.callbacks.Add(s.ctx, n) }

func (s *server) Outlast(key string, ended <-chan struct{}) {
	s.outlasting.Store(key, ended)
	go func() {
		<-ended
		s.outlasting.CompareAndDelete(key, ended)
	}()
}

func (s *server) Busy(key string) bool {
	ended, ok := s.outlasting.Load(key)
	if !ok {
		return false
	}
	select {
	case <-ended.(<-chan struct{}):
		return false
	default:
		return true
	}
}

// perform is the activity. A node's failure is its result, so Temporal retries only what was cut off.
func (s *server) perform(ctx context.Context, task driver.Task) (driver.Result, error) {
	program, err := s.program(task.Run)
	if err != nil {
		return driver.Result{}, err
	}
	// An attempt that never reached a worker left no record. Neither did any of version 1.
	info := activity.GetInfo(ctx)
	task.Unknown = task.Unknown || activity.HasHeartbeatDetails(ctx) || info.Attempt > 1 && (task.Idempotent || task.Run.Version == 1)
	if !task.Idempotent {
		// Unlike the activity's own heartbeat, the client's tells whether the server has it. It is refused if the attempt has been given up.
		if err := s.client.RecordActivityHeartbeat(ctx, info.TaskToken, started); err != nil {
			return driver.Result{}, fmt.Errorf("record the call as started: %w", err)
		}
	}
	beating, stop := context.WithCancel(ctx)
	defer stop()
	go heartbeat(beating)
	result, err := program.Perform(ctx, task, s)
	if err != nil {
		return result, errors.New(runtime.MaskCredentials(err.Error()))
	}
	// The answer may go to another worker, which cannot see the function, so nobody is asked until it has returned.
	if ended, ok := s.outlasting.Load(task.Key()); ok && result.Inquire && result.Problem == "" {
		select {
		case <-ended.(<-chan struct{}):
		case <-ctx.Done():
		}
	}
	if err := fits(result); err != nil {
		return driver.Result{Error: "the result is too large: " + err.Error(), Unknown: true}, nil
	}
	return result, nil
}

func heartbeat(ctx context.Context) {
	every(ctx, heartbeatInterval, func() { activity.RecordHeartbeat(ctx, started) })
}

func every(ctx context.Context, interval time.Duration, do func()) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ticks:
			do()
		case <-ctx.Done():
			return
		}
	}
}
