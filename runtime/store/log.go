package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// An Entry is one line of the log. Entries are never changed, and only pruning removes them.
//
// The log has masked arguments and the text of errors, but no results. To query it in SQL, read the entries as JSON
// from the column data of the table toolgen_log.
type Entry struct {
	Time  time.Time `json:"time"`
	Event Event     `json:"event"`
	Work  string    `json:"work"`
	Name  string    `json:"name"`
	Scope string    `json:"scope"`

	// Request is the id of the request that the entry is about, and Call that of the call.
	Request string `json:"request,omitempty"`
	Call    string `json:"call,omitempty"`
	Tool    string `json:"tool,omitempty"`
	// Args are masked. A request has those that were asked about, and a start those that ran.
	Args json.RawMessage `json:"args,omitempty"`
	// Edited names the arguments that an edit changed.
	Edited []string `json:"edited,omitempty"`

	// By is who requested or decided, or who approved the call that starts.
	By string `json:"by,omitempty"`
	// Result is a decision's [Status]. For an outcome it is "ok", "unknown", or the kind of the call's error.
	Result string `json:"result,omitempty"`
	// Reason is that of a denial, or the text of an error.
	Reason string `json:"reason,omitempty"`
}

// An Event is the kind of an [Entry].
type Event string

// The events of the log.
const (
	EventRequest    Event = "request"
	EventDecision   Event = "decision"
	EventEdit       Event = "edit"
	EventExpiry     Event = "expiry"
	EventWithdrawal Event = "withdrawal"
	EventStart      Event = "start"
	EventOutcome    Event = "outcome"
)

// Log returns a page of the log, and the cursor of the next, which is empty after the last.
func (s *Store) Log(ctx context.Context, q Query) (_ []Entry, next string, _ error) {
	var rows table.Query
	if q.Work != "" {
		rows.Prefix = keyPart(q.Work) + "/"
	}
	return page(ctx, s, table.Log, q, rows, func(e Entry) bool { return q.AllScopes || e.Scope == q.Scope })
}

// log adds an entry to the next commit. Within a piece of work, each is later than the one before.
func (j *Job) log(e Entry) {
	j.record.Logged = max(now().UnixMicro(), j.record.Logged+1)
	e.Time, e.Work, e.Name, e.Scope = time.UnixMicro(j.record.Logged).UTC(), j.id, j.record.Name, j.record.Requester.Scope
	key := fmt.Sprintf("%s/%014x-%.6s", j.id, j.record.Logged, j.tag) // the tag keeps a holder whose clock lags from replacing an entry
	j.add(table.Write{Table: table.Log, Row: table.Row{Key: key, Scope: keyPart(e.Scope), At: j.record.Logged, Data: encode(e)}})
}

func (r Request) entry(event Event) Entry {
	return Entry{Event: event, Request: r.ID, Call: r.Call, Tool: r.Tool}
}
