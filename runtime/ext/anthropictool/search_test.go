package anthropictool_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/anthropictool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

// referred returns the names that a request's results refer to, and the faults in how they do.
func referred(request adaptertest.JSON) (names []string, faults adaptertest.Faults) {
	for _, message := range request.List("messages") {
		for _, block := range message.List("content") {
			parts := block.List("content")
			for _, part := range parts {
				faults.If((part.Text("type") == "tool_reference") != (parts[0].Text("type") == "tool_reference"), "references beside other content in %s", block)
				if part.Has("tool_name") {
					names = append(names, part.Text("tool_name"))
				}
			}
		}
	}
	return names, faults
}

// checkReferences also refuses a deferred tool that nothing refers to, as the model could not call it.
func checkReferences(request adaptertest.JSON) adaptertest.Faults {
	names, faults := referred(request)
	var deferred []string
	for _, tool := range request.List("tools") {
		if tool.Has("defer_loading") {
			deferred = append(deferred, tool.Text("name"))
			faults.If(tool.Has("cache_control"), "a deferred tool is marked for the cache")
		}
	}
	faults.If(!slices.Equal(names, deferred), "the results refer to %s, and the deferred tools are %s", names, deferred)
	return faults
}

func TestToolSearch(t *testing.T) {
	refusals := 0
	older, other := api, api
	older.Check = func(request adaptertest.JSON) adaptertest.Faults {
		if strings.Contains(request.String(), "defer_loading") {
			refusals++
			return adaptertest.Faults{"Extra inputs are not permitted"}
		}
		return check(request)
	}
	other.Model = func(url string) agent.Model { return anthropictool.NewModel(newClient(url), "qwen") }
	for want, api := range map[string]adaptertest.API{"[orders_refund] 0": api, "[] 1": older, "[] 0": other} {
		adaptertest.Both(t, want, api, func(t *adaptertest.Trial) {
			refusals = 0
			t.Play(adaptertest.Turn{Calls: []adaptertest.Call{adaptertest.Search("refund", 5)}}, adaptertest.Turn{Calls: []adaptertest.Call{t.Refund()}}, adaptertest.Turn{Text: "Done."})
			t.AskThousand()
			names, _ := referred(t.Last())
			t.Equal("references and refusals", []string{fmt.Sprint(names, refusals)}, want)
			t.Equal("calls", t.Ran(), "orders.refund {}")
		})
	}
}
