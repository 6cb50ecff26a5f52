package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// This file finds the call that a question of a server with a session belongs to. Over HTTP, a question comes on the
// stream of its call. Over stdio nothing links the two, so it waits until only calls that must be its own are left.

const (
	methodElicit = "elicitation/create"
	// lingering is how long a server is taken to go on with a request that was cancelled.
	lingering = time.Minute
)

// An openQuestion is an elicitation whose request the server keeps open.
type openQuestion struct {
	elicitation
	reply      chan *mcp.ElicitResult // has room for the one reply; nil says that nobody can be asked
	candidates []*flight              // the calls that may have asked it
}

// flights are the requests that a source has under way.
type flights struct {
	mu       sync.Mutex
	open     []*flight          // oldest first
	held     map[string]*flight // by id, while their calls are suspended; they may have ended since
	unplaced []*openQuestion    // oldest first
}

// tagQuestion wraps the parameters of an elicitation, so that they pass through the SDK as they are, and with their stream's call.
func tagQuestion(message jsonrpc.Message, flight string) bool {
	req, ok := message.(*jsonrpc.Request)
	if ok = ok && req.Method == methodElicit; ok {
		req.Params, _ = json.Marshal(mcp.ElicitParams{Meta: mcp.Meta{"flight": flight, "params": string(req.Params)}}) // it has only strings
	}
	return ok
}

var errNobodyToAsk = errors.New("the client cannot tell which of its calls the question is for, and so whom to ask")

// elicit answers a question that tagQuestion has wrapped.
func (all *flights) elicit(ctx context.Context, req *mcp.ElicitRequest) (mcp.Result, error) {
	params, _ := req.Params.Meta["params"].(string)
	id, _ := req.Params.Meta["flight"].(string)
	asked, err := readElicitation("", []byte(params))
	if err != nil {
		return nil, invalidParams(err)
	}
	q := &openQuestion{elicitation: asked, reply: make(chan *mcp.ElicitResult, 1)}
	all.place(q, id, req.Session)
	select {
	case result := <-q.reply:
		if result == nil {
			return nil, errNobodyToAsk
		}
		return result, nil
	case <-ctx.Done():
		all.mu.Lock()
		defer all.mu.Unlock()
		all.unplaced = without(all.unplaced, q)
		return nil, ctx.Err()
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

func (all *flights) place(q *openQuestion, id string, session *mcp.ClientSession) {
	all.mu.Lock()
	defer all.mu.Unlock()
	owners := map[string]bool{}
	for _, f := range all.open {
		if f.session == session && (id == "" || id == f.id) {
			if owners[f.owner] = true; !f.gaveUp {
				q.candidates = append(q.candidates, f)
			}
		}
	}
	if len(owners) > 1 { // one user must never see, or answer, another's question
		q.candidates = nil
	}
	all.unplaced = append(all.unplaced, q)
	all.settle()
}

// settle gives each question its call, once as many questions wait as calls that could have asked them.
func (all *flights) settle() {
	for i := 0; i < len(all.unplaced); i++ {
		q := all.unplaced[i]
		running := slices.DeleteFunc(slices.Clone(q.candidates), func(f *flight) bool { return len(f.questions) > 0 })
		switch {
		case len(q.candidates) == 0:
			q.reply <- nil
		case len(running) == 0:
			q.candidates[0].ask(q)
		case len(running) <= len(all.unplaced):
			running[0].ask(q)
		default:
			continue
		}
		all.unplaced, i = slices.Delete(all.unplaced, i, i+1), -1
	}
}

func (f *flight) ask(q *openQuestion) {
	if f.questions = append(f.questions, q); len(f.questions) == 1 {
		f.asks <- q
	}
}

func (all *flights) add(f *flight, session *mcp.ClientSession) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if f.session == nil {
		all.open = append(all.open, f)
	}
	f.session = session
}

// land is called when a request has ended.
func (all *flights) land(f *flight) {
	all.mu.Lock()
	defer all.mu.Unlock()
	f.questions = slices.DeleteFunc(f.questions, func(q *openQuestion) bool {
		// Questions that came together are paired with their calls by guess. This may be another's, whose answer is yet to come by way of f.
		if all.held[f.id] != nil && slices.ContainsFunc(q.candidates, func(g *flight) bool { return g != f && slices.Contains(all.open, g) }) {
			return false
		}
		q.reply <- &mcp.ElicitResult{Action: "cancel"}
		return true
	})
	for _, q := range all.unplaced {
		q.candidates = without(q.candidates, f)
	}
	all.settle()
	if f.gaveUp = f.Err() != nil; !f.gaveUp {
		all.open = without(all.open, f)
		return
	}
	time.AfterFunc(lingering, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.open = without(all.open, f)
	})
}

// hold keeps a request for as long as its user has to answer.
func (all *flights) hold(f *flight) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.held == nil {
		all.held = map[string]*flight{}
	}
	all.held[f.id] = f
	f.attempt.Store(nil)
	f.expiry = time.AfterFunc(answerTimeout, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.held, f.id)
		f.cancel()
	})
}

// answer replies to the question of a held request, and gives that to a new attempt. It returns nil if there is no such request.
// If the server has stopped waiting and gone on, the attempt gets what came of that.
func (all *flights) answer(id string, call *runtime.Context, result *mcp.ElicitResult) *flight {
	all.mu.Lock()
	defer all.mu.Unlock()
	f := all.held[id]
	if f == nil || !f.expiry.Stop() {
		return nil
	}
	delete(all.held, id)
	f.attempt.Store(call)
	if len(f.questions) > 0 {
		f.questions[0].reply <- result
		if f.questions = f.questions[1:]; len(f.questions) > 0 {
			f.asks <- f.questions[0]
		}
	}
	return f
}

// attemptOf returns the attempt that waits for a request, or nil.
func (all *flights) attemptOf(id string) *runtime.Context {
	all.mu.Lock()
	defer all.mu.Unlock()
	if i := slices.IndexFunc(all.open, func(f *flight) bool { return f.id == id }); i >= 0 {
		return all.open[i].attempt.Load()
	}
	return nil
}
