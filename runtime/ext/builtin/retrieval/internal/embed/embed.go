// Package embed turns texts into vectors through an OpenAI-compatible endpoint.
package embed

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/modelapi"
)

const (
	maxAnswerBytes = 64 << 20
	requestTime    = 2 * time.Minute
)

// A Client calls one model.
type Client struct {
	API   modelapi.Client
	Model string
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
	return fmt.Errorf("the embedder at %s did not answer with %s; ask the user to check its base_url and model", c.API.Host(), what)
}

func (c *Client) post(ctx context.Context, texts []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	return c.API.Post(ctx, "embeddings", struct {
		Model      string   `json:"model"`
		Input      []string `json:"input"`
		Format     string   `json:"encoding_format"`
		Dimensions int      `json:"dimensions,omitempty"`
	}{c.Model, texts, "float", c.Dimensions}, maxAnswerBytes)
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
