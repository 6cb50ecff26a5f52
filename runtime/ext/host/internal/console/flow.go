package console

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

// GoOn is Follow for a run that may have ended before, and says so if it has. Before may be nil.
func (c *Console) GoOn(ctx context.Context, id string, before *flow.Run, advance func(context.Context) (*flow.Run, error)) error {
	if before == nil || !HasEnded(before) {
		return c.Follow(ctx, id, advance)
	}
	fmt.Fprintf(c.stderr, "%s, so nothing runs; to run the flow anew, choose another id\n", Harmless(EndedAlready(before).Error()))
	return c.Follow(ctx, id, func(ctx context.Context) (*flow.Run, error) { return advance(runtime.WithProgress(ctx, nil)) })
}

var plainWord = regexp.MustCompile(`^[\w@:./-]+$`)

// ShellWord returns text as one word of a command that is shown to a person.
func ShellWord(text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		quoted := strconv.Quote(text)
		return "$'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// runWords returns the words that name a run in a command.
func runWords(ctx context.Context, id string) string {
	if scope := runtime.ScopeOf(ctx); scope != runtime.Local {
		return ShellWord(id) + " --scope " + ShellWord(scope)
	}
	return ShellWord(id)
}

// Follow shows the progress of a run, and then its output or what it waits for.
func (c *Console) Follow(ctx context.Context, id string, advance func(context.Context) (*flow.Run, error)) error {
	run, err := advance(runtime.WithProgress(runtime.WithApprover(ctx, c.ask), func(p runtime.Progress) {
		fmt.Fprintf(c.stderr, "[%s] %s\n", summary(id), summary(c.file.Redact(p.Message)))
	}))
	switch {
	case err != nil && ctx.Err() != nil:
		return &runtime.CallError{Kind: runtime.Failed, Err: fmt.Errorf("interrupted; to go on: flow resume %s", runWords(ctx, id))}
	case run != nil && run.State == flow.Failed:
		return fmt.Errorf("%w\nonce the cause is mended: flow retry %s", err, runWords(ctx, id))
	case err != nil:
		return err
	case run.State == flow.Paused:
		return c.Paused(ctx, run)
	}
	c.write(string(run.Output) + "\n")
	return c.writeErr
}

// Paused returns the error that says how to go on with a run, and gives exit code 3.
func (c *Console) Paused(ctx context.Context, run *flow.Run) error {
	c.mask(ctx, run)
	requests := strings.Join(requestLines(run), "\n")
	return &runtime.CallError{Kind: runtime.Pending, Err: fmt.Errorf("run %s is paused; answer with: flow resume %s REQUEST FLAGS\n%s", run.ID, runWords(ctx, run.ID), requests)}
}

// mask hides the secret arguments of a run's requests, and the credentials in its error.
func (c *Console) mask(ctx context.Context, run *flow.Run) {
	run.Error = runtime.MaskCredentials(run.Error)
	for i, r := range run.Requests {
		if c.file.MayHave(r.Tool) { // or else it is a node's own question
			run.Requests[i].Args = json.RawMessage(cmp.Or(c.masked(ctx, &runtime.Call{Name: r.Tool, Args: r.Args}), "null"))
		}
	}
}

// requestLines says what each request is, and which flags answer it. Arguments are shown whole, as they are what is approved.
func requestLines(run *flow.Run) (lines []string) {
	for _, r := range run.Requests {
		flags := "--approve"
		unknown := r.IsInquiry()
		switch {
		case unknown:
			flags = "--again, --result JSON"
		case r.External:
			flags = "--result JSON"
		case r.InputSchema != nil && r.Approval:
			flags = "--approve --input JSON"
		case r.InputSchema != nil:
			flags = "--input JSON"
		}
		lines = append(lines, fmt.Sprintf("request %s (%s, or --deny): %s %s", RequestName(run, r), flags, r.Tool, r.Args))
		if unknown {
			lines = append(lines, "  the call may have taken effect, so check that before you answer")
		} else if r.InputSchema != nil {
			lines = append(lines, fmt.Sprintf("  input: %s", r.InputSchema))
		}
		if r.Problem != "" {
			lines = append(lines, "  the last answer was refused: "+r.Problem)
		}
	}
	for i, line := range lines {
		lines[i] = Harmless(line)
	}
	return lines
}

// Status shows how far a run has come.
func (c *Console) Status(ctx context.Context, run *flow.Run, asJSON bool) error {
	c.mask(ctx, run)
	lines := []string{fmt.Sprintf("run %s of %s: %s", run.ID, run.Flow, run.State)}
	for _, step := range run.Steps {
		lines = append(lines, "  "+step.String())
	}
	lines = append(lines, requestLines(run)...)
	if run.Output != nil {
		lines = append(lines, "output: "+string(run.Output))
	}
	if run.Error != "" {
		lines = append(lines, "error: "+run.Error)
	}
	if asJSON {
		data, err := json.MarshalIndent(run, "", "  ")
		if err != nil {
			return err
		}
		lines = []string{string(data)}
	}
	c.write(c.file.Redact(strings.Join(lines, "\n")) + "\n")
	return c.writeErr
}

// HasEnded reports whether a run is neither running nor paused.
func HasEnded(run *flow.Run) bool { return run.State != flow.Paused && run.State != flow.Running }

// EndedAlready is the error for a command that needs an unfinished run.
func EndedAlready(run *flow.Run) error {
	return fmt.Errorf("run %s has ended already, as %s", run.ID, run.State)
}

// RequestName is a request's id, with a number if earlier ones had the same, as those of an agent's turns may.
func RequestName(run *flow.Run, r runtime.Request) string {
	number := 1
	for _, earlier := range run.Answers {
		if earlier.Request == r.ID {
			number++
		}
	}
	if number == 1 {
		return r.ID
	}
	return fmt.Sprintf("%s@%d", r.ID, number)
}
