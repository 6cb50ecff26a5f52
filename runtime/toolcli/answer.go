package toolcli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const approveHelp = `Approve or answer a request, continue its work, and print the result.

  PROGRAM approvals approve ID
  PROGRAM approvals approve ID --args '{"order": 7, "amount": 20}'
  PROGRAM approvals approve ID --input - < answer.json

What to pass depends on the kind of request, which "approvals list" shows:

  approval  Nothing, or --args to replace all the arguments. Leave a "***" in
            place to keep that secret's value.
  input     --input with the user's values. On a terminal you are asked for them.
  external  --result with the call's result.
  inquiry   The call was interrupted, and may have taken effect. If it did, pass
            --result. If it did not, pass --again or deny the request.

In place of JSON, "-" reads standard input, which keeps a secret out of the list
of processes.

If several people decide the same request, exactly one wins. If this command is
interrupted, run it again to continue the work.`

var systemUser = sync.OnceValue(func() string {
	if u, err := user.Current(); err == nil && u.Username != "" {
		return u.Username
	}
	return cmp.Or(os.Getenv("USER"), "uid "+strconv.Itoa(os.Getuid()))
})

// AsUser returns a context whose [runtime.Caller] is the operating system's user, unless ctx has one.
func AsUser(ctx context.Context) context.Context {
	who := runtime.CallerOf(ctx)
	who.Subject = cmp.Or(who.Subject, systemUser())
	return runtime.WithCaller(ctx, who)
}

// An answer is what the flags of approve say.
type answer struct {
	args, input, result string
	again               bool
}

func (a approvals) approveCommand() *cobra.Command {
	var given answer
	cmd := a.command("approve ID", "Approve or answer a request, and continue its work", func(ctx context.Context, d desk, id string) error {
		request, work, err := d.find(ctx, id)
		switch {
		case err != nil:
			return err
		case request == nil && (work.State != store.Running || given != answer{}):
			return d.notARequest(work)
		case request == nil: // "list" has shown it as cut off, and going on approves nothing new
			return d.goOn(ctx, work)
		}
		decision, err := given.on(ctx, d.cmd, *request)
		if err != nil {
			return err
		}
		if work, err = d.decide(ctx, work, decision); err != nil {
			return err
		}
		return d.report(work)
	})
	cmd.Long = approveHelp
	cmd.Flags().String("as", "", "the `name` of who decides (default your system user)")
	cmd.Flags().StringVar(&given.args, "args", "", "all the arguments to run with, as `JSON`, in place of those shown")
	cmd.Flags().StringVar(&given.input, "input", "", "the `JSON` that the call asks the user for")
	cmd.Flags().StringVar(&given.result, "result", "", "the `JSON` result of an external or interrupted call")
	cmd.Flags().BoolVar(&given.again, "again", false, "run an interrupted call once more")
	return cmd
}

func (a approvals) denyCommand() *cobra.Command {
	var reason string
	cmd := a.command("deny ID", "Refuse a paused call, and continue its work without it", func(ctx context.Context, d desk, id string) error {
		request, work, err := d.find(ctx, id)
		if err != nil {
			return err
		} else if request == nil {
			return d.notARequest(work)
		}
		if work, err = d.decide(ctx, work, runtime.Deny(id, reason)); err != nil {
			return err
		}
		err = d.report(work)
		if err != nil && work.Denied { // which is what was asked for
			d.cmd.PrintErrln(asText(err.Error()))
			return nil
		}
		return err
	})
	cmd.Flags().String("as", "", "the `name` of who decides (default your system user)")
	cmd.Flags().StringVar(&reason, "reason", "", "the `text` that says why, which the model reads")
	return cmd
}

func (d desk) notARequest(work *store.Work) error {
	return fmt.Errorf("%s is the id of work, and not of a request; %q shows its requests", work.ID, approvalsCommand(d.cmd, "show", work.ID))
}

