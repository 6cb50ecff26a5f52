package mcptool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	dialogueVersion = 1
	// maxRounds ends a call whose server keeps asking, which an approver with a fixed answer would follow for ever.
	maxRounds = 25
	// retryPause is the wait before a request goes again to a server that wants only that.
	retryPause = 100 * time.Millisecond
)

// A dialogue is where a call to an imported server stands among its questions. It is the state of a suspended call.
type dialogue struct {
	Version   int           `json:"version"`
	Round     int           `json:"round"`
	Questions []elicitation `json:"questions"`

	// Held names the request that a server with a session keeps open for the answer. Any other request goes again.
	Held string `json:"held,omitempty"`
	// State is what a stateless server wants back with the answers.
	State string `json:"state,omitempty"`
	// Refused says that the server wants no answers. It refused the request until the user has been to the pages that it names.
	Refused bool `json:"refused,omitempty"`
}

// converse makes a call's request, and suspends the call whenever the server has questions.
func (r *remote) converse(call *runtime.Context, args json.RawMessage) (runtime.Result, error) {
	d, err := resumeDialogue(call)
	for err == nil {
		if requests := d.unanswered(r.tool.Name, call, args); requests != nil {
			state, _ := json.Marshal(d) // its raw parts are JSON
			return runtime.Result{}, runtime.Suspend(state, requests...)
		}
		var f *flight
		if f, err = r.proceed(call, args, d); err != nil {
			break
		}
		d = dialogue{Version: dialogueVersion, Round: d.Round + 1}
		if asked := f.wait(call); asked != nil {
			d.Held, d.Questions = f.id, []elicitation{*asked}
		} else if more, unreadable := d.read(f); unreadable != nil {
			err = runtime.Permanent(r.source.wrapError(unreadable))
		} else if !more {
			return r.conclude(call, f)
		} else if d.Questions == nil {
			select {
			case <-time.After(retryPause):
			case <-call.Done():
				err = call.Err()
			}
		}
		if d.Round > maxRounds {
			f.cancel()
			err = runtime.InDoubt(r.source.wrapError(fmt.Errorf("the call has not ended after %d rounds of questions", maxRounds)))
		}
	}
	return runtime.Result{}, err
}

func resumeDialogue(call *runtime.Context) (d dialogue, err error) {
	state, decisions := call.Resumed()
	if state == nil {
		return d, nil
	}
	if json.Unmarshal(state, &d) != nil || d.Version != dialogueVersion {
		return d, runtime.Permanent(errors.New("the call was paused by a later release, or its state is damaged"))
	}
	for _, decision := range decisions {
		for i := range d.Questions {
			if q := &d.Questions[i]; d.requestID(i) == decision.ID && q.Action == "" {
				q.decide(decision)
			}
		}
	}
	return d, nil
}

// requestID differs from round to round, so that a late decision cannot answer the next question.
func (d *dialogue) requestID(question int) string {
	return fmt.Sprintf("question-%d-%d", d.Round, question+1)
}

func (d *dialogue) unanswered(tool string, call *runtime.Context, args json.RawMessage) (requests []runtime.Request) {
	if call.Tool != nil {
		tool = call.Tool.Name // the host may have renamed its copy
	}
	for i, q := range d.Questions {
		if q.Action == "" {
			requests = append(requests, runtime.Request{ID: d.requestID(i), Tool: tool, Args: args, InputSchema: q.Schema, Problem: q.problem})
		}
	}
	return requests
}

// proceed gives the server the answers, if there are any, and returns the request that is then under way.
func (r *remote) proceed(call *runtime.Context, args json.RawMessage, d dialogue) (*flight, error) {
	s := r.source
	if d.Held != "" {
		f := s.flights.answer(d.Held, call, d.Questions[0].result())
		if f == nil {
			return nil, runtime.InDoubt(s.wrapError(fmt.Errorf("the answer was not given, as the server's question lasts only %v, "+
				"and only in the process that got it; the call may have run in part", answerTimeout)))
		}
		return f, nil
	}
	in := input{args: args, state: d.State}
	for _, q := range d.Questions {
		switch {
		case d.Refused && q.Action != "accept":
			return nil, runtime.Permanent(errors.New("the call did not run: the user declined to open the page that it needs"))
		case d.Refused:
		case in.responses == nil:
			in.responses = mcp.InputResponseMap{q.Key: q.result()}
		default:
			in.responses[q.Key] = q.result()
		}
	}
	return s.launch(call, r.send, in), nil
}

// read takes the questions from the response to a request that has ended. It reports whether the request must go again.
func (d *dialogue) read(f *flight) (more bool, err error) {
	response := f.exchange.response.Load()
	if response == nil {
		return false, nil
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](response.Error); ok && refusal.Code == mcp.CodeURLElicitationRequired && !f.source.NoElicitation {
		var data struct{ Elicitations []json.RawMessage }
		_ = json.Unmarshal(refusal.Data, &data) // with no questions, it is an error like any other
		for i, params := range data.Elicitations {
			err = errors.Join(err, d.add(strconv.Itoa(i), params))
		}
		d.Refused = true
		return d.Questions != nil, err
	}
	if interim, ok := f.result.(interface{ NeedsInput() bool }); f.err != nil || !ok || !interim.NeedsInput() {
		return false, nil
	}
	var interim struct {
		RequestState  string
		InputRequests map[string]struct {
			Method string
			Params json.RawMessage
		}
	}
	if err := f.exchange.decode(&interim); err != nil {
		return false, err
	}
	d.State = interim.RequestState
	for _, key := range slices.Sorted(maps.Keys(interim.InputRequests)) {
		asked := interim.InputRequests[key]
		if asked.Method != methodElicit || f.source.NoElicitation {
			return false, fmt.Errorf("the call needs %.40q, which this client does not offer", asked.Method)
		}
		err = errors.Join(err, d.add(key, asked.Params))
	}
	return true, err
}

func (d *dialogue) add(key string, params json.RawMessage) error {
	q, err := readElicitation(key, params)
	d.Questions = append(d.Questions, q)
	return err
}
