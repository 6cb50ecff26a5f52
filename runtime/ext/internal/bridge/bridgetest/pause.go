package bridgetest

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// sample is a run that another process paused, in the first version of the stored form. It must never change.
const sample = "testdata/paused-v1.json"

// approve approves the request whose arguments have the text.
func (r *Rig) approve(pause *Pause, text string) runtime.Decision {
	r.Helper()
	for _, request := range pause.Requests {
		if strings.Contains(string(request.Args), text) {
			return runtime.Approve(request.ID)
		}
	}
	r.Fatalf("no request has %s: %v", text, pause.Requests)
	return runtime.Decision{}
}

// refuses checks that a decision is turned down, by an error or by asking again, for a reason that has the text.
func (r *Rig) refuses(ctx context.Context, model *Model, from *Pause, decision runtime.Decision, text string) {
	r.Helper()
	pause, err := r.Resume(ctx, r.Set(), model, from.Stored, decision)
	for _, request := range pause.waitsFor() {
		err = errors.Join(err, errors.New(request.Problem))
	}
	if err == nil || !strings.Contains(err.Error(), text) {
		r.Errorf("got %v, want %q in it", err, text)
	}
}

var pauseCases = map[string]func(*Rig){
	"an approved call runs once": func(r *Rig) {
		model := Calls(booking, `pay {"invoice":"9007199254740993"}`)
		pause := r.Pauses(model, 1)
		r.Wrote(booked)
		decision := r.approve(pause, `{"invoice":9007199254740993}`)
		r.Resumes(model, pause, 0, decision)
		r.Read(model, "c1", booked)
		r.Read(model, "c2", "bob paid 9007199254740993")
		if _, err := r.Resume(r.Ctx, r.Set(), model, pause.Stored, decision); !errors.Is(err, runtime.ErrBatchResumed) {
			r.Errorf("the replay: %v", err)
		}
		r.Wrote(booked, "bob paid 9007199254740993")
	},
	"a denial is for the model": func(r *Rig) {
		model := Calls(`pay {"invoice":1}`)
		pause := r.Pauses(model, 1)
		r.Resumes(model, pause, 0, runtime.Deny(pause.Requests[0].ID, "it is paid"))
		r.Read(model, "c1", "denied", "it is paid")
		r.Wrote()
	},
	"edited arguments are checked and run": func(r *Rig) {
		model := Calls(`pay {"invoice":1}`)
		pause := r.Pauses(model, 1)
		edit := r.approve(pause, "1")
		edit.Args = []byte(`{"invoice":"all"}`)
		r.refuses(r.Ctx, model, pause, edit, "invoice: want an integer")
		edit.Args = []byte(`{"invoice":5}`)
		r.Resumes(model, pause, 0, edit)
		r.Wrote("bob paid 5")
	},
	"the user supplies a value": func(r *Rig) {
		model := Calls(`unlock {"door":"back"}`)
		pause := r.Pauses(model, 1)
		if schema := string(pause.Requests[0].InputSchema); !strings.Contains(schema, `"pin"`) {
			r.Errorf("the request asks for %s", schema)
		}
		r.Resumes(model, pause, 0, runtime.Decision{ID: pause.Requests[0].ID, Input: []byte(`{"pin":"8642097531"}`)})
		r.Read(model, "c1", "opened back with ***")
		r.Wrote("opened back with 8642097531")
	},
	"a function pauses twice from inside": func(r *Rig) {
		model := Calls(`move {}`)
		pause := r.Pauses(model, 1)
		pause = r.Resumes(model, pause, 1, r.approve(pause, "{}"))
		r.Wrote("packed", "drove")
		r.Resumes(model, pause, 0, r.approve(pause, "{}"))
		r.Read(model, "c1", "unpacked")
		r.Wrote("packed", "drove", "unpacked")
	},
	"calls are decided one at a time": func(r *Rig) {
		model := Calls(`pay {"invoice":1}`, booking, `pay {"invoice":2}`)
		first := r.Pauses(model, 2)
		second := r.Resumes(model, first, 2)
		third := r.Resumes(model, second, 1, r.approve(second, "2"))
		r.Wrote(booked, "bob paid 2")
		r.refuses(r.Ctx, model, first, r.approve(first, "2"), runtime.ErrBatchResumed.Error())
		r.Resumes(model, third, 0, r.approve(third, "1"))
		r.Read(model, "c1", "bob paid 1")
		r.Read(model, "c2", booked)
		r.Read(model, "c3", "bob paid 2")
		r.Wrote(booked, "bob paid 2", "bob paid 1")
	},
	"a bad decision loses no other call's result": func(r *Rig) {
		model := Calls(`pay {"invoice":1}`, `pay {"invoice":2}`)
		pause := r.Pauses(model, 2)
		bad := r.approve(pause, "2")
		bad.Args = []byte(`{}`)
		if pause, _ = r.Resume(r.Ctx, r.Set(), model, pause.Stored, r.approve(pause, "1"), bad); pause == nil {
			r.Fatal("the run is lost")
		}
		var again []runtime.Decision
		for _, request := range pause.Requests {
			again = append(again, runtime.Approve(request.ID))
		}
		r.Resumes(model, pause, 0, again...)
		r.Read(model, "c1", "bob paid 1")
		if writes := r.Desk.Writes(); len(writes) != 2 || writes[0] == writes[1] {
			r.Errorf("the tools wrote %q", writes)
		}
	},
	"an approval does not cover the next call": func(r *Rig) {
		model := Script([]string{`pay {"invoice":1}`}, []string{`pay {"invoice":1}`})
		pause := r.Pauses(model, 1)
		r.Resumes(model, pause, 1, r.approve(pause, "1"))
		r.Wrote("bob paid 1")
	},
	"an approver answers on resuming": func(r *Rig) {
		model := Calls(`pay {"invoice":1}`)
		pause := r.Pauses(model, 1)
		r.Ctx = runtime.WithApprover(r.Ctx, ApproveAll)
		r.Resumes(model, pause, 0)
		r.Wrote("bob paid 1")
	},
	"another caller is refused": func(r *Rig) {
		model := Calls(`pay {"invoice":1}`)
		pause := r.Pauses(model, 1)
		decision := r.approve(pause, "1")
		r.refuses(runtime.WithScope(r.Ctx, "eve"), model, pause, decision, "another scope")
		r.refuses(runtime.Provide(r.Ctx, Clerk("eve")), model, pause, decision, "not the one that the call was made with")
		r.Wrote()
		r.Resumes(model, pause, 0, decision)
		r.Wrote("bob paid 1")
	},
	"a sequential call waits behind a pause": func(r *Rig) {
		r.Sequential = true
		model := Calls(`pay {"invoice":1}`, `step {"name":"ship","wait":"0s"}`, booking)
		pause := r.Resumes(model, r.Pauses(model, 1), 1)
		decision := r.approve(pause, "1")
		r.refuses(runtime.WithScope(r.Ctx, "eve"), model, pause, decision, "another scope")
		r.Wrote()
		r.Resumes(model, pause, 0, decision)
		r.refuses(r.Ctx, model, pause, decision, runtime.ErrBatchResumed.Error())
		r.Wrote("bob paid 1", "ship", booked)
	},
	"a run that another process stored goes on": func(r *Rig) {
		model := Calls(booking, `pay {"invoice":7}`)
		pause := r.Resumes(model, &Pause{Stored: Must(os.ReadFile(sample))}, 1)
		decision := r.approve(pause, "7")
		r.refuses(r.Ctx, model, pause, decision, "runtime.Claims")
		r.Options = []runtime.Option{runtime.Claims(runtime.DirClaims(r.TempDir()))}
		r.Resumes(model, pause, 0, decision)
		r.Read(model, "c1", booked)
		r.refuses(r.Ctx, model, pause, decision, runtime.ErrBatchResumed.Error())
		r.Wrote("bob paid 7")
	},
}
