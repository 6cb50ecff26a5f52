package mcptool

import (
	"cmp"
	"strings"
	"unicode/utf8"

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
	if (family == "text" || strings.Contains(m.MIMEType, "json")) && utf8.Valid(m.Data) {
		resource.Text = string(m.Data)
	} else {
		resource.Blob = m.Data
	}
	return &mcp.EmbeddedResource{Resource: resource}
}

// fromContent parts the blocks of a result into its text and its media.
func fromContent(blocks []mcp.Content) (words string, media []runtime.Media) {
	var texts []string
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
				media = append(media, runtime.Media{MIMEType: cmp.Or(r.MIMEType, "text/plain"), URI: r.URI, Data: []byte(r.Text)})
			} else if r != nil {
				media = append(media, runtime.Media{MIMEType: r.MIMEType, URI: r.URI, Data: r.Blob})
			}
		}
	}
	return strings.Join(texts, "\n"), media
}
