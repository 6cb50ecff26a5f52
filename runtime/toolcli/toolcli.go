// Package toolcli gives your own program the commands list, schema, call and serve, as toolgen and toolrun have them.
//
// [Run] is a whole command line for a toolset. If the toolset has a store, it adds the commands approvals and prune,
// and serve takes over the work of processes that have died. The package links no driver, so open the database yourself.
//
// If your program has commands of its own, add the cobra commands that [List], [Schema], [Call], [Serve], [Approvals]
// and [Prune] return. [ExitCode] turns their error into the exit code.
//
// # The context
//
// Put injected values in the command's context with [runtime.Provide]. Calls run in the scope [runtime.Local],
// unless you set another with [runtime.WithScope]. With [runtime.WithCaller], that caller makes the requests and
// the decisions in place of the system's user, and the flag --as cannot name another.
package toolcli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A Lister returns tools to describe. They are never called, so a definition with no function will do.
//
// Commands take no arguments for it, unless the program changes their Args.
type Lister func(ctx context.Context, args []string) ([]*runtime.Tool, error)

// Run runs the command in args, which follow the program's name, and returns the exit code. It leaves set open.
func Run(ctx context.Context, set *runtime.Toolset, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	list := func(ctx context.Context, _ []string) ([]*runtime.Tool, error) {
		return everything(runtime.AsOperator(ctx), set)
	}
	borrow := func(ctx context.Context, name string) (*runtime.Toolset, func() error, error) {
		return holder(runtime.AsOperator(ctx), set, name), func() error { return nil }, nil
	}
	root := &cobra.Command{Use: filepath.Base(os.Args[0]), SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(List(list), Schema(list), newCall(list, borrow), newServe(borrow))
	if st, _ := store.Of(set); st != nil {
		open := func(context.Context) (*store.Store, error) { return st, nil }
		root.AddCommand(Approvals(open, nil), Prune(open))
	}
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err != nil {
		fmt.Fprintf(stderr, "%s: %s\n", root.Name(), asText(runtime.MaskCredentials(err.Error())))
	}
	return ExitCode(err)
}

// everything returns the tools of set, then its resources and then its prompts.
func everything(ctx context.Context, set *runtime.Toolset) ([]*runtime.Tool, error) {
	all, err := set.Tools(ctx)
	for _, part := range []*runtime.Toolset{set.Resources(), set.Prompts()} {
		if part != nil {
			more, failure := part.Tools(ctx)
			all, err = append(all, more...), errors.Join(err, failure)
		}
	}
	return all, err
}

// holder returns the toolset that runs the resource or the prompt of that name, or else set.
func holder(ctx context.Context, set *runtime.Toolset, name string) *runtime.Toolset {
	for _, part := range []*runtime.Toolset{set.Resources(), set.Prompts()} {
		if part == nil {
			continue
		}
		if _, err := part.Lookup(ctx, name); err == nil {
			return part
		}
	}
	return set
}

// ExitCode returns the exit code for a command's error: 0 for nil, 1 for a call that failed,
// 3 for one that paused with nobody to ask, and 2 for anything else, such as an unknown tool.
func ExitCode(err error) int {
	failed, isCall := errors.AsType[*runtime.CallError](err)
	switch {
	case err == nil:
		return 0
	case !isCall || failed.Kind == runtime.UnknownTool:
		return 2
	case failed.Kind == runtime.Pending:
		return 3
	}
	return 1
}
