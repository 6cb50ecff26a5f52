// Package console shows agents' chats and flows' runs on a terminal, and asks the person there.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const summaryLength = 200

// A Console shows a run to the person who started it, and puts its questions to them.
type Console struct {
	file           *toolsfile.File
	cmd            *cobra.Command
	yes            bool
	stdin          io.Reader
	stdout, stderr io.Writer

	mu       sync.Mutex // held through a question, so that nothing is written over it
	midLine  bool       // on stdout
	writeErr error
}

// New returns the console of a command's streams. With yes, it approves every request without asking.
func New(f *toolsfile.File, cmd *cobra.Command, yes bool) *Console {
	return &Console{file: f, cmd: cmd, yes: yes, stdin: cmd.InOrStdin(), stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
}

// ask is a [runtime.Approver].
func (c *Console) ask(ctx context.Context, r runtime.Request) (runtime.Decision, error) {
	set, err := c.file.Subset(r.Tool)
	if err != nil {
		return runtime.Decision{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return toolcli.Ask(set, c.yes, c.stdin, c.stderr)(ctx, r)
}

// unanswered returns the error for a run that has paused and that no store keeps, which gives exit code 3.
func (c *Console) unanswered(r runtime.Request) error {
	text := "the call waits for approval; run this in a terminal, or pass --yes"
	switch {
	case isTerminal(c.stdin):
		text = "the call got no answer"
	case r.External || r.InputSchema != nil:
		text = "the call waits for a person's answer; run this in a terminal to give it"
	}
	return &runtime.CallError{Kind: runtime.Pending, Tool: r.Tool, Err: errors.New(text)}
}

// show writes one event. Of an agent that runs inside a call, only the calls are shown.
func (c *Console) show(e agent.Event, outermost bool) {
	var note string
	switch {
	case e.Call != nil:
		note = "→ " + e.Call.Name + " " + string(e.Call.Args)
	case e.Outcome != nil && e.Outcome.Err != nil:
		note = "✗ " + e.Outcome.Err.Error()
	case e.Outcome != nil:
		note = "← " + e.Outcome.Call.Name + ": " + e.Outcome.Text
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if outermost {
		c.write(e.Text)
	}
	if note == "" {
		return
	}
	c.finishLine()
	fmt.Fprintln(c.stderr, summary(c.file.Redact(note)))
	if outermost && e.Outcome != nil && (e.Outcome.ShowResult || e.Outcome.Stop) {
		c.write(e.Outcome.Result.Text())
		c.finishLine()
	}
}

// Watch returns a context in which stored work of that name is shown as it goes on. An agent's last words are not, as they are its output.
func (c *Console) Watch(ctx context.Context, work string) context.Context {
	var words strings.Builder // of the outermost agent, whose events come in order
	return agent.WithEvents(ctx, func(e agent.Event) {
		outermost := work == "agent "+e.Agent
		switch {
		case !outermost:
		case e.Call != nil:
			e.Text = words.String()
			words.Reset()
		case e.Outcome != nil:
			outermost = !e.Outcome.Stop
		default:
			words.WriteString(e.Text)
			return
		}
		c.show(e, outermost)
	})
}

// masked shows no arguments for an unknown tool, as nothing says which are secret.
func (c *Console) masked(ctx context.Context, call *runtime.Call) string {
	tool, err := c.file.Lookup(ctx, call.Name)
	if err != nil {
		return ""
	}
	return string(tool.Mask(call.Args))
}

func (c *Console) write(text string) {
	if text == "" {
		return
	}
	if isTerminal(c.cmd.Root().OutOrStdout()) { // a command's own stream may wrap it
		text = Harmless(text)
	}
	_, err := io.WriteString(c.stdout, text)
	c.midLine, c.writeErr = !strings.HasSuffix(text, "\n"), cmp.Or(c.writeErr, err)
}

func (c *Console) finishLine() {
	if c.midLine {
		c.write("\n")
	}
}

func (c *Console) endLine() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finishLine()
}

// Harmless drops what would let a model or a server redraw or hide the next question on a terminal.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text)
}

func summary(text string) string {
	if text = strings.Join(strings.Fields(Harmless(text)), " "); len(text) > summaryLength {
		return strings.ToValidUTF8(text[:summaryLength], "") + "…"
	}
	return text
}
