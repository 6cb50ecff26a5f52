package main

import (
	"slices"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// This script stands for a provider's model, such as openaitool.NewModel gives. The recording is of its replies.
var model = tooltest.Script(slices.Concat(
	slices.Repeat([]agent.Reply{tooltest.CallTools(`get_weather {"city": "Oslo", "days": "7", "unit": "celsius"}`)}, 4),
	[]agent.Reply{tooltest.CallTools(`get_weather {"city": "Oslo", "unit": "celsius"}`)},
	slices.Repeat([]agent.Reply{tooltest.Say("You are welcome.")}, 5),
)...)

func TestPrompts(t *testing.T) {
	eval := tooltest.Eval{Model: model, Tools: Tools(), Repeats: 5, Threshold: 0.8, Recording: "testdata/prompts.json"}
	eval.Run(t,
		tooltest.Expect("How is the week in Oslo?", `get_weather {"city": "Oslo", "days": 7}`),
		tooltest.Expect("Thanks!"), // no call
	)
}
