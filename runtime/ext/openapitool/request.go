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
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A draft is a request as its parts come together.
type draft struct {
	inPath         map[string]string // by placeholder
	query, cookies []pair
	wholeQuery     string // of a querystring parameter that is no form
	header         http.Header
}

// request builds the request for a call, with the settings that it is to carry.
func (e *endpoint) request(ctx context.Context, args json.RawMessage, settings []setting) (*http.Request, error) {
	var values map[string]any
	dec := json.NewDecoder(bytes.NewReader(args))
	dec.UseNumber()
	if err := dec.Decode(&values); err != nil {
		return nil, err
	}
	d := draft{inPath: map[string]string{}, header: http.Header{"Accept": {e.accept}}}
	for _, p := range e.parameters {
		if value := values[p.key]; value != nil || p.in == inPath {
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
	d.configure(settings)

	address, err := d.address(e.address, e.template)
	if handle := plain(values[e.pageKey]); err == nil && e.pageKey != "" && handle != "" {
		address, err = e.laterPage(address, handle, settings)
	}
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
	if isJSON(p.mediaType) {
		value = string(marshal(value))
	}
	var pairs []pair
	switch fields, isObject := value.(map[string]any); {
	case p.in == inPath:
		text := strings.Join(pieces(value, false, verbatim), "/")
		if text == "" || text == "." || climb.MatchString(text) {
			return errors.New(`a part of the path cannot be empty or ".", or have ".." as a step`)
		}
		expanded := expand(p.name, value, p.style)
		if p.resource != nil && p.resource.MatchString(text) {
			expanded = strings.ReplaceAll(expanded, "%2F", "/")
		}
		if slices.Contains(strings.Split(expanded, "/"), ".") {
			return errors.New(`a part of the path cannot be "."`)
		}
		d.inPath["{"+p.name+"}"] = expanded
	case p.in == inHeader:
		text := strings.Join(pieces(value, p.style.explode, verbatim), p.style.delimiter(verbatim))
		if !httpguts.ValidHeaderFieldValue(text) {
			return errors.New("a header cannot hold a line break or another control character")
		}
		d.header.Set(p.name, text)
	case p.in == inQueryString && isObject:
		pairs = p.form(fields)
	case p.in == inQueryString:
		d.wholeQuery = escape(plain(value))
	case p.in == inQuery, p.in == inCookie:
		pairs = form(p.name, value, p.style)
	default:
		return fmt.Errorf("it cannot be sent, as the document puts it in %q; the user should mend that", p.in)
	}
	for _, next := range pairs {
		if e.reserves(strings.Replace(p.in, inQueryString, inQuery, 1), next.name) { // the keys of an object are the model's
			return fmt.Errorf("the key %q is not allowed", next.name)
		}
		if p.style.name == "cookie" { // this style has no escapes
			next.value, _ = url.PathUnescape(next.value) // form has escaped it
			if (&http.Cookie{Name: next.name, Value: next.value}).Valid() != nil {
				return errors.New(`a cookie cannot hold ;, \, ", a control character or one outside ASCII`)
			}
		}
		d.add(p.in, next)
	}
	return nil
}

func (d *draft) add(in string, p pair) {
	if in == inCookie {
		d.cookies = append(d.cookies, p)
	} else {
		d.query = append(d.query, p)
	}
}

func (d *draft) configure(settings []setting) {
	for _, s := range settings {
		switch s.in {
		case inHeader:
			d.header.Set(s.name, s.value)
		case inCookie:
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
	query = strings.Trim(placeholder.ReplaceAllStringFunc(query, fill)+"&"+d.wholeQuery, "&")
	query = strings.Trim(query+"&"+joinPairs(d.query, "&"), "&")
	return strings.TrimSuffix(server+path.String()+"?"+query, "?"), nil
}

// withoutURL drops the address from an error, as its query may hold a credential.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
