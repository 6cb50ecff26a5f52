// Package cli is the toolgen command, as a function.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
	"github.com/toolgen-dev/toolgen/generator/internal/vettool"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// Run runs toolgen in the working directory, with the arguments that follow the program's name.
//
// It returns the exit code: 0 when done, 1 if output is out of date, there is advice, a change is breaking or a call failed,
// 2 if it could not do the job, and 3 if a call paused with nobody to ask.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if _, isFile := stderr.(*os.File); !isFile {
		stderr = &lockedWriter{w: stderr}
	}
	if vettool.IsCalled(args) {
		return vettool.Run(args, stdout, stderr)
	}
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	if mistakes, ok := errors.AsType[diag.Mistakes](err); ok {
		for _, d := range mistakes {
			d.Pos.Filename = relative(d.Pos.Filename)
			fmt.Fprintln(stderr, d)
		}
	} else if err != nil {
		fmt.Fprintln(stderr, "toolgen:", err)
	}
	return toolcli.ExitCode(err)
}

// An exit is the error of a command that has said all there is to say.
type exit int

const (
	exitFindings exit = 1
	exitUnable   exit = 2
)

func (e exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

// An app holds the flags that all commands share.
type app struct {
	tags    []string
	targets targetList
}

// analyze returns the packages in their intermediate form, or their mistakes as the error.
func (a *app) analyze(ctx context.Context, patterns []string, checks ...project.Check) ([]*ir.Package, error) {
	packages, err := project.Load(ctx, load.Config{Patterns: patterns, Tags: a.tags}, append(checks, a.targets.check)...)
	if _, loaded := errors.AsType[diag.Mistakes](err); err != nil && !loaded {
		err = explainPatterns(patterns, err)
	}
	return packages, err
}

func newRoot() *cobra.Command {
	a := &app{}
	root := a.withTargets(a.generateCommand())
	root.Version = toolcli.Version(project.ModulePath)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if strings.Contains(err.Error(), "unknown shorthand flag: 'p'") && strings.HasSuffix(cmd.Use, "[packages]") {
			return fmt.Errorf("%w; only call, serve and dev take -p, so name the packages without it", err)
		}
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	root.PersistentFlags().Var((*tagList)(&a.tags), "tags", `build tags, separated by commas; see "toolgen help builds"`)
	root.PersistentFlags().FuncP("directory", "C", "change to this `folder` first", os.Chdir)
	root.AddCommand(
		a.withTargets(a.checkCommand()),
		a.lintCommand(),
		a.diffCommand(),
		a.withLeftOut(a.describing(toolcli.List)),
		a.describing(toolcli.Schema),
		a.callCommand(),
		a.serveCommand(),
		a.devCommand(),
		a.initCommand(),
		a.installCommand(),
		buildsTopic(),
		&cobra.Command{Use: "directives", Short: "The //toolgen: comments and their options", Long: directive.Help()},
	)
	return root
}

// A lockedWriter lets the tools' process and the command write at once, as a file does.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}
