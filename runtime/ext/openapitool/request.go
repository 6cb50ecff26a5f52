package openapitool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"
)

// A draft is a request as its parts come together.
type draft struct {
	inPath         map[string]string // by placeholder
	query, cookies []pair
	header         http.Header
}

func (e *endpoint) request(ctx context.Context, args json.RawMessage) (*http.Request, error) {
	var values map[string]any
	dec := json.NewDecoder(bytes.NewReader(args))
	dec.UseNumber()
	if err := dec.Decode(&values); err != nil {
		return nil, err
	}
	d := draft{inPath: map[string]string{}, header: http.Header{"Accept": {e.accept()}}}
	for _, p := range e.parameters {
		if value := values[p.key]; value != nil || p.In == openapi3.ParameterInPath {
			if err := e.place(&d, p, value); err != nil {
				return nil, fmt.Errorf("%s: %w", p.key, err)
			}
		}
	}
	var content []byte
	if value, given := values[bodyKey]; given && e.body != nil {
		data, contentType, err := e.body.encode(value)
		if err != nil {
			return nil, err
		}
		content = data
		d.header.Set("Content-Type", contentType)
	}
	d.configure(e.configured)

	address, err := d.address(e.address, e.path)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, e.method, address, bytes.NewReader(content))
	if err != nil {
		return nil, withoutURL(err)
	}
	req.Header = d.header
	return req, nil
}

// A server that decodes %2F before it routes would take these for steps up the path.
var climb = regexp.MustCompile(`(?i)(^|[/\\]|%2f|%5c)(\.|%2e){2}($|[/\\;]|%2f|%5c)`)

func (e *endpoint) place(d *draft, p parameter, value any) error {
	how, err := p.SerializationMethod()
	if err != nil {
		return err
	}
	if name, _ := preferred(p.Content); isJSON(name) {
		value = string(marshal(value))
	}
	switch p.In {
	case openapi3.ParameterInPath:
		text := strings.Join(pieces(value, false, verbatim), "/")
		if text == "" || text == "." || climb.MatchString(text) {
			return errors.New(`a part of the path cannot be empty or ".", or have ".." as a step`)
		}
		d.inPath["{"+p.Name+"}"] = expand(p.Name, value, how)
	case openapi3.ParameterInHeader:
		text := strings.Join(pieces(value, how.Explode, verbatim), ",")
		if !httpguts.ValidHeaderFieldValue(text) {
			return errors.New("a header cannot hold a line break or another control character")
		}
		d.header.Set(p.Name, text)
	default:
		for _, next := range form(p.Name, value, how) {
			if e.reserves(p.In, next.name) { // the keys of an object are the model's
				return fmt.Errorf("the key %q is not allowed", next.name)
			}
			d.add(p.In, next)
		}
	}
	return nil
}

func (d *draft) add(in string, p pair) {
	if in == openapi3.ParameterInCookie {
		d.cookies = append(d.cookies, p)
	} else {
		d.query = append(d.query, p)
	}
}

func (d *draft) configure(settings []setting) {
	for _, s := range settings {
		switch s.in {
		case openapi3.ParameterInHeader:
			d.header.Set(s.name, s.value)
		case openapi3.ParameterInCookie:
			d.add(s.in, pair{s.name, s.value}) // as the server issued it
		default:
			d.add(s.in, pair{s.name, escape(s.value)})
		}
	}
	if d.cookies != nil {
		d.header.Set("Cookie", strings.TrimPrefix(d.header.Get("Cookie")+"; "+joinPairs(d.cookies, "; "), "; "))
	}
}

func (d *draft) address(server, template string) (string, error) {
	// Some documents tell operations apart by a query or a fragment in the path.
	template, _, _ = strings.Cut(template, "#")
	template, query, _ := strings.Cut(template, "?")
	fill := func(name string) string { return d.inPath[name] }

	var path strings.Builder
	for segment := range strings.SplitSeq(strings.TrimPrefix(template, "/"), "/") {
		// net/url would escape the whole path anew if the document's own text needed it, and undo %2F.
		literals, names := placeholder.Split(segment, -1), append(placeholder.FindAllString(segment, -1), "")
		segment = ""
		for i, literal := range literals {
			if decoded, err := url.PathUnescape(literal); err == nil {
				literal = decoded
			}
			segment += (&url.URL{Path: literal}).EscapedPath() + fill(names[i])
		}
		if segment == "." || segment == ".." {
			return "", fmt.Errorf("a part of the path cannot be %q", segment)
		}
		path.WriteString("/" + segment)
	}
	query = strings.Trim(placeholder.ReplaceAllStringFunc(query, fill)+"&"+joinPairs(d.query, "&"), "&")
	return strings.TrimSuffix(server+path.String()+"?"+query, "?"), nil
}

// withoutURL drops the address from an error, as its query may hold a credential.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
