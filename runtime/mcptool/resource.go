package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/uritemplate"
)

const (
	longestURI = 8 << 10
	// codeNotFound is for clients with sessions. The others get the code of invalid parameters.
	codeNotFound = -32002
)

// A route leads from URIs to the resource of a name.
type route struct {
	*uritemplate.Template
	uri, name string
}

func isTemplate(tool *runtime.Tool) bool { return strings.Contains(tool.Resource.URI, "{") }

func (o *offer) addRoutes() error {
	taken, err := o.hostShapes()
	if err != nil {
		return fmt.Errorf("list the resources that the server has: %w", err)
	}
	uris := o.set.URIs()
	for _, name := range slices.Sorted(maps.Keys(uris)) {
		template, err := uritemplate.Parse(uris[name])
		if err != nil {
			return fmt.Errorf("the resource %s has the URI %q: %w", name, uris[name], err)
		}
		if rival, clash := taken[template.Shape()]; clash {
			return fmt.Errorf("the resources %s and %s would both answer at %s; give one another URI", rival, name, uris[name])
		}
		o.routes, taken[template.Shape()] = append(o.routes, route{template, uris[name], name}), name
	}
	slices.SortFunc(o.routes, func(a, b route) int { return uritemplate.Compare(a.Template, b.Template) })
	return nil
}

// hostShapes returns the names of the resources that the server has already, by their shapes, and notes their URIs.
func (o *offer) hostShapes() (map[string]string, error) {
	names := map[string]string{}
	o.hostURIs = map[string]bool{}
	note := func(uri, name string) {
		if template, err := uritemplate.Parse(uri); err == nil { // or else it cannot be the shape of one of ours
			names[template.Shape()] = name
		}
	}
	return names, probe(context.Background(), o.server, func(ctx context.Context, session *mcp.ClientSession) error {
		for resource, err := range session.Resources(ctx, nil) {
			if err != nil {
				return err
			}
			o.hostURIs[resource.URI] = true
			note(resource.URI, resource.Name)
		}
		for template, err := range session.ResourceTemplates(ctx, nil) {
			if err != nil {
				return err
			}
			note(template.URITemplate, template.Name)
		}
		return nil
	})
}

// match returns the name of the resource at uri and the values of its variables, or "". It is the same
// for every caller, so that one who may not read the closest match does not reach a wider one.
func (o *offer) match(uri string) (name string, values map[string]string) {
	if len(uri) > longestURI || o.hostURIs[uri] {
		return "", nil
	}
	for _, r := range o.routes {
		if values, ok := r.Match(uri); ok {
			return r.name, values
		}
	}
	return "", nil
}

