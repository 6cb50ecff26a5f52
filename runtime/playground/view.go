package playground

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/listing"
)

// These types are what the page reads, and page/app.js repeats them. A tool's JSON
// travels in strings, as the browser's parser would round its numbers and reorder its keys.

type stateView struct {
	Instance string         `json:"instance"`
	Version  int            `json:"version"`
	Name     string         `json:"name"`
	Subject  string         `json:"subject"`
	Screens  []string       `json:"screens"`
	Building bool           `json:"building"`
	Failed   bool           `json:"failed"`
	Build    *buildView     `json:"build"`
	Problems []shownProblem `json:"problems"`
	Calls    []callSummary  `json:"calls"`
	Pauses   []*pause       `json:"pauses"`
	Topics   map[string]int `json:"topics"`
}

type buildView struct {
	Number int       `json:"number"`
	At     time.Time `json:"at"`
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// view also returns the channel that is closed when the view is out of date.
func (s *Server) view() (stateView, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := stateView{
		Instance: s.instance, Version: s.version, Name: s.config.Name, Subject: s.config.Subject, Building: s.building, Failed: s.failed,
		Screens: []string{}, Calls: []callSummary{}, Problems: append([]shownProblem{}, s.problems...), Pauses: append([]*pause{}, s.pauses...),
		Topics: maps.Clone(s.topics),
	}
	for _, screen := range s.config.Screens {
		v.Screens = append(v.Screens, screen.Name)
	}
	if b := s.current; b != nil {
		v.Build = &buildView{b.number, b.at}
	}
	for _, c := range slices.Backward(s.calls) {
		v.Calls = append(v.Calls, c.summary())
	}
	return v, s.changed
}

type toolView struct {
	Name        string   `json:"name"`
	Title       string   `json:"title,omitempty"`
	Kind        string   `json:"kind"`
	URI         string   `json:"uri,omitempty"`
	Description string   `json:"description"`
	Policies    []string `json:"policies"`
	Position    string   `json:"position,omitempty"`
	Tokens      int      `json:"tokens"`
	Schema      string   `json:"schema"`
	Examples    []string `json:"examples"`
}

func (b *build) toolViews() []toolView {
	views := make([]toolView, len(b.tools))
	for i, tool := range b.tools {
		origin := b.origins[tool.Name]
		v := toolView{
			Name: tool.Name, Title: tool.Title, Kind: "tool", Description: tool.Description, Position: origin.String(),
			Policies: append([]string{}, listing.Words(cmp.Or(origin.Definition, tool))...), Schema: string(tool.InputSchema), Examples: []string{},
		}
		switch {
		case tool.Resource != nil:
			v.Kind, v.URI = "resource", tool.Resource.URI
		case tool.Prompt:
			v.Kind = "prompt"
		default:
			v.Tokens = tool.Tokens()
		}
		for _, example := range tool.Examples {
			v.Examples = append(v.Examples, string(example))
		}
		views[i] = v
	}
	return views
}

// A providerView is what one provider gets of a tool.
type providerView struct {
	Name       string   `json:"name"`
	Definition string   `json:"definition"` // empty if it is left out
	Problems   []string `json:"problems"`
}

// providerViews lowers all tools together, as a request does: names and limits depend on the others.
func (b *build) providerViews(name string) []providerView {
	var tools []*runtime.Tool
	for _, tool := range b.tools {
		if tool.ForModel() {
			tools = append(tools, cmp.Or(b.origins[tool.Name].Definition, tool))
		}
	}
	index := slices.IndexFunc(tools, func(tool *runtime.Tool) bool { return tool.Name == name })
	if index < 0 {
		return []providerView{}
	}
	var forMCP bytes.Buffer
	_ = newEncoder(&forMCP).Encode(listing.MCP(tools[index])) // a toolset has checked its schemas
	views := []providerView{{Name: "mcp", Definition: forMCP.String(), Problems: []string{}}}
	for _, d := range dialect.All() {
		set, tooMany := dialect.Lower(d, tools)
		v, leftOut := providerView{Name: string(d), Problems: []string{}}, map[*runtime.Tool]bool{}
		for _, problem := range set.Problems {
			if leftOut[problem.Tool] = problem.LeftOut; problem.Tool == tools[index] {
				v.Problems = append(v.Problems, problem.String())
			}
		}
		if tooMany != nil {
			v.Problems = append(v.Problems, tooMany.Error())
		}
		if !leftOut[tools[index]] {
			earlier := slices.DeleteFunc(slices.Clone(tools[:index]), func(tool *runtime.Tool) bool { return leftOut[tool] })
			v.Definition = string(set.Definitions[len(earlier)])
		}
		views = append(views, v)
	}
	return views
}

type callSummary struct {
	ID       string    `json:"id"`
	Revision int       `json:"revision"`
	Tool     string    `json:"tool"`
	From     string    `json:"from"`
	State    string    `json:"state"`
	Started  time.Time `json:"started"`
	Millis   float64   `json:"millis"`
	Attempts int       `json:"attempts"`
	Cached   bool      `json:"cached"`
}

func (c *call) summary() callSummary {
	v := callSummary{c.id, c.revision, clip.Text(c.name, 200), c.from, c.state, c.started, millis(c.took), c.attempts, false}
	if tool := cmp.Or(c.origin.Definition, c.tool); tool != nil && c.state == succeeded && c.counted && c.attempts == 0 {
		supplied := slices.ContainsFunc(c.decisions, func(d runtime.Decision) bool { return d.Result != nil })
		v.Cached = tool.Config.Cache != nil && *tool.Config.Cache && !supplied
	}
	return v
}

type callView struct {
	callSummary
	Args     string          `json:"args"`
	Edited   string          `json:"edited,omitempty"` // the arguments that an approver put in their place
	Progress *progressView   `json:"progress,omitempty"`
	Text     string          `json:"text"`
	JSON     string          `json:"json,omitempty"`
	Media    []runtime.Media `json:"media,omitempty"`
	Partial  string          `json:"partial,omitempty"`
	Output   string          `json:"output,omitempty"`
	Stack    string          `json:"stack,omitempty"`
	Command  string          `json:"command,omitempty"`
	Test     string          `json:"test,omitempty"`
}

type progressView struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total"`
	Message string  `json:"message"`
}

