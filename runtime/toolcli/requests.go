package toolcli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// This file has the approvals commands that only look.

// An item is a request, or work that was cut off, as list and show print it.
type item struct {
	store.Request
	Kind string `json:"kind"`
	// Command goes on with it.
	Command string `json:"command,omitempty"`
}

const interruptedKind = "interrupted"

func (d desk) itemOf(r store.Request) item {
	it := item{Request: r, Kind: kindOf(r).name}
	if r.Status == store.Pending {
		it.Command = answerCommand(d.cmd, r)
	}
	return it
}

func addQueryFlags(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print a JSON array")
	cmd.Flags().String("scope", "", "only this `scope`, which names a user or tenant (default all)")
}

func (d desk) query() store.Query {
	scope := d.cmd.Flag("scope")
	return store.Query{Scope: scope.Value.String(), AllScopes: !scope.Changed, Limit: 1000}
}

func allPages[T any](ctx context.Context, q store.Query, page func(context.Context, store.Query) ([]T, string, error)) ([]T, error) {
	all := []T{}
	for {
		some, next, err := page(ctx, q)
		if all = append(all, some...); err != nil || next == "" {
			return all, err
		}
		q.After = next
	}
}

const waitingHelp = `List the requests that wait, and the work that was interrupted. No tool runs.

  PROGRAM approvals list
  PROGRAM approvals list --scope user-17 --json

"approvals approve --help" explains the kinds of request. The kind "interrupted"
is not a request: the work's process died, or its timer is due. Its id is that of
the work, which "approvals continue" takes.

On the same Linux machine, a process's death is noticed at once. Elsewhere its
work counts as running until its lease ends, after 15 seconds by default.

To find out whether a flow's call may have taken effect, this builds the flow,
which starts its servers. The flow's callbacks are not told of that inquiry.

--json prints an array of objects with id, kind, tool, args, work, name, scope,
requester, time, any expires, and the command to run. Secrets are masked.`

func (a approvals) listCommand() *cobra.Command {
	var asJSON bool
	cmd := a.command("list", "List the requests that wait, and the work that was interrupted", func(ctx context.Context, d desk, _ string) error {
		items, err := d.waiting(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			return writeJSON(d.cmd.OutOrStdout(), items)
		case len(items) == 0:
			d.cmd.PrintErrln("Nothing waits.")
			return nil
		}
		rows := [][]string{{"ID", "KIND", "SINCE", "SCOPE", "REQUESTER", "WORK OF", "TOOL", "ARGUMENTS"}}
		var advice []string
		for _, it := range items {
			rows = append(rows, []string{it.ID, it.Kind, timeText(it.Time), it.Scope, it.Requester, it.Name, it.Tool, string(it.Args)})
			if it.Kind == interruptedKind || it.IsInquiry() {
				advice = append(advice, fmt.Sprintf("\n%s was cut off. To go on: %s", oneLine(it.ID), it.Command))
			}
		}
		if advice != nil {
			advice = append(advice, "\n")
		}
		return writeRows(d.cmd.OutOrStdout(), rows, strings.Join(advice, ""))
	})
	cmd.Long = waitingHelp
	addQueryFlags(cmd, &asJSON)
	return cmd
}

// waiting returns all that needs a person. Work that is being done needs none, and is named on stderr.
func (d desk) waiting(ctx context.Context) ([]item, error) {
	stalled, err := d.Stalled(ctx, d.query()) // first, as it opens the inquiries
	if err != nil {
		return nil, err
	}
	requests, err := allPages(ctx, d.query(), d.Requests)
	if err != nil {
		return nil, err
	}
	items, listed := []item{}, map[string]bool{}
	for _, r := range requests {
		items = append(items, d.itemOf(r))
	}
	for _, w := range stalled {
		r := store.Request{Request: runtime.Request{ID: w.ID, Problem: w.Error}, Work: w.ID, Name: w.Name, Scope: w.Scope, Requester: w.Requester, Time: w.Began, Status: store.Pending}
		items, listed[w.ID] = append(items, item{r, interruptedKind, approvalsCommand(d.cmd, "continue", w.ID)}), true
	}
	unfinished, err := d.Unfinished(ctx, d.query())
	for _, w := range unfinished {
		if w.State == store.Running && !listed[w.ID] {
			d.cmd.PrintErrf("Work %s of %s is running.\n", oneLine(w.ID), oneLine(w.Name))
		}
	}
	return items, err
}

func (a approvals) showCommand() *cobra.Command {
	var asJSON bool
	cmd := a.command("show ID", "Show a request and who decided it, or a piece of work and its result", func(ctx context.Context, d desk, id string) error {
		request, work, err := d.find(ctx, id)
		switch {
		case err != nil:
			return err
		case asJSON && request == nil:
			return writeJSON(d.cmd.OutOrStdout(), work)
		case asJSON:
			return writeJSON(d.cmd.OutOrStdout(), d.itemOf(*request))
		}
		var rows [][]string
		if request != nil {
			rows = d.requestRows(*request)
		}
		rows = append(rows, []string{"work", fmt.Sprintf("%s of %s, %s", work.ID, work.Name, work.State)}, []string{"scope", work.Scope},
			[]string{"output", work.Output}, []string{"error", work.Error})
		for _, r := range work.Requests {
			if r.ID != id {
				rows = append(rows, []string{"waits for", fmt.Sprintf("%s: %s %s", r.ID, r.Tool, r.Args)})
			}
		}
		return writeRows(d.cmd.OutOrStdout(), slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }), "")
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (d desk) requestRows(r store.Request) [][]string {
	return [][]string{
		{"request", r.ID}, {"tool", r.Tool}, {"arguments", string(r.Args)}, {"asks for", kindOf(r).waitsFor}, {"input", string(r.InputSchema)},
		{"problem", r.Problem}, {"requester", r.Requester}, {"since", timeText(r.Time)}, {"expires", timeText(r.Expires)},
		{"status", verdict(r)}, {"reason", r.Reason}, {"closed", timeText(r.Closed)}, {"to go on", d.itemOf(r).Command},
	}
}

func (a approvals) logCommand() *cobra.Command {
	var asJSON bool
	cmd := a.command("log [ID]", "Print the audit log, of all work or of one piece", func(ctx context.Context, d desk, id string) error {
		q := d.query()
		if id != "" {
			_, work, err := d.find(ctx, id)
			if err != nil {
				return err
			}
			q.Work = work.ID
		}
		entries, err := allPages(ctx, q, d.Log)
		switch {
		case err != nil:
			return err
		case asJSON:
			return writeJSON(d.cmd.OutOrStdout(), entries)
		case len(entries) == 0:
			d.cmd.PrintErrln("The log is empty.")
			return nil
		}
		rows := [][]string{{"TIME", "ID", "EVENT", "BY", "TOOL", "DETAIL"}}
		for _, e := range entries {
			detail := slices.DeleteFunc([]string{e.Result, string(e.Args), strings.Join(e.Edited, ", "), e.Reason}, func(part string) bool { return part == "" })
			rows = append(rows, []string{timeText(e.Time), cmp.Or(e.Request, e.Work), string(e.Event), e.By, e.Tool, strings.Join(detail, ": ")})
		}
		return writeRows(d.cmd.OutOrStdout(), rows, "")
	})
	addQueryFlags(cmd, &asJSON)
	return cmd
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

// writeRows writes a table and what follows it at once, so that a writer which hides secrets sees each whole.
func writeRows(w io.Writer, rows [][]string, after string) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = cell(row[i])
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a Builder takes all
	_, err := io.WriteString(w, text.String()+after)
	return err
}
