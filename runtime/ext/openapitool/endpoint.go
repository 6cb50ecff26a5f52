package openapitool

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// An endpoint is an operation, ready to be called.
type endpoint struct {
	*service
	operation
	address    string
	configured []setting
	parameters []parameter
	body       *body // nil if it takes none
}

// A parameter is one that the model supplies, under key.
type parameter struct {
	*openapi3.Parameter
	key string
}

var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

func (s *service) endpoint(op operation) (*endpoint, error) {
	address, err := s.server(op)
	if err != nil {
		return nil, err
	}
	e := &endpoint{service: s, operation: op, address: address, configured: s.settings(op), body: bodyOf(op)}
	taken := map[string]bool{bodyKey: e.body != nil}
	for _, p := range op.declared() {
		if e.reserves(p.In, p.Name) {
			continue
		}
		key := p.Name
		if taken[key] {
			key += "_" + p.In
		}
		e.parameters = append(e.parameters, parameter{p, unique(key, taken)})
	}
	return e, nil
}

// declared returns the parameters in the path, in its order, and then the others. An operation's replace its path's.
func (op operation) declared() (all []*openapi3.Parameter) {
	add := func(p *openapi3.Parameter, isNew bool) {
		if i := slices.IndexFunc(all, func(q *openapi3.Parameter) bool { return q.In == p.In && q.Name == p.Name }); i >= 0 {
			all[i] = p
		} else if isNew {
			all = append(all, p)
		}
	}
	for _, name := range placeholder.FindAllString(op.path, -1) { // some documents leave these undeclared
		add(openapi3.NewPathParameter(strings.Trim(name, "{}")).WithSchema(openapi3.NewStringSchema()), true)
	}
	for _, ref := range slices.Concat(op.item.Parameters, op.Parameters) {
		if ref != nil && ref.Value != nil {
			add(ref.Value, ref.Value.In != openapi3.ParameterInPath)
		}
	}
	return all
}

var ownHeaders = []string{
	"accept", "authorization", "connection", "content-length", "content-type", "cookie", "forwarded", "host",
	"proxy-authorization", "transfer-encoding", "x-forwarded-host",
}

// reserves reports whether a parameter is not the model's to set.
func (e *endpoint) reserves(in, name string) bool {
	same := func(s setting) bool { return s.in == in && strings.EqualFold(s.name, name) }
	return in == openapi3.ParameterInHeader && slices.Contains(ownHeaders, strings.ToLower(name)) ||
		slices.ContainsFunc(e.configured, same)
}

func (p parameter) schema() *openapi3.SchemaRef {
	if _, media := preferred(p.Content); media != nil {
		return media.Schema
	}
	return p.Schema
}

func (e *endpoint) inputSchema() (json.RawMessage, error) {
	type argument struct {
		key, description string
		schema           *openapi3.SchemaRef
		required         bool
	}
	var arguments []argument
	for _, p := range e.parameters {
		arguments = append(arguments, argument{p.key, p.Description, p.schema(), p.Required || p.In == openapi3.ParameterInPath})
	}
	if e.body != nil {
		arguments = append(arguments, argument{bodyKey, e.body.Description, e.body.schema, e.body.Required})
	}

	c := newConverter(false)
	for _, a := range arguments {
		c.count(a.schema)
	}
	properties, root := ordered{}, object{"type": "object", "additionalProperties": false}
	var required []string
	for _, a := range arguments {
		schema := c.convert(a.schema)
		if a.description != "" {
			schema["description"] = strings.TrimSpace(a.description)
		}
		if properties = append(properties, member{a.key, schema}); a.required {
			required = append(required, a.key)
		}
	}
	root["properties"] = properties
	root.set("required", required, required != nil)
	return c.finish(root)
}

// outputSchema returns nil unless every success is JSON of one schema, of a size that a model can be shown.
func (op operation) outputSchema() json.RawMessage {
	var only *openapi3.SchemaRef
	for status, response := range op.successes() {
		name, media := preferred(response.Content)
		if status == "204" || !isJSON(name) || media.Schema == nil || only != nil && only.Value != media.Schema.Value {
			return nil
		}
		only = media.Schema
	}
	c := newConverter(true)
	if c.count(only); only == nil || only.Value == nil || op.method == "HEAD" || len(c.uses) > maxOutputSchemas {
		return nil
	}
	schema, _ := c.finish(c.inline(only.Value)) // nil if it is not JSON
	return schema
}

func (op operation) successes() map[string]*openapi3.Response {
	found := map[string]*openapi3.Response{}
	for status, ref := range op.Responses.Map() {
		if strings.HasPrefix(status, "2") && ref != nil && ref.Value != nil {
			found[status] = ref.Value
		}
	}
	return found
}

// accept returns the media types to ask for.
func (op operation) accept() string {
	names := map[string]bool{}
	for _, response := range op.successes() {
		if name, _ := preferred(response.Content); name != "" {
			names[name] = true
		}
	}
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(names)), ", "), "application/json, */*;q=0.5")
}