// resolve returns the resource that the caller gets at a URI which has a match, and its arguments.
func (o *offer) resolve(ctx context.Context, uri string) (*runtime.Tool, map[string]string, error) {
	name, values := o.match(uri)
	tool, err := o.resources.set.Lookup(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	// Encoding a letter or a slash must not lead around a closer match that is closed to the caller.
	if decoded, _ := url.PathUnescape(uri); decoded != uri {
		if closer, _ := o.match(decoded); closer != "" && closer != name {
			if _, err := o.resources.set.Lookup(ctx, closer); err != nil {
				return nil, nil, err
			}
		}
	}
	for variable, value := range values {
		if isUnsafe(value) {
			why := fmt.Errorf(`%s may not hold a segment "..", a NUL, or bytes that are not UTF-8`, variable)
			return nil, nil, &runtime.CallError{Kind: runtime.BadArguments, Tool: name, Err: why}
		}
	}
	return tool, values, nil
}

// isUnsafe reports whether a variable's value is not text, or would lead out of a folder if it were taken for a path.
func isUnsafe(value string) bool {
	segments := strings.FieldsFunc(value, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.Contains(segments, "..") || strings.Contains(value, "\x00") || !utf8.ValidString(value)
}

func (o *offer) read(ctx context.Context, req *mcp.ReadResourceRequest, pass func() (mcp.Result, error)) (mcp.Result, error) {
	p, version := req.Params, req.ProtocolVersion()
	if name, _ := o.match(p.URI); name == "" {
		result, err := pass()
		if o.resources != nil && hasCode(err, jsonrpc.CodeInvalidParams) && err.Error() == mcp.ResourceNotFoundError(p.URI).Error() {
			err = notFound(p.URI, version)
		}
		return result, err
	}
	ctx = o.scoped(ctx, req, p.RequestState)
	tool, values, err := o.resolve(ctx, p.URI)
	if err != nil {
		challenge(ctx, err)
		return nil, readError(err, p.URI, version)
	}
	args, err := argumentsOf(tool, values)
	if err != nil {
		return nil, err
	}
	outcome, asks, err := o.resources.fetch(ctx, tool, &mcp.CallToolRequest{Session: req.Session, Extra: req.Extra, Params: &mcp.CallToolParamsRaw{
		Meta: p.Meta, Name: tool.Name, Arguments: args, InputResponses: p.InputResponses, RequestState: p.RequestState,
	}})
	result := &mcp.ReadResourceResult{Cacheable: mcp.Cacheable{CacheScope: "private"}}
	switch {
	case err != nil:
		return nil, err
	case asks != nil:
		result.InputRequests, result.RequestState = asks.InputRequests, asks.RequestState
	case outcome.Err != nil:
		return nil, readError(outcome.Err, p.URI, version)
	case isAbsent(outcome.Result):
		return nil, notFound(p.URI, version)
	default:
		result.Contents, err = contentsOf(tool, outcome.Result, p.URI)
	}
	return result, err
}

// isAbsent reports whether a resource has returned nothing, such as a nil pointer.
func isAbsent(r runtime.Result) bool { return len(r.Media) == 0 && !carriesValue(r) }

func carriesValue(r runtime.Result) bool { return len(r.JSON) > 0 && string(r.JSON) != "null" }

func readError(err error, uri, version string) error {
	if kind := runtime.KindOf(err); kind == runtime.NotFound || kind == runtime.UnknownTool {
		return notFound(uri, version)
	}
	return protocolError(err)
}

func notFound(uri, version string) error {
	failure, _ := errors.AsType[*jsonrpc.Error](mcp.ResourceNotFoundError(uri))
	if failure.Code = jsonrpc.CodeInvalidParams; version < firstStateless {
		failure.Code = codeNotFound
	}
	return failure
}

// contentsOf returns a result's value and then its media. Beside the media of a reader, the value only stands in for that.
func contentsOf(tool *runtime.Tool, result runtime.Result, uri string) (contents []*mcp.ResourceContents, _ error) {
	declared, output := tool.Resource.MIMEType, outputOf(tool)
	if carriesValue(result) && (len(result.Media) == 0 || tool.OutputSchema == nil || output.isObject) {
		if output.secrets != nil {
			result.JSON = conform.MaskValue(output.secrets, result.JSON)
		}
		kind := "application/json"
		if result.JSON[0] == '"' {
			kind = "text/plain"
		}
		contents = append(contents, &mcp.ResourceContents{URI: uri, MIMEType: cmp.Or(declared, kind), Text: result.Text()})
	}
	for _, m := range result.Media {
		if len(m.Data) == 0 && m.URI != "" {
			return nil, protocolError(fmt.Errorf("%s returned a link to %s, where a resource must give the data", tool.Name, m.URI))
		}
		if tool.OutputSchema != nil && contents == nil { // a reader's type is only a guess
			m.MIMEType = cmp.Or(declared, m.MIMEType)
		}
		m.MIMEType = cmp.Or(m.MIMEType, declared, "application/octet-stream")
		part := &mcp.ResourceContents{URI: cmp.Or(m.URI, uri), MIMEType: m.MIMEType}
		if text, ok := m.Text(); ok {
			part.Text = text
		} else if len(m.Data) > 0 {
			part.Blob = m.Data
		} else if !m.IsText() {
			part.Blob = []byte{}
		}
		contents = append(contents, part)
	}
	return contents, nil
}
