// Package openaitool connects tools to OpenAI's official SDK, and so to any server that speaks its API.
//
// In your own loop, use [Tools] with Chat Completions and [ResponsesTools] with the Responses API.
// For an agent, use [Model] or [ResponsesModel]. Choose Responses for OpenAI itself, and Chat Completions for other servers.
package openaitool

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
)

// A function is a definition in either API.
type function struct {
	Name        string                     `json:"name"`
	Description param.Opt[string]          `json:"description"`
	Parameters  map[string]json.RawMessage `json:"parameters"`
	Strict      bool                       `json:"strict"`
}

// explain adds the server's message, which the SDK leaves out of its error's text. That of a 401 quotes part of the key.
func explain(err error) error {
	if refusal, ok := errors.AsType[*openai.Error](err); ok && refusal.Message != "" && refusal.StatusCode != http.StatusUnauthorized {
		return fmt.Errorf("%w: %s", err, refusal.Message)
	}
	return err
}
