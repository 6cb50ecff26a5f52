package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/console"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
)

const flowResumeHelp = `Continue a run, and print its output as JSON.

The flags answer one request, which "flow status" shows. A call whose outcome is
unknown takes --again, --result or --deny.

You can leave REQUEST out if it is the only open one, and the run has had no
answer of that kind before. This keeps a command that is sent twice from
answering two requests. For the same reason, a request whose id was answered
before is shown with a number, as in helper/call@2.`

// An answer is what the flags of resume say.
type answer struct {
	approve, deny, again  bool
	reason, input, result string
}

func (p *flowProgram) resumeCommand() *cobra.Command {
	var (
		a   answer
		yes bool
	)
	cmd := p.command("resume ID [REQUEST]", "Continue a run, and answer its request", 1, 2, func(cmd *cobra.Command, f *toolsfile.File, words []string) error {
		run, draft, err := f.FindRun(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		decisions, err := a.decisions(run, strings.Join(words[1:], ""))
		if err != nil {
			return err
		}
		return console.New(f, cmd, yes).GoOn(cmd.Context(), run.ID, run, func(ctx context.Context) (*flow.Run, error) {
			return f.Engine().Resume(ctx, draft, run.ID, decisions...)
		})
	})
	cmd.Long = flowResumeHelp
	cmd.Flags().BoolVar(&a.approve, "approve", false, "approve the request")
	cmd.Flags().BoolVar(&a.deny, "deny", false, "deny the request")
	cmd.Flags().BoolVar(&a.again, "again", false, "run a call whose outcome is unknown once more")
	cmd.Flags().StringVar(&a.reason, "reason", "", "the `text` that says why it is denied")
	cmd.Flags().StringVar(&a.input, "input", "", "the `JSON` answer to a request for input")
	cmd.Flags().StringVar(&a.result, "result", "", "the `JSON` result of an external call, or of one whose outcome is unknown")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve every request without asking")
	for _, other := range []string{"approve", "input", "result"} {
		cmd.MarkFlagsMutuallyExclusive("deny", other)
		cmd.MarkFlagsMutuallyExclusive("again", other)
	}
	cmd.MarkFlagsMutuallyExclusive("again", "deny")
	return cmd
}

// decisions returns the decision that the flags make, if any, on the request of that name, or else the only one.
func (a answer) decisions(run *flow.Run, name string) ([]runtime.Decision, error) {
	switch {
	case a.reason != "" && !a.deny:
		return nil, errors.New("--reason goes with --deny")
	case a == answer{} && name != "":
		return nil, errors.New("answer the request with --approve, --deny, --input, --result or --again")
	case a == answer{}:
		return nil, nil
	case console.HasEnded(run):
		return nil, console.EndedAlready(run)
	case a.input != "" && !json.Valid([]byte(a.input)):
		return nil, errors.New(`--input takes one JSON object, such as '{"name": "value"}'`)
	case name == "" && len(run.Requests) != 1:
		return nil, fmt.Errorf("run %s has %d open requests; \"flow status\" shows them, and resume takes the one to answer", run.ID, len(run.Requests))
	}
	i := slices.IndexFunc(run.Requests, func(r runtime.Request) bool { return name == "" || name == r.ID || name == console.RequestName(run, r) })
	if i < 0 {
		return nil, fmt.Errorf("run %s: no open request has the id %q; \"flow status\" shows those that are open", run.ID, name)
	}
	request := run.Requests[i]
	d, err := a.on(request)
	// The same command may have answered an earlier request, unless it names this one and no other.
	given := flow.AnswerOf(d)
	repeats := func(earlier flow.Answer) bool {
		return earlier.Kind == given.Kind && (name == "" || earlier.Request == name)
	}
	if err == nil && slices.ContainsFunc(run.Answers, repeats) {
		err = fmt.Errorf("run %s has had this answer already, and now waits for another request; \"flow status\" shows it, and to answer it, name it: %s",
			run.ID, console.ShellWord(console.RequestName(run, request)))
	}
	return []runtime.Decision{d}, err
}

func (a answer) on(r runtime.Request) (runtime.Decision, error) {
	d := runtime.Decision{ID: r.ID, Approve: a.approve, Deny: a.deny, Reason: a.reason, Input: json.RawMessage(a.input)}
	switch unknown := r.IsInquiry(); {
	case a.again && !unknown:
		return d, errors.New("--again is only for a call whose outcome is unknown")
	case a.again:
		return runtime.RunAgain(r.ID), nil
	case a.approve && unknown:
		return d, errors.New("the call may have taken effect; check, and answer with --again, --result JSON or --deny")
	case a.result != "" && unknown:
		return runtime.UseResult(r.ID, json.RawMessage(a.result)), nil
	case a.result != "":
		d.Result = &runtime.Result{JSON: json.RawMessage(a.result)}
	}
	return d, nil
}
