package openapitool

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// An endpoint is an operation, ready to be called.
type endpoint struct {
	*service
	method, address, template string
	safe                      bool // its method only reads

	configured []setting
	tokens     *tokenSource // nil if it needs none
	parameters []parameter
	body       *body  // nil if it takes none
	pageKey    string // the argument that names a later page, if it has one

	accept    string
	responses map[string]response // by status
}

// A response is what the document says of one status.
type response struct {
	content
	headers []string // those that the model may read
}

func (s *service) endpoint(op operation) (*endpoint, error) {
	address, err := s.server(op)
	if err != nil {
		return nil, err
	}
	e := &endpoint{service: s, method: op.method, address: address, safe: op.isSafe(), body: op.body(), configured: slices.Clone(s.headers)}
	names, scopes := s.requirement(op)
	for _, name := range names {
		if s.clients[name] == nil {
			e.configured = append(e.configured, s.credentials[name])
		} else if e.tokens, err = s.tokenSource(name, address, scopes.texts(name)); err != nil {
			return nil, err
		}
	}
	var parameters []parameter
	parameters, e.template = op.parameters()
	taken := map[string]bool{bodyKey: e.body != nil}
	for _, p := range parameters {
		if e.reserves(p.in, p.name) {
			continue
		}
		if p.key = cmp.Or(p.name, p.in); taken[p.key] {
			p.key += "_" + p.in
		}
		p.key = unique(p.key, taken)
		e.parameters = append(e.parameters, p)
	}
	if e.readResponses(op); e.mayHavePages() {
		e.pageKey = unique("next_page", taken)
	}
	return e, nil
}

// readResponses reads the successes, and the headers of the other responses where those can be had.
func (e *endpoint) readResponses(op operation) {
	e.responses = map[string]response{}
	accepted, responses := map[string]bool{}, op.get("responses").follow()
	for _, status := range responses.keys() {
		before := op.doc.err
		n := responses.get(status).follow()
		r := response{headers: e.shownHeaders(n.get("headers").follow())}
		switch {
		case !isSuccess(status):
			op.doc.err = before
		case op.doc.isSwagger() && n.get("schema") != nil:
			r.content = preferred(op.swaggerContents("produces", n.get("schema")))
		default:
			r.content = preferred(contentsOf(n))
		}
		if e.responses[strings.ToUpper(status)] = r; r.mediaType != "" {
			accepted[r.mediaType] = true
		}
	}
	e.accept = cmp.Or(strings.Join(slices.Sorted(maps.Keys(accepted)), ", "), "application/json, */*;q=0.5")
}

func isSuccess(status string) bool { return strings.HasPrefix(status, "2") }

var ownHeaders = []string{
	"accept", "authorization", "connection", "content-length", "content-type", "cookie", "forwarded", "host",
	"proxy-authorization", "transfer-encoding", "x-forwarded-host",
}

// reserves reports whether a parameter is not the model's to set.
func (e *endpoint) reserves(in, name string) bool {
	same := func(s setting) bool { return s.in == in && strings.EqualFold(s.name, name) }
	return in == inHeader && slices.Contains(ownHeaders, strings.ToLower(name)) ||
		slices.ContainsFunc(e.configured, same)
}

func (e *endpoint) inputSchema() json.RawMessage {
	arguments := slices.Clone(e.parameters)
	if b := e.body; b != nil {
		arguments = append(arguments, parameter{content: b.content, key: bodyKey, description: b.description, required: b.required})
	}
	if e.pageKey != "" {
		schema := compose(object{"type": "string", "description": "Only if an earlier result gave it."})
		arguments = append(arguments, parameter{content: content{schema: schema}, key: e.pageKey})
	}

	c := newConverter(false)
	c.merge = e.body != nil && essence(e.body.mediaType) == mergePatch
	for _, a := range arguments {
		c.count(a.schema)
	}
	properties, root := ordered{}, object{"type": "object", "additionalProperties": false}
	var required []string
	for _, a := range arguments {
		schema := c.convert(a.schema)
		schema.set("description", a.description, a.description != "")
		if properties = append(properties, member{a.key, schema}); a.required {
			required = append(required, a.key)
		}
	}
	root["properties"] = properties
	root.set("required", required, required != nil)
	return c.finish(root)
}

// outputSchema returns nil unless every success is JSON of one schema, of a size that a model can be shown.
func (e *endpoint) outputSchema() json.RawMessage {
	var only *node
	for status, r := range e.responses {
		if !isSuccess(status) {
			continue
		}
		if status == "204" || !isJSON(r.mediaType) || r.schema == nil || only != nil && only != r.schema.target() {
			return nil
		}
		only = r.schema.target()
	}
	c := newConverter(true)
	if c.count(only); only == nil || only.text("type") == "file" || e.method == "HEAD" || len(c.uses) > maxOutputSchemas {
		return nil
	}
	return c.finish(c.inline(only))
}
