package toolcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/cmdhelp"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const callHelp = `Run one tool and print its result.

  PROGRAM call get_weather city=Berlin days=2 unit=celsius
  PROGRAM call get_weather '{"city": "Berlin", "unit": "celsius"}'
  PROGRAM call get_weather - < arguments.json

The tool runs as it would for an agent. Its arguments are validated and its
policies apply, with a timeout of 30s unless it has its own. The exit code is 1
if the call fails, whether from bad arguments, a denial, an error or a panic.

The result is printed in full, even where a model would get only its start. On a
terminal, control characters are escaped. Progress, text attachments, notes on
other media and a panic's stack go to standard error.

Arguments as key=value

The tool's schema decides how each value is read:

  zip=01067          a string stays a string, even if it looks like JSON
  days=3 exact=true  a number and a boolean
  tags=a tags=b      a list, as is tags='["a","b"]'; commas do not split
  to.city=Rome       an object or a map, as is to='{"city":"Rome"}'
  value=1            if any type is allowed: JSON if it parses, or else a string

Approval and questions

On a terminal, the command shows the arguments with secrets masked. Then it asks
for whatever the call needs: approval, the user's input, or an external result.
You enter objects field by field and lists item by item, and secrets are not
echoed. If an answer does not fit, you get two more tries. Your answers are given
in the name of your system user.

Without a terminal, the tool does not run and the exit code is 3. Piped text is
never taken as an answer, and --yes gives only approval. If the tools have a
store, the call waits there for the command "approvals".`

// Call returns the command that runs one tool and prints its result.
//
// The tool comes from the toolset that open returns, which needs no other and is closed
// afterwards. Shell completion takes its names and keys from list.
func Call(list Lister, open func(ctx context.Context, name string) (*runtime.Toolset, error)) *cobra.Command {
	return newCall(list, func(ctx context.Context, name string) (*runtime.Toolset, func() error, error) {
		set, err := open(ctx, name)
		return set, set.Close, err
	})
}

type opener func(ctx context.Context, name string) (set *runtime.Toolset, release func() error, err error)

func newCall(list Lister, open opener) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:               "call NAME [JSON | key=value... | -]",
		Short:             "Run one tool and print its result",
		Long:              callHelp,
		ValidArgsFunction: completeCall(list),
		Args: func(cmd *cobra.Command, words []string) error {
			if len(words) == 0 {
				return fmt.Errorf("call needs the name of a tool; %q shows them", cmd.Root().Name()+" list")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			ctx := AsUser(runtime.AsOperator(cmd.Context()))
			args, err := parseArguments(ctx, words[1:], cmd.InOrStdin())
			if err != nil {
				return err
			}
			set, release, err := open(ctx, words[0])
			if err != nil {
				return err
			}
			c := caller{cmd: cmd, set: set, yes: yes, person: newTerminal(cmd.InOrStdin(), cmd.ErrOrStderr()), stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
			return errors.Join(c.call(ctx, words[0], args), release())
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve the call without asking")
	return cmdhelp.Named(cmd)
}

// A caller makes one call on behalf of the person who typed the command.
type caller struct {
	cmd            *cobra.Command
	set            *runtime.Toolset
	yes            bool
	person         *terminal // nil if there is nobody to ask
	stdout, stderr io.Writer
	reporting      sync.Mutex
}

func (c *caller) call(ctx context.Context, name string, args arguments) error {
	tool, err := c.set.Lookup(ctx, name)
	if err != nil {
		return err
	}
	ctx = runtime.WithProgress(runtime.WithApprover(ctx, c.decide), c.report)
	batch, err := c.set.Run(ctx, []runtime.Call{{ID: "call_1", Name: name, Args: args.encode(tool.InputSchema)}})
	switch st, _ := store.Of(c.set); {
	case st != nil && err != nil && (batch == nil || batch.Paused() || errors.Is(err, store.ErrInterrupted)):
		return err // the store's; any other, a fatal one or the context's, is in the outcome too
	case st != nil && batch.Paused():
		work, err := st.Work(ctx, batch.Work())
		if err != nil {
			return err
		}
		return Paused(c.cmd, work)
	case batch.Paused():
		return c.unanswered(batch.Requests())
	}
	outcome := batch.Outcomes()[0]
	if failed, ok := errors.AsType[*runtime.CallError](outcome.Err); ok {
		if len(failed.Stack) > 0 {
			return fmt.Errorf("%w: %s\n\n%s", failed, failed.PanicText(), strings.TrimSpace(string(failed.Stack)))
		}
		return failed
	}
	return c.print(outcome.Result)
}

func (c *caller) print(result runtime.Result) error {
	text := strings.TrimSuffix(result.Text(), "\n")
	if terminalOf(c.stdout) != nil {
		text = asText(text)
	}
	if _, err := fmt.Fprintln(c.stdout, text); err != nil {
		return err
	}
	if result.Partial != "" {
		fmt.Fprintln(c.stderr, "This is only a part:", oneLine(result.Partial))
	}
	for _, media := range result.Media {
		if text, ok := media.Text(); ok {
			fmt.Fprintf(c.stderr, "Attached: %s\n%s\n", oneLine(cmp.Or(media.Name, media.URI, media.MIMEType)), asText(strings.TrimSuffix(text, "\n")))
			continue
		}
		about := fmt.Sprintf("%s %s", media.MIMEType, cmp.Or(media.URI, media.Name))
		fmt.Fprintf(c.stderr, "Not shown: %s (%d bytes)\n", oneLine(strings.TrimSpace(about)), len(media.Data))
	}
	return nil
}

func (c *caller) report(p runtime.Progress) {
	count := fmt.Sprintf("%.10g", p.Done)
	if p.Total > 0 {
		count += fmt.Sprintf("/%.10g", p.Total)
	}
	c.reporting.Lock()
	defer c.reporting.Unlock()
	fmt.Fprintln(c.stderr, strings.TrimSpace("["+count+"] "+oneLine(p.Message)))
}

// unanswered says what the call waits for, and how to give it.
func (c *caller) unanswered(requests []runtime.Request) error {
	r := requests[0]
	text := "the call waits for approval; run it in a terminal, or pass --yes"
	switch {
	case c.person != nil:
		text = "the call got no answer"
	case r.External:
		text = "the call waits for its external result; run it in a terminal to give one"
	case r.InputSchema != nil:
		text = "the call waits for the user's input; run it in a terminal to give it"
	}
	return &runtime.CallError{Kind: runtime.Pending, Tool: r.Tool, Err: errors.New(text)}
}
