package geminitool_test

import (
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/geminitool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
)

func TestGenerateContent(t *testing.T) { adaptertest.Run(t, api) }

func TestARoundedIntegerIsRefused(t *testing.T) {
	adaptertest.Both(t, "pay", api, func(t *adaptertest.Trial) {
		t.Play(adaptertest.Turn{Calls: []adaptertest.Call{
			{Name: "pay", Args: `{"cents":9007199254740993}`},
			{Name: "files.read", Args: `{"max_bytes":9007199254740993}`},
			{Name: "files.read", Args: `{"max_bytes":9007199254740991}`},
		}}, adaptertest.Turn{})
		t.Ask()
		const refused = "error: The call did not run: an integer near 9007199254740992 is too large to arrive exactly. Send its digits as a string."
		t.Equal("results", results(t.Last()), refused, refused, `{"$ref":"a"}`)
		t.Equal("calls", t.Ran(), `files.read {"max bytes":9007199254740991}`)
	})
}

func verbatim(streamed bool, body string) adaptertest.Turn {
	if streamed {
		body = "data: " + body + "\n\n"
	}
	return adaptertest.Turn{Body: body}
}

func TestAMalformedCallIsTriedAgain(t *testing.T) {
	adaptertest.Both(t, "reply", api, func(t *adaptertest.Trial) {
		t.Play(verbatim(t.Streamed, `{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`), adaptertest.Turn{Text: "Better."})
		t.Equal("answer", []string{t.Ask().Output}, "Better.")
	})
}

func TestABlockedReplySaysWhy(t *testing.T) {
	for name, body := range map[string]string{
		"prompt": `{"promptFeedback":{"blockReason":"SAFETY"}}`,
		"reply":  `{"candidates":[{"finishReason":"SAFETY","content":{"parts":[{"functionCall":{"name":"tag"}}]}}]}`,
	} {
		adaptertest.Both(t, name, api, func(t *adaptertest.Trial) {
			t.Play(verbatim(t.Streamed, body))
			if _, err := t.Try(); err == nil || !strings.Contains(err.Error(), "SAFETY") {
				t.Errorf("got %v", err)
			}
			t.Equal("calls", t.Ran())
		})
	}
}

func TestProblems(t *testing.T) { adaptertest.LeavesOut(t, geminitool.NewTools) }
