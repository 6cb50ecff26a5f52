package host

import (
	"context"
	"errors"
	"net/url"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
)

// loadModel returns nil only if there is no node.
func (f *File) loadModel(node *yamldoc.Node) *modelSpec {
	if node == nil || node.Kind == yamldoc.Null {
		return nil
	}
	spec, _ := yamldoc.Decode(f.doc, node, modelSpecSchema(), modelSpecFromJSON)
	if base := node.Get("base_url"); base.String() != "" {
		if u, err := url.Parse(base.Text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			f.doc.Errorf(base, "base_url: want an address that begins with https:// or http://")
		}
	}
	return &spec
}

type model struct{}

func newModel(modelSpec) agent.Model { return model{} }

func (model) Generate(context.Context, agent.Prompt) (agent.Reply, error) {
	return agent.Reply{}, errors.ErrUnsupported
}
