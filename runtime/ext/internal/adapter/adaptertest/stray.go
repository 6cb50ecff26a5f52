package adaptertest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// Refuse adds a rule to those of the server. It comes before Play.
func (t *Trial) Refuse(rule func(request JSON) Faults) {
	check := t.api.Check
	t.api.Check = func(request JSON) Faults { return append(check(request), rule(request)...) }
}

func repeatedCall(t *Trial) {
	calls := []Call{{"tag", `{"labels":{"a":{},"b":{}}}`}, {"tag", `{"labels": {"b": {}, "a": {}}}`}, {"fail", `{}`}}
	t.Play(Turn{Calls: calls, OneID: true, Mended: true}, Turn{Calls: []Call{{"fail", `{}`}, {"fail", `{}`}}}, Turn{Text: "Done."})
	t.Ask()
	t.Equal("calls", t.Ran(), `fail {}`, `fail {}`, `fail {}`, `tag {"labels":{"a":{},"b":{}}}`)
}

func announcedCall(t *Trial) {
	const args = `{"labels":{"announced":{}}}`
	t.Play(Turn{Calls: []Call{{"tag", `{}`}, {"tag", args}, {"tag", `{}`}, {"fail", `{}`}}, OneID: true, Mended: true}, Turn{Text: "Done."})
	if calls := t.Ask().Messages[1].Calls; len(calls) != 2 {
		t.Errorf("got %s", calls)
	}
	t.Equal("calls", t.Ran(), `fail {}`, "tag "+args)
	if request := t.Last(); !request.Contains(args) && !request.Contains(decode([]byte(args)).Value) {
		t.Errorf("what ran did not go back: %s", request)
	}
}

func oneIDForAll(t *Trial) {
	t.Play(Turn{Calls: []Call{{"tag", `{"labels":{"a":{}}}`}, {"tag", `{"labels":{"b":{}}}`}}, OneID: true, Mended: true}, Turn{Text: "Done."})
	t.Ask()
	t.Equal("calls", t.Ran(), `tag {"labels":{"a":{}}}`, `tag {"labels":{"b":{}}}`)
}

func markedNames(t *Trial) {
	var calls []Call
	for _, name := range []string{"tag<|channel|>commentary", "functions.tag", " tag\n", "functions.tag:0", "functions/tag", "tagcommentary", "assistant<|channel|>commentary to=functions.tag<|constrain|>json", "tug<|channel|>"} {
		calls = append(calls, Call{name, `{}`})
	}
	t.Play(Turn{Calls: calls, Mended: true}, Turn{Text: "Done."})
	outcomes := t.Ask().Messages[2].Outcomes
	t.Equal("calls", t.Ran(), slices.Repeat([]string{`tag {}`}, 7)...)
	if runtime.KindOf(outcomes[7].Err) != runtime.UnknownTool {
		t.Errorf("got %q", outcomes[7].Text)
	}
}

// EncodedTwice is for an API that can carry arguments as a string.
func EncodedTwice(t *Trial) {
	const args = `{"labels":{"a":{}}}`
	t.Play(Turn{Calls: []Call{{"tag", strconv.Quote(args)}}, Mended: true}, Turn{Text: "Done."})
	t.Equal("history", []string{string(t.Ask().Messages[1].Calls[0].Args)}, args)
	t.Equal("calls", t.Ran(), "tag "+args)
	if request := t.Last(); !request.Contains(args) && !request.Contains(decode([]byte(args)).Value) {
		t.Errorf("what ran did not go back: %s", request)
	}
}

// Picture returns a PNG image of that width.
func Picture(width int) runtime.Media {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
		panic(err)
	}
	return runtime.Media{MIMEType: "image/png", Data: data.Bytes()}
}

// Show has the model read one result for each list of media, and returns how many of each result's were sent.
func (t *Trial) Show(results ...[]runtime.Media) (sent []string) {
	t.Helper()
	var messages []runtime.Message
	for i, media := range results {
		call := runtime.Call{ID: "c" + strconv.Itoa(i), Name: "plot"}
		messages = append(messages, runtime.Message{Role: runtime.RoleAssistant, Calls: []runtime.Call{call}},
			runtime.Message{Role: runtime.RoleTool, Outcomes: []runtime.Outcome{{Call: call, Text: "plotted", Result: runtime.TextResult("plotted", media...)}}})
	}
	prompt := agent.Prompt{Messages: messages}
	if t.Streamed {
		prompt.OnText = func(string) {}
	}
	t.Play(Turn{Text: "Nice."})
	_, err := t.api.Model(t.server.URL).Generate(t.Context(), prompt)
	t.must(err)
	request, texts := t.Last().String(), t.api.Results(t.Last())
	for i, media := range results {
		count := 0
		for _, m := range media {
			if strings.Contains(request, base64.StdEncoding.EncodeToString(m.Data)+`"`) {
				count++
			}
		}
		if named := strings.Count(texts[i], "[attachment not shown"); count+named != len(media) {
			t.Errorf("of %d attachments, %d are sent and %d named", len(media), count, named)
		}
		sent = append(sent, strconv.Itoa(count))
	}
	return sent
}

func mediaPastLimits(t *Trial) {
	huge, mislabelled := Picture(1), Picture(2)
	huge.Data, mislabelled.MIMEType = append(huge.Data, make([]byte, 21e6)...), "image/jpg"
	t.Equal("sent", t.Show([]runtime.Media{huge, mislabelled}), "1")
	if request := t.Last().String(); !strings.Contains(request, "bytes where the limit is") || strings.Contains(request, "image/jp") {
		t.Errorf("got %.2000s", request)
	}
}

func refusedMedia(t *Trial) {
	damaged, sound := []runtime.Media{{MIMEType: "image/png", Data: []byte("damaged")}}, []runtime.Media{Picture(1)}
	t.Refuse(func(request JSON) (faults Faults) {
		faults.If(strings.Contains(request.String(), base64.StdEncoding.EncodeToString(damaged[0].Data)), "Could not process image")
		return faults
	})
	t.Equal("sent", t.Show(damaged), "0")
	t.Equal("sent after it", t.Show(damaged, sound), "0", "1")
}

// CacheWrites is for an API whose server says that it wrote 10 tokens to its cache.
func CacheWrites(t *Trial) {
	var prompt agent.Prompt
	if t.Streamed {
		prompt.OnText = func(string) {}
	}
	t.Play(Turn{Text: "Done."})
	if reply, err := t.api.Model(t.server.URL).Generate(t.Context(), prompt); err != nil || reply.CacheWriteTokens != 10 {
		t.Errorf("got %+v, %v", reply, err)
	}
}
