package toolsfile

import (
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

// No request is sent, as most of these servers are real.
func TestResponsesIsForOpenAIItself(t *testing.T) {
	for spec, want := range map[modelSpec]bool{
		{}:                                     true,
		{BaseURL: "https://api.openai.com/v1"}: true,
		{BaseURL: "https://EU.api.openai.com:443/v1"}:   true,
		{BaseURL: "https://api.openai.com.example/v1"}:  false,
		{BaseURL: "http://localhost:11434/v1"}:          false,
		{API: "chat"}:                                   false,
		{API: "responses", BaseURL: "http://localhost"}: true,
	} {
		model, err := openOpenAI(spec)
		if _, got := model.(*openaitool.ResponsesModel); err != nil || got != want {
			t.Errorf("%+v: got %T, %v", spec, model, err)
		}
	}
}