func (s *Server) callView(live *call) callView {
	s.mu.Lock()
	c, mask := *live, s.secrets.mask()
	c.decisions = slices.Clone(c.decisions)
	s.mu.Unlock()

	v := callView{callSummary: c.summary(), Args: c.maskArgs(c.args, mask), Text: mask(c.text), Output: mask(string(c.output))}
	for _, d := range c.decisions {
		if d.Args != nil {
			v.Edited = c.maskArgs(d.Args, mask)
		}
	}
	if c.outputCut {
		v.Output += "\n[the rest is only in the terminal]"
	}
	if p := c.progress; p != nil {
		v.Progress = &progressView{finite(p.Done), finite(p.Total), mask(p.Message)}
	}
	if c.state == succeeded {
		if c.tool != nil {
			c.result.JSON = maskResult(c.tool.OutputSchema, c.result.JSON)
		}
		result := c.result.Masked(mask)
		v.JSON, v.Media, v.Partial, v.Text = string(result.JSON), result.Media, result.Partial, cmp.Or(v.Text, result.Text())
	} else if c.ended() {
		v.Text = cmp.Or(v.Text, mask(c.err.Error()))
	}
	if failed, ok := errors.AsType[*runtime.CallError](c.err); ok && failed.Stack != nil {
		v.Stack = mask("panic: " + failed.PanicText() + "\n\n" + fromPanic(string(failed.Stack)))
	}
	v.Command, v.Test = command(s.config.CallCommand, c.name, v.Args), c.goTest(v, mask)
	return v
}

var recoveryFrames = regexp.MustCompile(`(?s)^.*?\npanic\([^\n]*\n[^\n]*\n`)

// fromPanic drops the frames above the one that panicked, which only took the stack.
func fromPanic(stack string) string { return recoveryFrames.ReplaceAllString(stack, "") }

func (c *call) maskArgs(args json.RawMessage, mask func(string) string) string {
	if c.tool == nil { // nothing says which of them are secret
		return `"***"`
	}
	return maskJSON(c.tool.Mask(args), mask)
}

// finite replaces what JSON cannot hold with 0.
func finite(f float64) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	return f
}
