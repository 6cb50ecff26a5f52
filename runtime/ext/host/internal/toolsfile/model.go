package toolsfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

// loadModel returns nil only if there is no node.
func (f *File) loadModel(node *yamldoc.Node) *modelSpec {
	if node == nil || node.Kind == yamldoc.Null {
		return nil
	}
	if node.Kind == yamldoc.String {
		f.doc.Errorf(node, "model: want a mapping, as in {provider: openai, name: NAME}")
		return &modelSpec{}
	}
	spec, ok := yamldoc.Decode(f.doc, node, modelSpecSchema(), modelSpecFromJSON)
	if ok {
		f.checkSettings(node, spec)
	}
	if base := node.Get("base_url"); base.String() != "" {
		if u, err := url.Parse(base.Text); err != nil || !httpcall.IsWeb(u) {
			f.doc.Errorf(base, "base_url: want an address that begins with https:// or http://")
		}
	}
	return &spec
}

// checkSettings reports the settings that the model's provider does not take.
func (f *File) checkSettings(node *yamldoc.Node, spec modelSpec) {
	p := providers[spec.Provider]
	if spec.API != "" && spec.Provider != "openai" {
		f.doc.Errorf(node.Key("api"), "api: only the provider openai has two; remove the key")
	}
	if spec.ReasoningEffort != "" && !slices.Contains(p.efforts, spec.ReasoningEffort) {
		f.doc.Errorf(node.Get("reasoning_effort"), "reasoning_effort: %s takes %s", spec.Provider, strings.Join(p.efforts, ", "))
	}
	if spec.Temperature != nil && *spec.Temperature > p.maxTemperature {
		f.doc.Errorf(node.Get("temperature"), "temperature: %s takes at most %v", spec.Provider, p.maxTemperature)
	}
	if spec.PromptCache != nil && !*spec.PromptCache && spec.Provider == "gemini" {
		f.doc.Errorf(node.Get("prompt_cache"), "prompt_cache: a request cannot turn off gemini's cache; remove the key")
	}
}

// noKey is sent to a server of the user's own that has been given none, as the SDKs insist on one.
const noKey = "no-key"

// ErrNoKey is the cause of a failed request to a model that needs a key and has none.
var ErrNoKey = errors.New("the model has no key")

// A model makes its client on first use, so that a file can be listed and served with no key at hand.
type model struct {
	spec modelSpec
	open func() (agent.Model, error)
}

func newModel(spec modelSpec) agent.Model {
	p := providers[spec.Provider]
	spec.BaseURL = cmp.Or(spec.BaseURL, os.Getenv(p.baseURL))
	spec.APIKey = p.Key(spec.BaseURL, spec.APIKey)
	if !p.Owns(spec.BaseURL) {
		spec.APIKey = cmp.Or(spec.APIKey, noKey)
	}
	return model{spec, sync.OnceValues(func() (agent.Model, error) {
		if spec.APIKey == "" {
			return nil, fmt.Errorf("%w; set %s, or the model's api_key", ErrNoKey, p.Variables[0])
		}
		return p.open(spec)
	})}
}

// MaxTools implements [agent.ToolLimit].
func (m model) MaxTools() int {
	inner, _ := m.open() // Generate reports the error
	if limit, ok := inner.(agent.ToolLimit); ok {
		return limit.MaxTools()
	}
	return 0
}

func (m model) Generate(ctx context.Context, prompt agent.Prompt) (reply agent.Reply, err error) {
	inner, err := m.open()
	if err == nil {
		reply, err = inner.Generate(ctx, prompt)
	}
	if refusal, ok := errors.AsType[*openai.Error](err); ok && refusal.StatusCode == http.StatusNotFound && m.spec.BaseURL != "" {
		err = fmt.Errorf("%w; check the model's name, and its base_url, which usually ends in /v1", err)
	}
	if err != nil && m.spec.APIKey == noKey && ctx.Err() == nil {
		err = fmt.Errorf("%w; if the server needs a key, set the model's api_key, as the one in the environment goes only to its provider", err)
	}
	if err != nil {
		return reply, m.redact(err)
	}
	return reply, nil
}

// redact hides a key that is too short for the adapters to tell from a placeholder.
func (m model) redact(err error) error {
	if tooLong, ok := errors.AsType[*agent.TooLongError](err); ok { // which the agent must still find
		return &agent.TooLongError{Limit: tooLong.Limit, Err: m.redact(tooLong.Err)}
	}
	if key := m.spec.APIKey; len(key) >= 4 && strings.Contains(err.Error(), key) {
		return errors.New(strings.ReplaceAll(err.Error(), key, "***"))
	}
	return err
}
