package store

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// A Request is a pause as the store has it. Its ID is unique in the store, and its Args are masked.
//
// It expires after the PauseLifetime of its toolset or flow engine. Its work then ends, and nothing more of it
// runs. [Store.Serve], [Store.Stalled] and [Store.Prune] all see to that.
type Request struct {
	runtime.Request
	// Call is the request's id within its batch, run or flow.
	Call string `json:"call"`
	// Work is the id of the work that waits, and Name that of its toolset, agent or flow.
	Work string `json:"work"`
	Name string `json:"name"`
	// Run is the id of the flow's run, if the work is one.
	Run string `json:"run,omitempty"`

	Scope string `json:"scope"`
	// Requester is the subject of the [runtime.Caller] who began the work, or else the user that its scope names.
	Requester string    `json:"requester"`
	Time      time.Time `json:"time"`
	Expires   time.Time `json:"expires,omitzero"`

	Status Status `json:"status"`
	// By, Reason and Closed are set once it is no longer open.
	By     string    `json:"by,omitempty"`
	Reason string    `json:"reason,omitempty"`
	Closed time.Time `json:"closed,omitzero"`
}

// A Status says what has become of a request.
type Status string

// The statuses of a request.
const (
	Pending   Status = "pending"
	Approved  Status = "approved"
	Denied    Status = "denied"
	Answered  Status = "answered" // with input, a result, or the word on a call of unknown outcome
	Expired   Status = "expired"
	Withdrawn Status = "withdrawn" // its work has ended or gone on without it
)

// IsInquiry reports whether the request asks what to do about a call that may have taken effect.
// Answer it with [runtime.RunAgain], [runtime.UseResult] or [runtime.Deny].
func (r Request) IsInquiry() bool { return r.inner().IsInquiry() }

func (r Request) inner() runtime.Request {
	r.ID = r.Call
	return r.Request
}

func (r Request) hasExpired() bool {
	return r.Status == Expired || r.Status == Pending && !r.Expires.IsZero() && !now().Before(r.Expires)
}

// The states of a request's row.
const (
	open   = "open"
	closed = "closed"
)

func (r Request) write() table.Write {
	row := table.Row{Key: r.ID, Scope: keyPart(r.Scope), State: open, At: r.Time.UnixMicro(), Data: encode(r)}
	if r.Status != Pending {
		row.State = closed
	}
	return table.Write{Table: table.Requests, Row: row}
}

// Request returns the request with that id, or [ErrNotFound].
func (s *Store) Request(ctx context.Context, id string) (Request, error) {
	r, _, err := get[Request](ctx, s, table.Requests, id)
	if err != nil {
		return Request{}, fmt.Errorf("request %.100s: %w", id, err)
	}
	if r.hasExpired() {
		r.Status = Expired
	}
	return r, nil
}

// A Query selects one page of requests or of the log.
type Query struct {
	// Scope is the one scope to list, unless AllScopes is set.
	Scope     string
	AllScopes bool
	// Work narrows the log to one piece of work.
	Work string
	// Closed lists the requests that have been decided, have expired or were withdrawn, in place of the pending ones.
	Closed bool
	// NewestFirst reverses the order, which is otherwise the oldest first.
	NewestFirst bool

	// After is the cursor that came with the page before.
	After string
	// Limit is 100 if zero, and 1,000 at most.
	Limit int
}

// rows narrows a query of rows to the scope.
func (q Query) rows(rows table.Query) table.Query {
	if !q.AllScopes {
		rows.Scope = new(keyPart(q.Scope))
	}
	return rows
}

// Requests returns a page of requests, and the cursor of the next, which is empty after the last.
func (s *Store) Requests(ctx context.Context, q Query) (_ []Request, next string, _ error) {
	rows := table.Query{State: open}
	if q.Closed {
		rows.State = closed
	}
	return page(ctx, s, table.Requests, q, rows, func(r Request) bool { return q.Closed || !r.hasExpired() })
}

var cursorForm = regexp.MustCompile(`^(\d{1,18})\.([\w/-]{1,200})$`)

func page[T any](ctx context.Context, s *Store, name table.Name, q Query, rows table.Query, keep func(T) bool) (found []T, next string, _ error) {
	rows = q.rows(rows)
	rows.Reverse = q.NewestFirst
	if parts := cursorForm.FindStringSubmatch(q.After); parts != nil {
		at, _ := strconv.ParseInt(parts[1], 10, 64) // the form admits no other
		rows.After = &table.Row{At: at, Key: parts[2]}
	} else if q.After != "" {
		return nil, "", fmt.Errorf("the cursor %.100q is not one that a page came with: %w", q.After, ErrNotFound)
	}
	limit := min(cmp.Or(max(0, q.Limit), 100), 1000)
	rows.Limit = limit + 1
	var last table.Row
	for row, err := range s.scan(ctx, name, rows) {
		var item T
		if err = cmp.Or(err, decode(row.Data, &item)); err != nil {
			return nil, "", err
		}
		if !keep(item) {
			continue
		}
		if len(found) == limit {
			return found, fmt.Sprintf("%d.%s", last.At, last.Key), nil
		}
		found, last = append(found, item), row
	}
	return found, "", nil
}
