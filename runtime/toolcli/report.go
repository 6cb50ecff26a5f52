package toolcli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// This file says where a piece of work has stopped, and how to go on with it.

// Paused returns the error for stored work that waits. It names each request with the command that answers it, and gives exit code 3.
func Paused(cmd *cobra.Command, work *store.Work) error {
	lines := []string{fmt.Sprintf("work %s is paused, and has been kept", oneLine(work.ID))}
	for _, r := range work.Requests {
		lines = append(lines, oneLine(fmt.Sprintf("request %s: %s %s waits for %s", r.ID, r.Tool, r.Args, kindOf(r).waitsFor)))
		if r.Problem != "" {
			lines = append(lines, "  the last answer was of no use: "+oneLine(r.Problem))
		}
		lines = append(lines, "  to go on: "+answerCommand(cmd, r), "  to refuse: "+approvalsCommand(cmd, "deny", r.ID))
	}
	return &runtime.CallError{Kind: runtime.Pending, Err: errors.New(strings.Join(lines, "\n"))}
}

// A requestKind is what a request waits for.
type requestKind struct{ name, waitsFor, flags string }

func kindOf(r store.Request) requestKind {
	switch {
	case r.IsInquiry():
		return requestKind{"inquiry", "a person to check whether it took effect, as it was cut off", " --again (or --result JSON, if it took effect)"}
	case r.External && r.Approval:
		return requestKind{"external", "approval and its external result", " --result JSON"}
	case r.External:
		return requestKind{"external", "its external result", " --result JSON"}
	case r.InputSchema != nil && r.Approval:
		return requestKind{"input", "approval and input", " --input JSON"}
	case r.InputSchema != nil:
		return requestKind{"input", "input", " --input JSON"}
	}
	return requestKind{"approval", "approval", ""}
}

func answerCommand(cmd *cobra.Command, r store.Request) string {
	return approvalsCommand(cmd, "approve", r.ID) + kindOf(r).flags
}

func approvalsCommand(cmd *cobra.Command, words ...string) string {
	return oneLine(cmd.Root().Name() + " approvals " + strings.Join(words, " "))
}

// report prints the output of work that is done, and returns the error for any other.
func (d desk) report(work *store.Work) error {
	failed := func(text string) error { return &runtime.CallError{Kind: runtime.Failed, Err: errors.New(text)} }
	switch {
	case work.State == store.Paused:
		return Paused(d.cmd, work)
	case work.State == store.Running && work.Value != nil: // it has gone on here
		d.cmd.PrintErrf("Work %s waits for a timer. Unless a server goes on with it, run this once that is due: %s\n",
			oneLine(work.ID), approvalsCommand(d.cmd, "continue", work.ID))
		return nil
	case work.State == store.Running:
		d.cmd.PrintErrf("The decision is stored, and a program that has %s goes on with work %s.\n", oneLine(work.Name), oneLine(work.ID))
		return nil
	case work.State == store.Failed:
		return failed(work.Error)
	case slices.ContainsFunc(work.Results, func(r store.CallResult) bool { return r.Kind != "" }):
		return failed(work.Output)
	case work.Output == "":
		return nil
	}
	_, err := io.WriteString(d.cmd.OutOrStdout(), asText(strings.TrimSuffix(work.Output, "\n"))+"\n")
	return err
}

// interrupted adds the remedy to the error of work that has stopped halfway. It returns any other, and nil, as it is.
func (d desk) interrupted(work *store.Work, err error) error {
	if !errors.Is(err, store.ErrInterrupted) {
		return err
	}
	return &runtime.CallError{Kind: runtime.Failed, Err: fmt.Errorf("%w\nto go on: %s", err, approvalsCommand(d.cmd, "continue", work.ID))}
}
