package openapitool

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

const (
	maxPages        = 1000
	maxAddressBytes = 16 << 10
)

// pages keeps the addresses of the next pages that no arguments can spell. The model gets a handle for each, so that
// it can reach only what the server has linked to.
type pages struct {
	sync.Mutex
	kept []page // oldest first
}

type page struct {
	handle  string
	from    string // the path that the call's arguments gave
	address string // without the configured part of the query
}

func (p *pages) add(from, address string) (handle string) {
	p.Lock()
	defer p.Unlock()
	handle = rand.Text()
	p.kept = append(p.kept[max(0, len(p.kept)+1-maxPages):], page{handle, from, address})
	return handle
}

func (p *pages) find(from, handle string) (address string) {
	p.Lock()
	defer p.Unlock()
	if i := slices.IndexFunc(p.kept, func(p page) bool { return p.handle == handle && p.from == from }); i >= 0 {
		return p.kept[i].address
	}
	return ""
}

// mayHavePages reports whether the operation reads, and declares a Link header or answers with a bare list.
func (e *endpoint) mayHavePages() bool {
	for status, r := range e.responses {
		hasLink := slices.ContainsFunc(r.headers, func(name string) bool { return strings.EqualFold(name, "Link") })
		if e.safe && isSuccess(status) && (hasLink || r.schema.keyword("type").text() == "array") {
			return true
		}
	}
	return false
}

// laterPage returns the address that a handle stands for, in place of the one that the arguments give.
func (e *endpoint) laterPage(first, handle string, settings []setting) (string, error) {
	from, _, _ := strings.Cut(first, "?")
	address := e.pages.find(from, handle)
	if address == "" {
		return "", fmt.Errorf("%s: no recent result for these arguments gave that; leave it out to get the first page", e.pageKey)
	}
	d := draft{header: http.Header{}}
	d.configure(settings)
	path, query, _ := strings.Cut(address, "?")
	return strings.TrimSuffix(path+"?"+strings.Trim(query+"&"+joinPairs(d.query, "&"), "&"), "?"), nil
}

var (
	linkValue    = regexp.MustCompile(`<([^>]*)>((?:"[^"]*"|[^,"])*)`)
	nextRelation = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:next\s*(?:;|$)|"(?:[^"]*\s)?next[\s"])`)
)

// nextLink returns the address of the next page, as the response's Link header gives it, without what is configured.
func (x *exchange) nextLink(resp *http.Response) *url.URL {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(resp.Header.Values("Link"), ","), -1) {
		next, err := x.answered.Parse(link[1])
		if err != nil || !nextRelation.MatchString(link[2]) {
			continue
		}
		next.User, next.Fragment = nil, ""
		next.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(next.RawQuery, "&"), func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			name, _ = url.QueryUnescape(name) // a broken one is none of ours
			return x.reserves(inQuery, name)
		}), "&")
		return next
	}
	return nil
}

// nextPage says how to get the page after this one. It is empty if there is none.
func (x *exchange) nextPage(resp *http.Response, args json.RawMessage) string {
	next := x.nextLink(resp)
	if next == nil || !x.safe {
		return ""
	}
	const lead = "one page; for the next, call again with "
	args, hadHandle := x.withoutHandle(args)
	first, err := x.request(x.ctx, args, nil)
	if err != nil {
		return ""
	}
	changes := x.arguments(first.URL.Query(), next.RawQuery)
	followable := x.pageKey != "" && httpcall.SameOrigin(next, first.URL) && len(next.String()) <= maxAddressBytes
	samePlace := next.Path == first.URL.Path && x.answered.Path == first.URL.Path
	switch {
	case changes != "" && (samePlace && !hadHandle || !followable):
		return lead + changes
	case followable:
		from, _, _ := strings.Cut(first.URL.String(), "?")
		return fmt.Sprintf("%s%s=%q and the other arguments as they were", lead, x.pageKey, x.pages.add(from, next.String()))
	}
	return "one page, and there are more, but this tool has no arguments for the address of the next"
}

func (e *endpoint) withoutHandle(args json.RawMessage) (rest json.RawMessage, had bool) {
	var values map[string]json.RawMessage
	if json.Unmarshal(args, &values) != nil || e.pageKey == "" || len(values[e.pageKey]) <= len("null") {
		return args, false
	}
	delete(values, e.pageKey)
	return marshal(values), true
}

func (e *endpoint) queryParameter(name string) *parameter {
	if i := slices.IndexFunc(e.parameters, func(p parameter) bool { return p.in == inQuery && p.name == name }); i >= 0 {
		return &e.parameters[i]
	}
	return nil
}

// arguments spells how a call must change for its query to become next. It is empty if no arguments can do that.
func (x *exchange) arguments(current url.Values, next string) string {
	query, err := url.ParseQuery(next)
	if err != nil {
		return ""
	}
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if slices.Equal(query[name], current[name]) {
			continue
		}
		p, value := x.queryParameter(name), query.Get(name)
		if p == nil || len(query[name]) > 1 || isSecretName(name) || x.hidden.redact(value, shortestInResult) != value {
			return ""
		}
		literal := marshal(value)
		if p.isLiteral && json.Valid([]byte(value)) {
			literal = []byte(value)
		}
		changes = append(changes, fmt.Sprintf("%s=%s", p.key, literal))
	}
	for _, name := range slices.Sorted(maps.Keys(current)) {
		if p := x.queryParameter(name); changes != nil && p != nil && !p.required && !query.Has(name) {
			changes = append(changes, "no "+p.key)
		}
	}
	return strings.Join(changes, " and ")
}
