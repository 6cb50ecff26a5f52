package openapitool

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"
	"unicode"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	bodyKey = "body"

	urlEncoded    = "application/x-www-form-urlencoded"
	multipartForm = "multipart/form-data"
	octetStream   = "application/octet-stream"
)

// A body is an operation's request body, in the one media type that is sent.
type body struct {
	*openapi3.RequestBody
	mediaType string
	encoding  map[string]*openapi3.Encoding
	schema    *openapi3.SchemaRef
}

func bodyOf(op operation) *body {
	if op.RequestBody == nil || op.RequestBody.Value == nil {
		return nil
	}
	name, media := preferred(op.RequestBody.Value.Content)
	if media == nil {
		return nil
	}
	b := &body{op.RequestBody.Value, name, media.Encoding, media.Schema}
	switch kind := essence(name); {
	case isJSON(kind), kind == urlEncoded, kind == multipartForm:
	case strings.Contains(kind, "*") && b.schema != nil && !isBinary(b.schema) && !isText(kind):
		b.mediaType = "application/json"
	case isText(kind):
		b.mediaType = strings.Replace(name, "*", "plain", 1)
		b.schema = openapi3.NewSchemaRef("", &openapi3.Schema{Type: &openapi3.Types{"string"}, Description: "Text of the type " + kind + "."})
	default:
		if b.schema = openapi3.NewSchemaRef("", openapi3.NewStringSchema().WithFormat("binary")); strings.Contains(kind, "*") {
			b.mediaType = octetStream
		}
	}
	return b
}

// preferred returns the media type that a model's arguments, or its reading, fit best.
func preferred(content openapi3.Content) (string, *openapi3.MediaType) {
	if len(content) == 0 {
		return "", nil
	}
	rank := func(name string) int {
		kind := essence(name)
		return slices.Index([]bool{kind == "application/json", isJSON(kind), kind == urlEncoded, kind == multipartForm, isText(kind), true}, true)
	}
	name := slices.MinFunc(slices.Sorted(maps.Keys(content)), func(a, b string) int { return rank(a) - rank(b) })
	return name, cmp.Or(content[name], &openapi3.MediaType{})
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

func isText(kind string) bool {
	return strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "xml") || strings.HasSuffix(kind, "yaml") || strings.HasSuffix(kind, "ndjson")
}

// isBinary reports whether a schema stands for a file, which the model gives in base64.
func isBinary(ref *openapi3.SchemaRef) bool {
	if ref == nil || ref.Value == nil {
		return false
	}
	s := ref.Value
	return s.Format == "binary" || s.ContentEncoding == "" && s.ContentMediaType != "" && !isJSON(s.ContentMediaType) && !isText(s.ContentMediaType)
}

func (b *body) encode(value any) (data []byte, contentType string, err error) {
	fields, isObject := value.(map[string]any)
	switch kind := essence(b.mediaType); {
	case isJSON(kind):
		return marshal(value), strings.Replace(b.mediaType, "*+", "", 1), nil
	case !isObject && (kind == urlEncoded || kind == multipartForm):
		return nil, "", fmt.Errorf("%s: want an object", bodyKey)
	case kind == urlEncoded:
		return b.form(fields), b.mediaType, nil
	case kind == multipartForm:
		return b.multipart(fields)
	case isBinary(b.schema):
		data, err = decodeFile(bodyKey, value)
		return data, b.mediaType, err
	}
	return []byte(plain(value)), b.mediaType, nil
}

func decodeFile(path string, value any) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(plain(value))
	if err != nil {
		return nil, fmt.Errorf("%s: want the file's bytes in base64", path)
	}
	return data, nil
}

func (b *body) form(fields map[string]any) []byte {
	var pairs []pair
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value, encoding := fields[name], cmp.Or(b.encoding[name], &openapi3.Encoding{})
		if _, isObject := value.(map[string]any); isObject && encoding.Style == "" && encoding.Explode == nil {
			value = plain(value) // with no style, an object is JSON
		}
		if value != nil {
			pairs = append(pairs, form(name, value, encoding.SerializationMethod())...)
		}
	}
	return []byte(joinPairs(pairs, "&"))
}

func (b *body) multipart(fields map[string]any) (data []byte, contentType string, err error) {
	var out bytes.Buffer
	w := multipart.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var schema *openapi3.SchemaRef
		if b.schema != nil {
			schema = property(b.schema.Value, name)
		}
		values, isList := fields[name].([]any)
		if !isList {
			values = []any{fields[name]}
		} else if schema != nil && schema.Value != nil {
			schema = schema.Value.Items
		}
		for _, value := range values {
			if err := b.writePart(w, name, value, isBinary(schema)); err != nil {
				return nil, "", err
			}
		}
	}
	err = w.Close()
	return out.Bytes(), w.FormDataContentType(), err
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (b *body) writePart(w *multipart.Writer, name string, value any, isFile bool) (err error) {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s: a key cannot hold a control character", bodyKey)
	}
	data, contentType := []byte(plain(value)), ""
	disposition := `form-data; name="` + quoteEscaper.Replace(name) + `"` // some servers insist on the quotes
	switch value.(type) {
	case nil:
		return nil
	case map[string]any, []any:
		contentType = "application/json"
	}
	if isFile {
		contentType, disposition = octetStream, multipart.FileContentDisposition(name, name)
		if data, err = decodeFile(bodyKey+"."+name, value); err != nil {
			return err
		}
	}
	if encoding := b.encoding[name]; encoding != nil && encoding.ContentType != "" && !strings.ContainsAny(encoding.ContentType, ",*") {
		contentType = encoding.ContentType
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	part, err := w.CreatePart(header)
	if err == nil {
		_, err = part.Write(data)
	}
	return err
}
