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
)

func (b *body) encode(value any) (data []byte, contentType string, err error) {
	fields, isObject := value.(map[string]any)
	_, isList := value.([]any)
	switch kind := essence(b.mediaType); {
	case isList && b.patch != nil:
		return marshal(value), b.patch.mediaType, nil
	case isJSON(kind):
		return marshal(value), strings.Replace(b.mediaType, "*+", "", 1), nil
	case !isObject && (kind == urlEncoded || kind == multipartForm):
		return nil, "", fmt.Errorf("%s: want an object", bodyKey)
	case kind == urlEncoded:
		return []byte(joinPairs(b.form(fields), "&")), b.mediaType, nil
	case kind == multipartForm:
		return b.multipart(fields)
	case b.isFile:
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

func (c content) form(fields map[string]any) (pairs []pair) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value, how := fields[name], c.fields[name].style
		if _, isObject := value.(map[string]any); isObject && how == nil {
			value = plain(value) // with no style, an object is JSON
		}
		if value != nil {
			pairs = append(pairs, form(name, value, *cmp.Or(how, &style{"form", true}))...)
		}
	}
	return pairs
}

func (b *body) multipart(fields map[string]any) (data []byte, contentType string, err error) {
	var out bytes.Buffer
	w := multipart.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		values, isList := fields[name].([]any)
		if !isList {
			values = []any{fields[name]}
		} else if how := b.fields[name].style; how != nil && !how.explode && !b.fields[name].isFile {
			values = []any{strings.Join(pieces(values, false, verbatim), how.delimiter(verbatim))}
		}
		for _, value := range values {
			if err := b.writePart(w, name, value); err != nil {
				return nil, "", err
			}
		}
	}
	err = w.Close()
	return out.Bytes(), w.FormDataContentType(), err
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (b *body) writePart(w *multipart.Writer, name string, value any) (err error) {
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
	if b.fields[name].isFile {
		contentType, disposition = octetStream, multipart.FileContentDisposition(name, name)
		if data, err = decodeFile(bodyKey+"."+name, value); err != nil {
			return err
		}
	}
	if declared := b.fields[name].contentType; declared != "" && !strings.ContainsAny(declared, ",*") {
		contentType = declared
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
