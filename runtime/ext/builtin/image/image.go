// Package image has the tool image, which has a vision model read or describe a picture.
//
// The picture must be a PNG, JPEG, GIF or WebP by its content, and have at most 20 MiB. It is sent whole to the
// configured server, which must speak OpenAI's Chat Completions API.
//
// The tool is tested against a local stand-in, and has not been run against a live model.
package image

//go:generate toolgen

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/modelapi"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
)

const (
	maxImageBytes = 20 << 20
	defaultPrompt = "Write out all the text in this image, exactly and in reading order. If it has no text, describe what it shows."
)

var formats = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Config configures image.
type Config struct {
	// The folder that every path stays under, symbolic links included. By default that of tools.yaml, or in Go the
	// working directory.
	RootDir string `json:"root_dir,omitempty"`
	// Private files or folders, such as .env, that the tool may reach all the same. They are named from root_dir.
	AllowFiles []string `json:"allow_files,omitempty"`
	// An OpenAI-compatible server, such as "http://localhost:11434/v1". By default OpenAI's own.
	BaseURL string `json:"base_url,omitempty"`
	// The server's name for a model that takes images.
	Model string `json:"model"`
	// The server's key. OPENAI_API_KEY is the default for OpenAI's own server, and goes to no other.
	APIKey string `json:"api_key,omitempty"` //toolgen:field secret
}

// A Client has the tool image.
type Client struct {
	root  *rootdir.Dir
	model model
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	if config.Model == "" {
		return nil, errors.New("model must name a model that takes images")
	}
	api, err := modelapi.New("base_url", config.BaseURL, config.APIKey)
	if err != nil {
		return nil, err
	}
	root, err := rootdir.New(config.RootDir, config.AllowFiles...)
	if err != nil {
		return nil, err
	}
	return &Client{root, model{api, config.Model}}, nil
}

type reading struct {
	Truncated bool   `json:"truncated,omitempty"` // The vision model ran out of room; ask for less.
	Text      string `json:"text"`
}

// image returns the text in a picture, or answers a question about it. It reads PNG, JPEG, GIF and WebP files.
//
// Args:
//   - path: The file, relative to the root folder.
//   - prompt: What you want to know. Leave it out to get all the picture's text, or a description if it has none.
//
//toolgen:tool readonly idempotent timeout=3m constructor=ImageTool
//toolgen:param prompt optional
func (c *Client) image(ctx context.Context, path, prompt string) (reading, error) {
	data, err := c.root.ReadFile(path, maxImageBytes)
	if err != nil {
		return reading{}, err
	}
	if len(data) == 0 {
		return reading{}, runtime.Hint(fmt.Errorf("%q is empty; choose another file", path))
	}
	format, _, _ := strings.Cut(http.DetectContentType(data), ";")
	if !slices.Contains(formats, format) {
		return reading{}, runtime.Hint(fmt.Errorf("%q holds %s; choose a PNG, JPEG, GIF or WebP file", path, format))
	}
	dataURL := "data:" + format + ";base64," + base64.StdEncoding.EncodeToString(data)
	return c.model.ask(ctx, cmp.Or(strings.TrimSpace(prompt), defaultPrompt), dataURL)
}
