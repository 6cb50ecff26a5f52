package tooltest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// A reply is what the model did, as it is judged, reported and recorded. It has no secret.
type reply struct {
	Calls []madeCall `json:"calls,omitempty"`
	// Text is the start of an answer that has no calls.
	Text string `json:"text,omitempty"`
	// Fault says why an agent would not take the reply at all.
	Fault string `json:"fault,omitempty"`
}

type madeCall struct {
	Tool string `json:"tool"`
	// Args are plain, with defaults. They are absent if nothing tells what in them is secret.
	Args    json.RawMessage `json:"args,omitempty"`
	Refused string          `json:"refused,omitempty"`
}

func (v *evaluation) noteSecrets(calls []runtime.Call) {
	for _, call := range calls {
		if schema := v.schemas[call.Name]; schema != nil && conform.HasSecrets(schema) {
			_, secrets := conform.Mask(schema, call.Args)
			v.secrets = append(v.secrets, secrets...)
		}
	}
}

func (v *evaluation) read(answer agent.Reply) (r reply) {
	const longestText = 200
	switch {
	case answer.Malformed:
		r.Fault = "a reply that the provider could not read"
	case answer.Truncated:
		r.Fault = "a reply that was cut off by the token limit"
	case len(answer.Message.Calls) == 0:
		r.Text = clip.Text(v.mask(answer.Message.Text), longestText)
	default:
		for _, call := range answer.Message.Calls {
			r.Calls = append(r.Calls, v.readCall(call))
		}
	}
	return r
}

func (v *evaluation) readCall(call runtime.Call) madeCall {
	made, tool := madeCall{Tool: v.mask(call.Name)}, v.tools[call.Name]
	if tool == nil {
		made.Refused = "the evaluation has no such tool"
		return made
	}
	made.Tool = tool.Name
	args, refusal := v.validate(tool, call.Args)
	strict := tool.Config.Strict != nil && *tool.Config.Strict
	plain, err := conform.Arguments(v.schemas[tool.Name], args, conform.Options{Strict: strict, Defaults: true, Equate: true})
	if err == nil {
		made.Args = v.maskArgs(tool, plain)
	}
	if err = cmp.Or(refusal, err); err != nil {
		made.Refused = v.mask(err.Error())
	}
	return made
}

func (v *evaluation) maskArgs(tool *runtime.Tool, args json.RawMessage) json.RawMessage {
	return secret.InJSON(tool.Mask(args), v.mask)
}

// revalidate holds a recorded call to the tool's validation as it is now, which a definition shows only in part.
// A call that has lost a secret keeps the verdict that it had.
func (v *evaluation) revalidate(made madeCall) madeCall {
	tool := v.tools[made.Tool]
	if tool == nil || made.Args == nil || bytes.Contains(made.Args, []byte(secret.Hidden)) {
		return made
	}
	made.Refused = ""
	if _, err := v.validate(tool, made.Args); err != nil {
		made.Refused = v.mask(err.Error())
	}
	return made
}

// score judges the replies to a case. Its report has each kind of wrong reply once, the most frequent first.
func (v *evaluation) score(i int, replies []reply) (Score, string) {
	score, wrong := Score{Repeats: len(replies)}, map[string]int{}
	for _, r := range replies {
		if right, reasons := v.judge(v.wants[i], r); right {
			score.Passed++
		} else {
			wrong[strings.Join(append(r.lines(), reasons...), "\n          ")]++
		}
	}
	var report strings.Builder
	fmt.Fprintf(&report, "%s: %q", score, v.mask(v.cases[i].Prompt))
	if len(wrong) == 0 {
		return score, report.String()
	}
	for _, w := range v.wants[i] {
		fmt.Fprintf(&report, "\n  want    %s", v.describe(w))
	}
	if len(v.wants[i]) == 0 {
		report.WriteString("\n  want    no call")
	}
	byCount := func(a, b string) int { return cmp.Or(wrong[b]-wrong[a], strings.Compare(a, b)) }
	for _, text := range slices.SortedFunc(maps.Keys(wrong), byCount) {
		fmt.Fprintf(&report, "\n  got %-3s %s", fmt.Sprint(wrong[text], "×"), text)
	}
	return score, report.String()
}

func (r reply) lines() (lines []string) {
	for _, call := range r.Calls {
		var args bytes.Buffer
		_ = json.Compact(&args, call.Args) // absent ones stay so
		lines = append(lines, strings.TrimSpace(call.Tool+" "+args.String()))
	}
	if lines == nil {
		return []string{cmp.Or(r.Fault, fmt.Sprintf("no call: %q", r.Text))}
	}
	return lines
}
