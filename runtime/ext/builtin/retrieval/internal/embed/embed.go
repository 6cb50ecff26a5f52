// Package embed turns texts into vectors through an OpenAI-compatible endpoint.
package embed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/httpfail"
)

const (
	maxAnswer   = 64 << 20
	requestTime = 2 * time.Minute
)

// A Client calls one model.
type Client struct {
	Base          *url.URL
	Model, APIKey string
	// Dimensions is left to the model if it is zero.
	Dimensions int
}

// Embed returns a vector of length one for each text, from one request.
func (c *Client) Embed(ctx context.Context, texts ...string) ([][]float32, error) {
	data, err := c.post(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("the embedder failed: %w", err)
	}
	var answer struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	if json.Unmarshal(data, &answer) != nil || len(answer.Data) != len(texts) {
		return nil, c.malformed("one vector for each text")
	}
	vectors := make([][]float32, len(texts))
	for _, item := range answer.Data {
		if item.Index < 0 || item.Index >= len(texts) || vectors[item.Index] != nil || !normalize(item.Embedding) {
			return nil, c.malformed("usable vectors")
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}

func (c *Client) malformed(what string) error {
	return fmt.Errorf("the embedder at %s did not answer with %s; ask the user to check its base_url and model", c.Base.Host, what)
}

func (c *Client) post(ctx context.Context, texts []string) ([]byte, error) {
	body, err := json.Marshal(struct {
		Model      string   `json:"model"`
		Input      []string `json:"input"`
		Format     string   `json:"encoding_format"`
		Dimensions int      `json:"dimensions,omitempty"`
	}{c.Model, texts, "float", c.Dimensions})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Base.JoinPath("embeddings").String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	response, err := (&http.Client{Timeout: requestTime}).Do(request)
	if err != nil {
		return nil, httpfail.Request(c.Base.Host, err, true)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, httpfail.Request(c.Base.Host, err, true)
	}
	if response.StatusCode != http.StatusOK {
		var refusal struct{ Error struct{ Message string } }
		_ = json.Unmarshal(data, &refusal) // without a message, the status must do
		return nil, httpfail.Status(response, fmt.Sprintf("%.500s", httpfail.Mask(refusal.Error.Message, c.APIKey)))
	}
	return data, nil
}

// normalize reports whether the vector has a direction.
func normalize(vector []float32) bool {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	for i, x := range vector {
		vector[i] = float32(float64(x) / math.Sqrt(squares))
	}
	return squares > 0
}
