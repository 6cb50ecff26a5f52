package embedded

import (
	"context"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// survey is the [store.Surveyor] of a flow. Of all that the machine would do next, it stores only the pauses at calls in doubt.
func (b *Backend) survey(ctx context.Context, job *store.Job, host Host) (*store.Stop, error) {
	l, entries := newLedger(), job.Entries()
	steps, err := l.restore(entries)
	if err != nil || !slices.ContainsFunc(steps, wasCutOff) { // the flow is not built, which may start servers
		return nil, err
	}
	run, err := b.header(ctx, job.ID())
	if err != nil {
		return nil, err
	}
	program, _, err := host.Prepare(ctx, run)
	if err != nil {
		return nil, err
	}
	run.Input, run.Caller = driver.JSON(entries[inputEntry]), driver.JSON(entries[callerEntry])
	dry := &dryRun{changed: map[string]driver.Step{}}
	machine := program.Machine(run, steps, dry)
	machine.Start()
	for _, asked := range dry.tasks {
		path := asked.task.Path
		t := &try{program: program, task: asked.task, earlier: l.attempts[path], section: job.Section(ctx, path)}
		result, inquires := t.doubt(ctx)
		if !inquires || machine.End() != nil {
			continue
		}
		if asked.then(result); !t.detour {
			l.forget(path)
		}
		l.add(dry.changed[path])
		delete(dry.changed, path)
	}
	if err := job.Save(l.checkpoint(nil, false, program.Mask)); err != nil || len(dry.changed) > 0 || machine.End() != nil || !machine.Resting() {
		return nil, err
	}
	return &store.Stop{Wake: dry.wake}, nil
}

func wasCutOff(step driver.Step) bool {
	return step.State == driver.Running && (step.Started || step.Unknown)
}

// doubt returns what perform would ask a person in place of doing the task, if it would.
func (t *try) doubt(ctx context.Context) (_ driver.Result, inquires bool) {
	if t.earlier == nil {
		return t.program.Doubt(ctx, t.task)
	}
	doubts := t.section.Doubts()
	answered := slices.ContainsFunc(t.task.Decisions, func(d runtime.Decision) bool {
		return slices.ContainsFunc(doubts, func(r runtime.Request) bool { return r.ID == d.ID })
	})
	switch {
	case doubts == nil || answered:
		return driver.Result{}, false
	case t.task.Agent:
		return t.ask(doubts), true
	}
	return t.program.Doubt(ctx, t.task)
}

// A dryRun is a [driver.Executor] that notes what it is asked for, and does none of it.
type dryRun struct {
	changed map[string]driver.Step // by path
	tasks   []askedTask
	wake    time.Time // of the first timer
}

type askedTask struct {
	task driver.Task
	then func(driver.Result)
}

func (*dryRun) Now() time.Time { return time.Now() }

func (*dryRun) Fits(driver.JSON) error { return nil }

func (*dryRun) Announce(callback.Notice) {}

func (d *dryRun) Checkpoint(step driver.Step) { d.changed[step.Path] = step }

func (d *dryRun) Perform(task driver.Task, then func(driver.Result)) {
	d.tasks = append(d.tasks, askedTask{task, then})
}

func (d *dryRun) Sleep(until time.Time, _ func()) {
	if d.wake.IsZero() || until.Before(d.wake) {
		d.wake = until
	}
}
