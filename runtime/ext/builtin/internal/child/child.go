// Package child runs a program with a minimal environment and capped output, and leaves none of its processes behind.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"
)

// A Command is a program to run.
type Command struct {
	Args []string
	Dir  string
	// Env holds NAME=value pairs, which are added to the few that every program needs.
	Env []string
	// Limit is how many bytes of each stream are kept.
	Limit int
}

// An Exit is how a program ended.
type Exit struct {
	Stdout, Stderr Output
	// State tells the exit code or the signal.
	State *os.ProcessState
}

// Output is the start of a stream.
type Output struct {
	Data []byte
	// Dropped counts the bytes that came after Data.
	Dropped int64

	limit int
}

func (o *Output) Write(p []byte) (int, error) {
	n := min(len(p), o.limit-len(o.Data))
	o.Data = append(o.Data, p[:n]...)
	o.Dropped += int64(len(p) - n)
	return len(p), nil
}

var inherited = []string{
	"PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR",
	"SYSTEMROOT", "PATHEXT", "USERPROFILE", "TEMP", "TMP", // Windows
}

// Run waits for the program. An exit code is no error. If ctx ends first, Run returns its error and the output so far.
func (c Command) Run(ctx context.Context) (Exit, error) {
	// A call returns at its deadline without waiting for its function, and the host may then exit. The kill must come before.
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/10, 250*time.Millisecond)))
		defer cancel()
	}
	exit := Exit{Stdout: Output{limit: c.Limit}, Stderr: Output{limit: c.Limit}}
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.environment(), &exit.Stdout, &exit.Stderr
	cmd.WaitDelay = time.Second // for a process left in the background that holds the output open
	err := runGroup(cmd)
	exit.State = cmd.ProcessState
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case err != nil && ctx.Err() != nil:
		return exit, ctx.Err()
	case exited, errors.Is(err, exec.ErrWaitDelay):
		return exit, nil
	}
	return exit, err
}

func (c Command) environment() []string {
	env := []string{} // nil would pass on everything
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return append(env, c.Env...)
}
