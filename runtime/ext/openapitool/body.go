package openapitool

import (
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	bodyKey = "body"

	urlEncoded    = "application/x-www-form-urlencoded"
	multipartForm = "multipart/form-data"
	mergePatch    = "application/merge-patch+json"
	jsonPatch     = "application/json-patch+json"
	octetStream   = "application/octet-stream"
)

// A body is an operation's request body, in the one media type that is sent.
type body struct {
	content
	description string
	required    bool
	isFile      bool
	patch       *content // JSON Patch, if the operation takes that too; it is sent for a list
}

// A content is a schema in one media type.
type content struct {
	mediaType string
	schema    *node
	fields    map[string]field
}

// A field says how one field of a form is sent.
type field struct {
	style       *style
	contentType string
	isFile      bool // or a list of files
}

// body returns nil if the operation takes none.
func (op operation) body() (b *body) {
	if op.doc.isSwagger() {
		b = op.swaggerBody()
	} else {
		n := op.get("requestBody").follow()
		b = newBody(n, contentsOf(n))
	}
	if b == nil {
		return nil
	}
	if b.isFile = isBinary(b.schema); essence(b.mediaType) == multipartForm {
		for name, schema := range propertiesOf(b.schema) {
			f := b.fields[name]
			f.isFile = isBinary(schema) || isBinary(schema.keyword("items"))
			b.fields[name] = f
		}
	}
	return b
}

// contentsOf reads the content of a request body, a response or a parameter.
func contentsOf(n *node) (contents []content) {
	for _, name := range n.get("content").keys() {
		media := n.get("content", name).follow()
		c := content{name, media.get("schema"), map[string]field{}}
		for _, key := range media.get("encoding").keys() {
			encoding := media.get("encoding", key)
			f := field{contentType: encoding.text("contentType")}
			if encoding.get("style") != nil || encoding.get("explode") != nil {
				f.style = new(styleOf(encoding, inQuery))
			}
			c.fields[key] = f
		}
		contents = append(contents, c)
	}
	return contents
}

func newBody(n *node, contents []content) *body {
	if len(contents) == 0 {
		return nil
	}
	b := &body{content: preferred(contents), description: n.description(), required: n.flag("required")}
	index := func(kind string) int {
		return slices.IndexFunc(contents, func(c content) bool { return essence(c.mediaType) == kind })
	}
	merge, patch := index(mergePatch), index(jsonPatch)
	switch kind := essence(b.mediaType); {
	case merge >= 0 && patch >= 0: // plain JSON beside them could stand for either
		b.content, b.patch = contents[merge], &contents[patch]
		b.schema = eitherPatch(b.schema, b.patch.schema)
	case isJSON(kind), kind == urlEncoded, kind == multipartForm:
	case strings.Contains(kind, "*") && b.schema != nil && !isBinary(b.schema) && !isText(kind):
		b.mediaType = "application/json"
	case isText(kind):
		b.mediaType = strings.Replace(b.mediaType, "*", "plain", 1)
		b.schema = compose(object{"type": "string", "description": "Text of the type " + kind + "."})
	default:
		if b.schema = compose(object{"type": "string", "format": "binary"}); strings.Contains(kind, "*") {
			b.mediaType = octetStream
		}
	}
	return b
}

// eitherPatch returns the schema of a body that is a merge patch or a JSON Patch. Some documents give both one schema.
func eitherPatch(merge, patch *node) *node {
	if merge == nil || merge.keyword("type").text() == "array" {
		merge = compose(object{"type": "object"})
	}
	if patch.keyword("type").text() != "array" {
		patch = compose(object{"type": "array", "description": "A JSON Patch.", "items": object{"type": "object"}})
	}
	return compose(object{"anyOf": []*node{merge, patch}})
}

// preferred returns the media type that a model's arguments, or its reading, fit best.
func preferred(contents []content) content {
	if len(contents) == 0 {
		return content{}
	}
	rank := func(c content) int {
		kind := essence(c.mediaType)
		return slices.Index([]bool{
			kind == "application/json", kind == mergePatch, isJSON(kind) && kind != jsonPatch, kind == jsonPatch,
			kind == urlEncoded, kind == multipartForm, isText(kind), true,
		}, true)
	}
	return slices.MinFunc(contents, func(a, b content) int { return rank(a) - rank(b) })
}

// essence returns a media type without its parameters.
func essence(mediaType string) string {
	kind, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

func isJSON(mediaType string) bool {
	kind := essence(mediaType)
	return strings.HasSuffix(kind, "/json") || strings.HasSuffix(kind, "+json")
}

func isText(mediaType string) bool { return runtime.Media{MIMEType: mediaType}.IsText() }

// isBinary reports whether a schema stands for a file, which the model gives in base64.
func isBinary(s *node) bool {
	mediaType := s.keyword("contentMediaType").text()
	return s.keyword("format").text() == "binary" || s.keyword("type").text() == "file" ||
		s.keyword("contentEncoding") == nil && mediaType != "" && !isText(mediaType)
}
