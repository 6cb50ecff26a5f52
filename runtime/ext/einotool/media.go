package einotool

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// WithMedia passes the images, audio, video and PDF files in results on to the model, which must take them in a tool's message.
// Each tool is then a [tool.EnhancedInvokableTool], whose results Eino puts in a message's UserInputMultiContent.
//
// Without it, each is a [tool.InvokableTool], and the text of a result names its media.
func WithMedia() Option { return func(n *node) { n.media = true } }

// A mediaTool is a [tool.EnhancedInvokableTool].
type mediaTool struct{ *textTool }

func (t *mediaTool) InvokableRun(ctx context.Context, args *schema.ToolArgument, _ ...tool.Option) (*schema.ToolResult, error) {
	outcome, err := t.node.call(ctx, t.info.Name, args.Text)
	if err != nil {
		return nil, err
	}
	text, media := bridge.Content(outcome, func(mimeType string) bool { return partType(mimeType) != "" })
	parts := []schema.ToolOutputPart{{Type: schema.ToolPartTypeText, Text: text}}
	for _, m := range media {
		part := schema.ToolOutputPart{Type: partType(m.MIMEType)}
		content := schema.MessagePartCommon{Base64Data: new(base64.StdEncoding.EncodeToString(m.Data)), MIMEType: m.MIMEType}
		switch part.Type {
		case schema.ToolPartTypeImage:
			part.Image = &schema.ToolOutputImage{MessagePartCommon: content}
		case schema.ToolPartTypeAudio:
			part.Audio = &schema.ToolOutputAudio{MessagePartCommon: content}
		case schema.ToolPartTypeVideo:
			part.Video = &schema.ToolOutputVideo{MessagePartCommon: content}
		default:
			part.File = &schema.ToolOutputFile{MessagePartCommon: content}
		}
		parts = append(parts, part)
	}
	return &schema.ToolResult{Parts: parts}, nil
}

// partType returns "" for media that models do not read.
func partType(mimeType string) schema.ToolPartType {
	switch {
	case slices.Contains(bridge.Images, mimeType):
		return schema.ToolPartTypeImage
	case strings.HasPrefix(mimeType, "audio/"):
		return schema.ToolPartTypeAudio
	case strings.HasPrefix(mimeType, "video/"):
		return schema.ToolPartTypeVideo
	case mimeType == "application/pdf":
		return schema.ToolPartTypeFile
	}
	return ""
}
