package bridgetest

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	booking = `book {"city":"Oslo","nights":2}`
	booked  = "bob booked 2 in Oslo for ann"
)

// ApproveAll is an approver who agrees to everything.
func ApproveAll(_ context.Context, request runtime.Request) (runtime.Decision, error) {
	return runtime.Approve(request.ID), nil
}

var callCases = map[string]func(*Rig){
	"a call gets the scope and the provided values": func(r *Rig) {
		r.Read(r.Answers(Calls(booking)), "c1", booked)
		r.Wrote(booked)
	},
	"the model sees the rules and no hidden parameter": func(r *Rig) {
		for _, strict := range []bool{false, true} {
			r.Options = []runtime.Option{runtime.Defaults(runtime.Config{Strict: &strict})}
			schemas := r.Answers(Script()).Schemas
			for _, want := range []string{`"minimum":1`, `"maximum":14`, `"required":["city","nights"]`} {
				if !strings.Contains(schemas["book"], want) {
					r.Errorf("%s is not in %s", want, schemas["book"])
				}
			}
			if strings.Contains(schemas["book"], "clerk") || strings.Contains(schemas["unlock"], "pin") {
				r.Errorf("the model sees %s and %s", schemas["book"], schemas["unlock"])
			}
		}
	},
	"the model corrects its mistakes": func(r *Rig) {
		model := r.Answers(Script(
			[]string{`book {"city":"Oslo","nights":30}`, `book {"citty":"Oslo","nights":2}`, `book {"city":7,"nights":2}`},
			[]string{`book {"city":"Oslo","nights":"2"}`},
		))
		r.Read(model, "c1", "nights: want a value from 1 to 14, got 30")
		r.Read(model, "c2", `did you mean "city"`)
		r.Read(model, "c3", "city: want a string")
		r.Wrote(booked)
	},
	"the model corrects a tool's name": func(r *Rig) {
		r.Read(r.Answers(Script([]string{`bookk {}`}, []string{booking})), "c1", "bookk", "book")
		r.Wrote(booked)
	},
	"a name that providers refuse is mended": func(r *Rig) {
		r.Options = []runtime.Option{runtime.Prefix("desk.")}
		if model := r.Answers(Calls("desk_" + booking)); model.Schemas["desk_book"] == "" {
			r.Errorf("the model sees %v", model.Schemas)
		}
		r.Wrote(booked)
	},
	"a recursive type is described and checked": func(r *Rig) {
		model := r.Answers(Calls(
			`count {"tree":{"name":"a","children":[{"name":"b","children":[{"name":"c"}]}]}}`,
			`count {"tree":{"name":"a","children":[{"name":"b","children":[{"name":3}]}]}}`,
		))
		r.Read(model, "c1", "3")
		r.Read(model, "c2", "tree.children[0].children[0].name")
		schema := model.Schemas["count"]
		if !strings.Contains(schema, `"children"`) || !strings.Contains(schema, "same form as tree.") || strings.Contains(schema, "$ref") {
			r.Errorf("the model sees %s", schema)
		}
	},
	"failures are for the model and have no secrets": func(r *Rig) {
		model := r.Answers(Calls(`login {"password":"opensesame"}`, `hang {}`, `crash {}`))
		r.Read(model, "c1", "the server refused ***")
		r.Read(model, "c2", "10ms")
		if got := model.Results["c3"].Text; got != "crash: the tool panicked" {
			r.Errorf("the model read %q", got)
		}
	},
	"a fatal error is for the host": func(r *Rig) {
		r.Sequential = true
		model := Script([]string{`burn {}`, `step {"name":"one","wait":"0s"}`}, []string{booking})
		if _, err := r.Framework.Run(r.Ctx, r.Set(), model); err == nil || !strings.Contains(err.Error(), ErrFire.Error()) {
			r.Errorf("got %v", err)
		}
		r.Wrote()
	},
	"hidden tools are neither listed nor run": func(r *Rig) {
		r.Options = []runtime.Option{runtime.Filter(func(_ context.Context, tool *runtime.Tool) bool { return tool.Name != "book" })}
		if schemas := r.Answers(Calls(booking, `audit {}`)).Schemas; schemas["book"] != "" || schemas["audit"] != "" {
			r.Errorf("the model sees %v", schemas)
		}
		r.Wrote()
		r.Ctx = runtime.WithCaller(r.Ctx, runtime.Caller{Subject: "ann", Permissions: []string{"audit"}})
		r.Answers(Calls(`audit {}`))
		r.Wrote("audited")
	},
	"an image is passed on and other media are named": func(r *Rig) {
		model := r.Answers(Calls(`draw {}`))
		r.Read(model, "c1", "A chart.", "[attachment not shown: data.zip, application/zip]")
		if got := model.Results["c1"].Images; !slices.Equal(got, []string{base64.StdEncoding.EncodeToString([]byte(PNG))}) {
			r.Errorf("the model got the images %q", got)
		}
	},
	"an approver answers inline": func(r *Rig) {
		r.Ctx = runtime.WithApprover(r.Ctx, func(ctx context.Context, request runtime.Request) (runtime.Decision, error) {
			switch string(request.Args) {
			case `{"invoice":2}`:
				return runtime.Deny(request.ID, "not that one"), nil
			case `{"door":"back"}`:
				return runtime.Decision{Input: []byte(`{"pin":"8642097531"}`)}, nil
			}
			return ApproveAll(ctx, request)
		})
		model := r.Answers(Script([]string{`pay {"invoice":1}`, `pay {"invoice":2}`}, []string{`unlock {"door":"back"}`}, []string{`move {}`}))
		r.Read(model, "c2", "not that one")
		r.Read(model, "c3", "opened back with ***")
		r.Wrote("bob paid 1", "opened back with 8642097531", "packed", "drove", "unpacked")
	},
	"a model cannot approve its own call": func(r *Rig) {
		_, err := r.Framework.Run(r.Ctx, r.Set(), Script(
			[]string{`pay {"invoice":1,"approve":true,"resumed":true}`, `unlock {"door":"back","pin":"1"}`},
			[]string{`pay {"invoice":1}`, `unlock {"door":"back"}`},
		))
		if err != nil {
			r.Error(err)
		}
		r.Wrote()
	},
	"sequential calls run alone and in order": func(r *Rig) {
		r.Sequential = true
		r.Answers(Calls(`step {"name":"one","wait":"20ms"}`, booking, `step {"name":"two","wait":"10ms"}`, `step {"name":"three","wait":"0s"}`))
		r.Wrote("one", booked, "two", "three")
	},
	"the host gets a result that is for the user": func(r *Rig) {
		r.Options = []runtime.Option{runtime.Defaults(runtime.Config{ShowResult: new(true)})}
		var shown string
		r.Ctx = runtime.WithWatcher(r.Ctx, runtime.Watcher{Ended: func(_ int, outcome runtime.Outcome) { shown = outcome.Result.Text() }})
		if read := r.Answers(Calls(`draw {}`)).Results["c1"]; shown != "A chart." || strings.Contains(read.Text, "chart") || read.Images != nil {
			r.Errorf("the host got %q, and the model %v", shown, read)
		}
	},
}
