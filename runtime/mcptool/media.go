package mcptool

import (
	"cmp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// toContent returns media as a block of a result. A resource needs an address, so one that has none gets fallbackURI.
func toContent(m runtime.Media, fallbackURI string) mcp.Content {
	family, _, _ := strings.Cut(strings.ToLower(m.MIMEType), "/")
	switch {
	case len(m.Data) == 0 && m.URI != "":
		return &mcp.ResourceLink{URI: m.URI, Name: cmp.Or(m.Name, m.URI), MIMEType: m.MIMEType}
	case family == "image":
		return &mcp.ImageContent{Data: m.Data, MIMEType: m.MIMEType}
	case family == "audio":
		return &mcp.AudioContent{Data: m.Data, MIMEType: m.MIMEType}
	case len(m.Data) == 0: // the SDK would write a resource with neither text nor bytes, which clients refuse
		return &mcp.TextContent{Text: cmp.Or(m.Name, "The attachment") + " is empty."}
	}
	resource := &mcp.ResourceContents{URI: cmp.Or(m.URI, fallbackURI), MIMEType: m.MIMEType}
	if text, ok := m.Text(); ok {
		resource.Text = text
	} else {
		resource.Blob = m.Data
	}
	return &mcp.EmbeddedResource{Resource: resource}
}

// fromContent parts the blocks of a result into its texts and its media.
func fromContent(blocks []mcp.Content) (texts []string, media []runtime.Media) {
	for _, block := range blocks {
		switch b := block.(type) {
		case *mcp.TextContent:
			texts = append(texts, b.Text)
		case *mcp.ImageContent:
			media = append(media, runtime.Media{MIMEType: b.MIMEType, Data: b.Data})
		case *mcp.AudioContent:
			media = append(media, runtime.Media{MIMEType: b.MIMEType, Data: b.Data})
		case *mcp.ResourceLink:
			media = append(media, runtime.Media{MIMEType: b.MIMEType, URI: b.URI, Name: b.Name})
		case *mcp.EmbeddedResource:
			if r := b.Resource; r != nil && r.Text != "" {
				media = append(media, fromText(r))
			} else if r != nil {
				media = append(media, runtime.Media{MIMEType: r.MIMEType, URI: r.URI, Data: r.Blob})
			}
		}
	}
	return texts, media
}

// fromText returns a resource that came as text, and marks it as that if its type does not, as with application/x-sh.
func fromText(r *mcp.ResourceContents) runtime.Media {
	m := runtime.Media{MIMEType: cmp.Or(r.MIMEType, "text/plain"), URI: r.URI, Data: []byte(r.Text)}
	if _, ok := m.Text(); !ok {
		m.MIMEType += "; charset=utf-8"
	}
	return m
}
