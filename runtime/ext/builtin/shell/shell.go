// Package shell has the tool shell, which runs one program.
//
// Despite the name, no shell is involved. The command is split into words with POSIX quoting, and is refused if it holds
// any of | & ; < > ( ) $ ` or a line break, quoted or not. Shells, sudo, dd, kill and their kin, and wrappers such as env
// and xargs, are blocked by their base name. Without allowed_commands, a person must approve every call,
// unless a policy turns approval off.
//
// Only allowed_commands is a real boundary. The block list catches accidents, and any interpreter gets round it.
// root_dir is just where the program starts: it has all the rights of the host's user, and can read or write any file that
// its arguments name, tools.yaml included. So allow only programs that are safe with any arguments. find, git, make,
// sed, awk and tar, for example, can all run others.
//
// The program has no input and no terminal. It gets PATH, HOME, the locale, the time zone and the temporary folder from
// the host's environment, and whatever env adds. The first 30,000 bytes of each output stream are kept. At the call's
// deadline, and when the program ends, its process group is killed; on Windows its job is, and batch files are refused.
// On Unix the group is killed too if the host is, by a /bin/sh that waits beside it; on Linux without /bin/sh, only the
// program itself is. A process that leaves the group, as a daemon does, lives on.
//
// In a flow, an exit code other than 0 fails the node unless that has any_status, and so does output that is not UTF-8.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/child"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

//go:generate toolgen

const maxOutputBytes = 30_000

// Config configures shell.
type Config struct {
	// The folder that programs start in. By default that of tools.yaml, or in Go the working directory.
	RootDir string `json:"root_dir,omitempty"`
	// The only programs that may run, by their names in the host's PATH. With none, every call needs approval.
	AllowedCommands []string `json:"allowed_commands,omitempty"`
	// Variables to add to the program's environment.
	Env map[string]string `json:"env,omitempty"` //toolgen:field secret
}

// A Shell has the tool shell.
type Shell struct{ runner *runner }

// The tool's method is on a type of its own, so that Shell can add to the generated description.
type runner struct {
	dir     *rootdir.Dir
	allowed []string
	env     []string
}

// New returns a shell, or an error if an allowed command could never run.
func New(config Config) (*Shell, error) {
	dir, err := rootdir.New(config.RootDir)
	if err != nil {
		return nil, err
	}
	for _, name := range config.AllowedCommands {
		switch {
		case name == "" || strings.ContainsAny(name, `/\ `):
			return nil, fmt.Errorf("allowed_commands: %q must be a program's name, with no folder and no arguments", name)
		case blocked(name):
			return nil, fmt.Errorf("allowed_commands: %q is always blocked", name)
		}
	}
	r := &runner{dir: dir, allowed: slices.Clone(config.AllowedCommands)}
	for name, value := range config.Env {
		if name == "" || strings.Contains(name, "=") {
			return nil, errors.New("env: a variable's name is empty or holds =")
		}
		r.env = append(r.env, name+"="+value)
	}
	return &Shell{r}, nil
}

// ShellTool returns the tool shell, with a description that names the allowed programs.
func (s *Shell) ShellTool() *runtime.Tool {
	tool := s.runner.shellTool()
	if allowed := s.runner.allowed; len(allowed) > 0 {
		tool.Description += "\n\nOnly these programs are allowed: " + strings.Join(allowed, ", ") + "."
	}
	return tool
}

// Tools returns the one tool that [Shell.ShellTool] does.
func (s *Shell) Tools() []*runtime.Tool { return []*runtime.Tool{s.ShellTool()} }

type outcome struct {
	// 0 means success, and -1 that a signal ended the program.
	ExitCode  int    `json:"exit_code"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Truncated bool   `json:"truncated,omitempty"`
	// What was left out, or which signal came.
	Notes []string `json:"notes,omitempty"`
}

// Runs one program, and returns its exit code and output. There is no shell: pipes, redirection, variables and
// several commands in one call are refused, and * and ~ are not expanded.
//
// Args:
//   - command: The program and its arguments, such as: grep -rn "two words" docs
//
//toolgen:tool destructive sequential guard=check approval=unlisted
//toolgen:param command maxlen=100000
func (r *runner) shell(ctx context.Context, command string) (outcome, error) {
	args, err := r.parse(command)
	if err != nil {
		return outcome{}, err
	}
	// A missing folder would otherwise be reported as a missing program.
	if _, err := r.dir.Stat("."); err != nil {
		return outcome{}, err
	}
	exit, err := child.Command{Args: args, Dir: r.dir.Path(), Env: r.env, Limit: whole.Bytes(ctx, maxOutputBytes)}.Run(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return outcome{}, &runtime.CallError{Kind: runtime.Timeout, Err: fmt.Errorf(
			"%s ran out of time and was killed; its output so far:\n%s%s", args[0], brief(exit.Stdout), brief(exit.Stderr))}
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return outcome{}, runtime.Hint(fmt.Errorf("there is no program %q; shell commands such as cd do not exist here", args[0]))
	case err != nil:
		return outcome{}, fmt.Errorf("%s could not run: %w", args[0], err)
	}
	if !exit.State.Success() {
		said := strings.TrimSpace(cmp.Or(text(exit.Stderr), text(exit.Stdout)))
		if err := whole.Failure(ctx, "%s ended with %s: %.2000q", args[0], exit.State, said); err != nil {
			// A signal gives -1. A script whose own child met one passes that on as 128 plus its number.
			if code := exit.State.ExitCode(); code < 0 || code > 128 {
				err = runtime.InDoubt(err)
			}
			return outcome{}, err
		}
	}
	truncated := exit.Stdout.Dropped+exit.Stderr.Dropped > 0
	if truncated {
		whole.TooLong(ctx, "the output of "+args[0])
	} else if !utf8.Valid(exit.Stdout.Data) {
		whole.Missing(ctx, "the output of %s is not UTF-8 text; have it write to a file", args[0])
	}
	return outcome{exit.State.ExitCode(), text(exit.Stdout), text(exit.Stderr), truncated, remarks(exit)}, nil
}

func (r *runner) check(command string) error {
	_, err := r.parse(command)
	return err
}

func (r *runner) unlisted() bool { return len(r.allowed) == 0 }

func text(output child.Output) string {
	return strings.ToValidUTF8(string(output.Data), "\ufffd")
}

// brief is for an error, which stays short whoever reads the result.
func brief(output child.Output) string { return cut.Ellipsis(text(output), maxOutputBytes) }

func remarks(exit child.Exit) (notes []string) {
	if !exit.State.Exited() {
		notes = append(notes, fmt.Sprintf("Ended by %s.", exit.State))
	}
	if n := exit.Stdout.Dropped; n > 0 {
		notes = append(notes, fmt.Sprintf("stdout is cut: %d more bytes followed.", n))
	}
	if n := exit.Stderr.Dropped; n > 0 {
		notes = append(notes, fmt.Sprintf("stderr is cut: %d more bytes followed.", n))
	}
	return notes
}
