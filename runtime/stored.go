package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/envelope"
)

var batchFormat = envelope.Format{Latest: 2, Foreign: ErrBatchForeign, Damaged: ErrBatchDamaged}

// The stored form of a batch. JSON within it is kept in strings, so that a database which
// reorders keys or rounds numbers changes neither the arguments nor the checksum.
// A field added later must be omitted when empty, or old checksums would no longer match.
type (
	storedBatch struct {
		Version int           `json:"version"`
		ID      string        `json:"id,omitempty"`
		Scope   string        `json:"scope,omitempty"`
		Expires time.Time     `json:"expires,omitzero"`
		Process string        `json:"process,omitempty"`
		Calls   []storedEntry `json:"calls"`
		Sum     string        `json:"sum"`
	}
	storedEntry struct {
		storedOutcome
		RequestID string       `json:"request_id"`
		Schema    string       `json:"schema,omitempty"`
		Pause     *storedPause `json:"pause,omitempty"`
		Caller    valuePrints  `json:"caller,omitempty"`
	}
	storedOutcome struct {
		ID      string       `json:"id"`
		Name    string       `json:"name"`
		Args    string       `json:"args"`
		Result  string       `json:"result,omitempty"`
		Media   []Media      `json:"media,omitempty"`
		Partial string       `json:"partial,omitempty"`
		Error   *storedError `json:"error,omitempty"`
		Text    string       `json:"text,omitempty"`
		Show    bool         `json:"show_result,omitempty"`
		Stop    bool         `json:"stop,omitempty"`
	}
	storedError struct {
		Kind Kind   `json:"kind"`
		Mark Mark   `json:"mark,omitempty"`
		Text string `json:"text"`
	}
	storedPause struct {
		Args      string           `json:"args"`
		Requests  []storedRequest  `json:"requests"`
		Admitted  bool             `json:"admitted,omitempty"`
		Suspended bool             `json:"suspended,omitempty"`
		State     []byte           `json:"state,omitempty"`
		Meaning   *conform.Meaning `json:"meaning,omitempty"`
	}
	storedRequest struct {
		ID          string `json:"id"`
		Tool        string `json:"tool"`
		Args        string `json:"args"`
		Approval    bool   `json:"approval,omitempty"`
		InputSchema string `json:"input_schema,omitempty"`
		External    bool   `json:"external,omitempty"`
		Problem     string `json:"problem,omitempty"`
	}
)

// MarshalJSON returns the batch as versioned JSON, which later releases can read.
//
// It holds the scope, the model's arguments and the finished results. Secret arguments are in it until their call
// has ended. It holds only digests of the values that the host provided, and nothing of those that the user
// supplied.
//
// Its checksum covers content and not spelling, so a database may reorder the keys. The checksum only finds
// accidents: whoever can write the stored batch can forge one. Use [Batch.Seal] against that.
func (b Batch) MarshalJSON() ([]byte, error) {
	stored := storedBatch{Version: batchFormat.Latest, ID: b.id, Scope: b.scope, Expires: b.expires, Process: b.process, Calls: []storedEntry{}}
	for _, e := range b.entries {
		stored.Calls = append(stored.Calls, e.stored())
	}
	var err error
	if stored.Sum, err = stored.Checksum(); err != nil {
		return nil, err
	}
	return json.Marshal(stored)
}

func (s storedBatch) Checksum() (string, error) {
	s.Sum = ""
	content, err := envelope.Content(s)
	return digest(content), err
}

// UnmarshalJSON reads what MarshalJSON wrote, in this release or an earlier one. Call it directly
// to get [ErrBatchDamaged] for broken JSON too, which json.Unmarshal reports in its own way.
func (b *Batch) UnmarshalJSON(data []byte) error {
	var stored storedBatch
	if err := batchFormat.Open(data, &stored); err != nil {
		return err
	}
	read := Batch{id: stored.ID, scope: stored.Scope, expires: stored.Expires, process: stored.Process}
	for _, s := range stored.Calls {
		e := s.entry()
		if e.pause != nil && (e.finished || e.schema == "" || len(e.pause.requests) == 0) {
			return fmt.Errorf("%w: a paused call is incomplete", ErrBatchDamaged)
		}
		read.entries = append(read.entries, e)
	}
	*b = read
	return nil
}

func (e entry) stored() storedEntry {
	if e.tool != nil {
		e.Call.Args = e.tool.Mask(e.Call.Args)
	}
	return storedEntry{storeOutcome(e.Outcome), e.requestID, e.schema, storePause(e.pause), e.caller}
}

func (s storedEntry) entry() entry {
	e := entry{Outcome: s.outcome(), requestID: s.RequestID, schema: s.Schema, pause: s.Pause.pause(), caller: s.Caller}
	e.finished = KindOf(e.Err) != Pending
	return e
}

func storeOutcome(o Outcome) storedOutcome {
	stored := storedOutcome{
		ID: o.Call.ID, Name: o.Call.Name, Args: string(o.Call.Args),
		Result: string(o.Result.JSON), Media: o.Result.Media, Partial: o.Result.Partial,
		Text: o.Text, Show: o.ShowResult, Stop: o.Stop,
	}
	if o.Err != nil {
		stored.Error = &storedError{Kind: KindOf(o.Err), Mark: MarkOf(o.Err), Text: o.Err.Error()}
	}
	return stored
}

func (s storedOutcome) outcome() Outcome {
	o := Outcome{
		Call:   Call{ID: s.ID, Name: s.Name, Args: rawJSON(s.Args)},
		Result: Result{JSON: rawJSON(s.Result), Media: s.Media, Partial: s.Partial},
		Text:   s.Text, ShowResult: s.Show, Stop: s.Stop,
	}
	if s.Error != nil {
		failed := &CallError{Kind: s.Error.Kind}
		text, named := strings.CutPrefix(s.Error.Text, s.Name+": ")
		if named {
			failed.Tool = s.Name
		}
		failed.Err = mark(errors.New(text), s.Error.Mark)
		o.Err = failed
	}
	return o
}

func storePause(p *pause) *storedPause {
	if p == nil {
		return nil
	}
	stored := &storedPause{Args: string(p.args), Admitted: p.admitted, Suspended: p.state != nil, State: p.state, Meaning: p.meaning}
	for _, r := range p.requests {
		stored.Requests = append(stored.Requests, storedRequest{r.ID, r.Tool, string(r.Args), r.Approval, string(r.InputSchema), r.External, r.Problem})
	}
	return stored
}

func (s *storedPause) pause() *pause {
	if s == nil {
		return nil
	}
	p := &pause{args: []byte(s.Args), admitted: s.Admitted, meaning: s.Meaning}
	if s.Suspended {
		p.state = append([]byte{}, s.State...)
	}
	for _, r := range s.Requests {
		p.requests = append(p.requests, Request{r.ID, r.Tool, rawJSON(r.Args), r.Approval, rawJSON(r.InputSchema), r.External, r.Problem})
	}
	return p
}

func rawJSON(text string) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}
