package runtime

import (
	"errors"
	"io/fs"
	"slices"
)

// A Resource says where MCP clients read a function's result. The result's type decides what they get, and its
// media type unless MIMEType is set:
//
//   - A string is text, as text/plain.
//   - A []byte is bytes, as application/octet-stream. It is text if MIMEType is a type of text.
//   - An io.Reader is read to its end, and its type is guessed from its start.
//   - Each [Media], alone or in a [Result], is one part, under its own type if it has one.
//   - Any other value is JSON, as application/json.
//
// The client is told "not found" for [ErrNotFound], a nil pointer, and false from a function that returns (T,
// bool).
type Resource struct {
	// URI is fixed, or a template whose variables are the JSON names of the function's arguments. Each value is
	// percent-decoded and converted to its argument's type. A value with a ".." segment is refused.
	//
	// If several resources match a URI, a fixed one wins, and then the template with the most fixed text.
	URI string
	// MIMEType is the media type of the contents. If it is empty, each result gives its own.
	MIMEType string
}

// A PromptMessage is one of the messages that a prompt returns. Its Role is [RoleUser] if unset, or
// [RoleAssistant]. A prompt that returns a string gives one message from the user.
type PromptMessage struct {
	Role  Role    `json:"role,omitempty"`
	Text  string  `json:"text,omitempty"`
	Media []Media `json:"media,omitempty"`
}

// ErrNotFound is for a resource to return if nothing is at the URI. [fs.ErrNotExist] counts as well.
var ErrNotFound = Permanent(errors.New("not found"))

func isNotFound(err error) bool { return errors.Is(err, ErrNotFound) || errors.Is(err, fs.ErrNotExist) }

// A section is one of the three lists that an MCP server has.
type section int

const (
	toolSection section = iota
	resourceSection
	promptSection
	sections
)

func (t *Tool) section() section {
	switch {
	case t.Resource != nil:
		return resourceSection
	case t.Prompt:
		return promptSection
	}
	return toolSection
}

// ForModel reports whether t is a tool proper, and neither a resource nor a prompt.
func (t *Tool) ForModel() bool { return t.section() == toolSection }

// Resources returns the resources of s and of the toolsets among its sources, or nil if there are none.
//
// They form a toolset of their own, so s neither lists nor runs them, and no agent or provider sees them. The
// defaults, filters and middleware of s apply to them, but its store keeps none of their calls.
func (s *Toolset) Resources() *Toolset { return s.apart[resourceSection] }

// Prompts is like [Toolset.Resources], for prompts.
func (s *Toolset) Prompts() *Toolset { return s.apart[promptSection] }

// URIs returns the URI of each resource by its name, whoever may read it.
func (s *Toolset) URIs() map[string]string {
	uris := map[string]string{}
	if s.section != resourceSection {
		if s = s.Resources(); s == nil {
			return uris
		}
	}
	for _, src := range s.sources {
		for name, uri := range src.Source.(*Toolset).URIs() {
			uris[s.prefix+name] = uri
		}
	}
	for _, tool := range s.tools {
		uris[tool.Name] = tool.Resource.URI
	}
	return uris
}

// setApart moves the resources and the prompts to toolsets of their own.
func (s *Toolset) setApart() {
	var apart [sections]*Toolset
	for which := resourceSection; which < sections; which++ {
		part := *s
		part.section, part.tools, part.byName, part.sources = which, nil, map[string]*Tool{}, nil
		part.close = func() error { return nil } // it opens nothing
		for _, tool := range s.tools {
			if tool.section() == which {
				part.tools, part.byName[tool.Name] = append(part.tools, tool), tool
				delete(s.byName, tool.Name)
			}
		}
		for _, src := range s.sources {
			if inner, ok := src.Source.(*Toolset); ok && inner.apart[which] != nil {
				part.sources = append(part.sources, &source{Source: inner.apart[which]})
			}
		}
		if part.tools != nil || part.sources != nil {
			apart[which] = &part
		}
	}
	s.apart, s.tools = apart, slices.DeleteFunc(s.tools, func(tool *Tool) bool { return !tool.ForModel() })
}
