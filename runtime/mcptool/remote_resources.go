package mcptool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

const (
	listResourcesSchema = `{"type":"object","properties":{"cursor":{"type":"string","description":"The next_cursor of the page before."}},"additionalProperties":false}`
	readResourceSchema  = `{"type":"object","properties":{"uri":{"type":"string","minLength":1,` +
		`"description":"The uri of a resource, or a uri_template with its variables filled in."}},"required":["uri"],"additionalProperties":false}`
)

// resourceTools returns the two tools that offer a server's resources. They give way to the server's own names.
func (s *source) resourceTools(own []*runtime.Tool) []*runtime.Tool {
	add := func(name, description, input string, send sender, convert converter) *runtime.Tool {
		for name = s.ID + "__" + name; slices.ContainsFunc(own, func(t *runtime.Tool) bool { return t.Name == name }); {
			name += "_"
		}
		if s.readers[name] == nil {
			r := &remote{source: s, send: send, convert: convert}
			tool := runtime.Tool{
				Name: name, Description: description, InputSchema: []byte(input), Account: s.account, Config: runtime.Config{ReadOnly: true},
			}
			r.tool = runtime.NewTool(tool, schema.Validator(tool.InputSchema), r.run)
			s.readers[name] = r.tool
		}
		return s.readers[name]
	}
	return []*runtime.Tool{
		add("list_resources", "Lists the documents and data that "+s.ID+" has to read.", listResourcesSchema, sendResourceList, fromResourceList),
		add("read_resource", "Reads one of the resources of "+s.ID+".", readResourceSchema, sendResourceRead, fromResourceRead),
	}
}

// A resourcePage is a page of resources. The first has the templates too.
type resourcePage struct {
	*mcp.ListResourcesResult
	templates []*mcp.ResourceTemplate
}

// maxTemplates ends a list of templates that has no end.
const maxTemplates = 1000

func sendResourceList(ctx context.Context, session *mcp.ClientSession, in input) (_ mcp.Result, err error) {
	var page resourcePage
	cursor := textOf(parse(in.args).Get("cursor"))
	if page.ListResourcesResult, err = session.ListResources(ctx, &mcp.ListResourcesParams{Cursor: cursor}); err != nil || cursor != "" {
		return page, err
	}
	x, _ := exchangeOf(ctx)
	x.response.Store(nil) // a failure from here on is that of the next request
	for template, err := range session.ResourceTemplates(ctx, nil) {
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
			break
		}
		if err != nil {
			return nil, err
		}
		if page.templates = append(page.templates, template); len(page.templates) > maxTemplates {
			return nil, errors.New("it has too many resource templates to list")
		}
	}
	return page, nil
}

func fromResourceList(answer mcp.Result, _ *exchange) (runtime.Result, error) {
	type entry struct {
		URI         string `json:"uri,omitempty"`
		URITemplate string `json:"uri_template,omitempty"`
		Name        string `json:"name,omitempty"`
		Description string `json:"description,omitempty"`
		MIMEType    string `json:"mime_type,omitempty"`
	}
	page := answer.(resourcePage)
	list := struct {
		NextCursor string  `json:"next_cursor,omitempty"` // first, so that a text which is cut still has it
		Templates  []entry `json:"templates,omitempty"`
		Resources  []entry `json:"resources"`
	}{NextCursor: page.NextCursor, Resources: []entry{}}
	for _, t := range without(page.templates, nil) {
		list.Templates = append(list.Templates, entry{"", t.URITemplate, cmp.Or(t.Title, t.Name), t.Description, t.MIMEType})
	}
	for _, r := range without(page.Resources, nil) {
		list.Resources = append(list.Resources, entry{r.URI, "", cmp.Or(r.Title, r.Name), r.Description, r.MIMEType})
	}
	data, err := json.Marshal(list)
	return runtime.Result{JSON: data}, err
}

func sendResourceRead(ctx context.Context, session *mcp.ClientSession, in input) (mcp.Result, error) {
	return session.ReadResource(ctx, &mcp.ReadResourceParams{URI: textOf(parse(in.args).Get("uri")), InputResponses: in.responses, RequestState: in.state})
}

// fromResourceRead gives one text as the result itself, and anything else as media.
func fromResourceRead(answer mcp.Result, _ *exchange) (runtime.Result, error) {
	parts := without(answer.(*mcp.ReadResourceResult).Contents, nil)
	if len(parts) == 1 && len(parts[0].Blob) == 0 {
		return runtime.TextResult(parts[0].Text), nil
	}
	var blocks []mcp.Content
	for _, part := range parts {
		blocks = append(blocks, &mcp.EmbeddedResource{Resource: part})
	}
	_, media := fromContent(blocks)
	return runtime.Result{Media: media}, nil
}

// uncached keeps a result about resources out of the SDK's cache. Whether a tool's results are cached is the host's policy.
func uncached(result mcp.Result) {
	switch result := result.(type) {
	case *mcp.ListResourcesResult:
		result.TTLMs = 0
	case *mcp.ListResourceTemplatesResult:
		result.TTLMs = 0
	case *mcp.ReadResourceResult:
		result.TTLMs = 0
	}
}