// on returns the decision that the flags make on r.
func (a answer) on(ctx context.Context, cmd *cobra.Command, r store.Request) (d runtime.Decision, err error) {
	args, badArgs := jsonFlag(ctx, cmd, "args")
	input, badInput := jsonFlag(ctx, cmd, "input")
	result, badResult := jsonFlag(ctx, cmd, "result")
	if err := cmp.Or(badArgs, badInput, badResult); err != nil {
		return d, err
	}
	switch inquiry := r.IsInquiry(); {
	case inquiry && a == answer{again: true}:
		return runtime.RunAgain(r.ID), nil
	case inquiry && result != nil && a == answer{result: a.result}:
		return runtime.UseResult(r.ID, result), nil
	case inquiry:
		return d, errors.New("the call was cut off and may have taken effect; check, and then pass --again or --result JSON, or deny it")
	case a.again:
		return d, errors.New("--again is only for a call that was cut off and may have taken effect")
	case r.External && result == nil:
		return d, errors.New("the call waits for its external result; give it with --result JSON")
	case !r.External && result != nil:
		return d, errors.New("--result is only for an external call, or one that was cut off")
	}
	d = runtime.Decision{ID: r.ID, Args: args, Input: input}
	if result != nil {
		d.Result = &runtime.Result{JSON: result}
	}
	if input == nil && r.InputSchema != nil && r.Status == store.Pending {
		if d.Input, err = askForInput(ctx, cmd, r); err != nil {
			return d, err
		}
	}
	d.Approve = r.Approval || args != nil || r.InputSchema == nil && !r.External
	if r.InputSchema != nil && d.Input == nil {
		d.Input = json.RawMessage("{}")
	}
	return d, nil
}

// askForInput returns nil if there is nobody to ask and nothing is required.
func askForInput(ctx context.Context, cmd *cobra.Command, r store.Request) (json.RawMessage, error) {
	c, schema := caller{person: newTerminal(cmd.InOrStdin(), cmd.ErrOrStderr())}, parseShape(r.InputSchema)
	if c.person != nil {
		c.person.say(r.Tool + " " + string(r.Args))
		return c.input(ctx, schema)
	}
	if slices.ContainsFunc(schema.properties(), func(p property) bool { return p.required }) {
		return nil, fmt.Errorf("the call waits for input; give it with --input JSON, which must fit %s", r.InputSchema)
	}
	return nil, nil
}

// jsonFlag returns nil only for a flag that was not given: an empty one is more likely a variable that is not set.
func jsonFlag(ctx context.Context, cmd *cobra.Command, name string) (value json.RawMessage, err error) {
	flag := cmd.Flag(name)
	if !flag.Changed {
		return nil, nil
	}
	if value = []byte(flag.Value.String()); string(value) == "-" {
		value, err = interruptible(ctx, func() ([]byte, error) { return io.ReadAll(asUTF8(cmd.InOrStdin())) })
	}
	switch {
	case err != nil:
		return nil, err
	case name == "result" && !json.Valid(value):
		return nil, errors.New(`--result takes JSON, such as '"done"' or null`)
	case name != "result" && (!json.Valid(value) || strings.TrimSpace(string(value))[0] != '{'):
		return nil, fmt.Errorf(`--%s takes one JSON object, such as '{"name": "value"}'`, name)
	}
	return value, nil
}

// decide makes a decision in the name of whoever runs the command, and returns the work as that leaves it.
func (d desk) decide(ctx context.Context, work *store.Work, decision runtime.Decision) (*store.Work, error) {
	as, known := d.cmd.Flag("as"), runtime.CallerOf(ctx).Subject
	switch decision.By = strings.TrimSpace(as.Value.String()); {
	case !as.Changed:
		decision.By = cmp.Or(known, systemUser())
	case decision.By == "":
		return nil, errors.New("--as needs a name")
	case known != "" && known != decision.By:
		return nil, fmt.Errorf("this program knows you as %s, so leave --as out", known)
	}
	ctx, err := d.prepared(ctx, work)
	if err != nil {
		return nil, err
	}
	next, err := d.Decide(ctx, decision)
	if errors.Is(err, store.ErrDecided) {
		return nil, d.tooLate(ctx, decision.ID, err)
	}
	return next, d.interrupted(work, err)
}

// tooLate says who has decided a request, and what has become of its work.
func (d desk) tooLate(ctx context.Context, id string, refusal error) error {
	r, work, err := d.find(ctx, id)
	switch {
	case err != nil || r.Status == store.Pending:
		return refusal
	case slices.ContainsFunc(work.Requests, store.Request.IsInquiry):
		return fmt.Errorf("request %s was %s already\n%w", id, verdict(*r), Paused(d.cmd, work))
	}
	return fmt.Errorf("request %s was %s already, and its work is %s; see: %s", id, verdict(*r), work.State, approvalsCommand(d.cmd, "show", work.ID))
}

func verdict(r store.Request) string {
	if r.By == "" {
		return string(r.Status)
	}
	return fmt.Sprintf("%s by %s", r.Status, r.By)
}
