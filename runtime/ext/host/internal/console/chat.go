package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const exitLine = "/exit"

// A Chat is one conversation.
type Chat struct {
	*Console
	agent *agent.Agent
	store *store.Store // the agent's, or nil
	// The store has the messages under the session, where a run that goes on elsewhere puts its end. With none, they are here.
	session  string
	messages []runtime.Message
}

// Chat starts a conversation with an agent, or goes on with the one that its store has under session.
func (c *Console) Chat(a *agent.Agent, st *store.Store, session string) *Chat {
	return &Chat{Console: c, agent: a, store: st, session: session}
}

// Converse goes on after a failed turn only for a person, who can try again.
func (c *Chat) Converse(ctx context.Context, complain func(error)) error {
	person, lines := isTerminal(c.stdin), bufio.NewReader(c.stdin)
	if person {
		fmt.Fprintf(c.stderr, "Talking to %s. To leave, type %s or press Ctrl-D.\n", c.agent.Name(), exitLine)
	}
	for {
		if person {
			fmt.Fprint(c.stderr, "> ")
		}
		line, end := readLine(ctx, lines)
		if prompt := strings.TrimSpace(line); prompt == exitLine {
			return nil
		} else if prompt != "" {
			if err := c.Turn(ctx, prompt); err != nil {
				if !person && c.store != nil && runtime.KindOf(err) == runtime.Pending {
					return fmt.Errorf("%w\nthe rest of the input was not sent; to go on with the conversation: %s --agent %s --session %s",
						err, c.cmd.CommandPath(), c.agent.Name(), ShellWord(c.session))
				}
				if !person || ctx.Err() != nil || errors.Is(err, toolsfile.ErrNoKey) {
					return err
				}
				complain(err)
			}
		}
		switch {
		case end == nil:
		case person:
			fmt.Fprintln(c.stderr)
			return nil
		case errors.Is(end, io.EOF):
			return nil
		default:
			return end
		}
	}
}

// readLine returns when ctx ends, although the read cannot be stopped.
func readLine(ctx context.Context, lines *bufio.Reader) (string, error) {
	var (
		line string
		err  error
		done = make(chan struct{})
	)
	go func() {
		line, err = lines.ReadString('\n')
		close(done)
	}()
	select {
	case <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// Turn has the agent answer one prompt.
func (c *Chat) Turn(ctx context.Context, prompt string) error {
	if strings.TrimSpace(prompt) == "" {
		return errors.New("the prompt is empty")
	}
	if c.store != nil {
		ctx = runtime.WithSession(ctx, runtime.Session{ID: c.session})
	}
	watch := func(e agent.Event) { c.show(e, e.Agent == c.agent.Name()) }
	run, err := c.agent.Run(agent.WithEvents(runtime.WithApprover(ctx, c.ask), watch), prompt, c.messages...)
	c.endLine()
	// After a failure too, the model should know what its calls have done. A call with no outcome cannot be sent back.
	if c.store == nil && run != nil && !run.Paused() && len(run.Messages) > 0 {
		if last := run.Messages[len(run.Messages)-1]; last.Role != runtime.RoleUser && len(last.Calls) == 0 {
			c.messages = run.Messages
		}
	}
	switch {
	case errors.Is(err, toolsfile.ErrNoKey):
		return err
	case err != nil:
		return &runtime.CallError{Kind: runtime.Failed, Err: err}
	case run.Paused() && c.store != nil:
		work, err := c.store.Work(ctx, run.Work())
		if err != nil {
			return err
		}
		return toolcli.Paused(c.cmd, work)
	case run.Paused():
		return c.unanswered(run.Requests()[0])
	}
	return c.writeErr
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
