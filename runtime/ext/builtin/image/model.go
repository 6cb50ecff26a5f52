package image

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/httpfail"
)

const maxReplyBytes = 1 << 20

// A model is asked through Chat Completions. One request does not justify linking a vendor's SDK.
type model struct {
	endpoint     *url.URL
	name, apiKey string
}

func (m model) ask(ctx context.Context, prompt, imageURL string) (reading, error) {
	req, err := m.request(ctx, prompt, imageURL)
	if err != nil {
		return reading{}, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return reading{}, httpfail.Request(m.endpoint.Host, err, true)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return reading{}, httpfail.Request(m.endpoint.Host, err, true)
	case resp.StatusCode != http.StatusOK:
		return reading{}, m.refusal(resp, data)
	case len(data) > maxReplyBytes:
		return reading{}, errors.New("the vision model's reply is over 1 MiB; ask for less")
	}
	return m.read(data)
}

func (m model) request(ctx context.Context, prompt, imageURL string) (*http.Request, error) {
	type object = map[string]any
	body, err := json.Marshal(object{"model": m.name, "messages": []object{{"role": "user", "content": []object{
		{"type": "text", "text": prompt},
		{"type": "image_url", "image_url": object{"url": imageURL}},
	}}}})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if m.apiKey != "" {
		req.Header.Set("Authorization", "Bearer "+m.apiKey)
	}
	return req, nil
}

func (m model) read(data []byte) (reading, error) {
	var reply struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return reading{}, fmt.Errorf("%s did not send a chat completion; the user should check base_url", m.endpoint.Host)
	}
	choice := reply.Choices[0]
	if choice.Message.Content == "" {
		return reading{}, fmt.Errorf("the vision model gave no answer: %s", cmp.Or(choice.Message.Refusal, choice.FinishReason, "it did not say why"))
	}
	return reading{Text: choice.Message.Content, Truncated: choice.FinishReason == "length"}, nil
}

func (m model) refusal(resp *http.Response, data []byte) error {
	if resp.StatusCode == http.StatusUnauthorized {
		// OpenAI's message quotes a part of the key, which no mask would match.
		return httpfail.Status(resp, "the user should check api_key")
	}
	var reply struct {
		Error struct{ Message, Type string }
	}
	_ = json.Unmarshal(data, &reply) // Other shapes are quoted as they came.
	err := httpfail.Status(resp, httpfail.Mask(cmp.Or(reply.Error.Message, string(data)), m.apiKey))
	if reply.Error.Type == "insufficient_quota" { // It comes as a 429, but waiting does not help.
		return runtime.Permanent(err)
	}
	return err
}
