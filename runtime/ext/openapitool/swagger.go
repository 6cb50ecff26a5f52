package openapitool

import (
	"cmp"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// swaggerServer joins the three keys in which Swagger 2.0 has its server. Without a host, it is only a path.
func (op operation) swaggerServer() string {
	root := op.doc.root
	host, base := strings.TrimRight(root.text("host"), "/"), "/"+strings.TrimLeft(root.text("basePath"), "/")
	schemes := op.inherited("schemes")
	switch {
	case host == "" || strings.Contains(host, "://"): // swag takes whatever its comment says
		return host + base
	case slices.Contains(schemes, "https"), len(schemes) == 0 && !isLoopback(&url.URL{Host: host}):
		return "https://" + host + base
	}
	return "http://" + host + base
}

func isLoopback(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname()) // a name is no address
	return u.Hostname() == "localhost" || ip.IsLoopback()
}

// inherited returns a list of the operation's, or else the document's.
func (op operation) inherited(key string) []string {
	if op.get(key) != nil {
		return op.texts(key)
	}
	return op.doc.root.texts(key)
}

// swaggerContents returns a schema in each of the media types that the operation "consumes" or "produces".
func (op operation) swaggerContents(key string, schema *node) (contents []content) {
	for _, mediaType := range op.inherited(key) {
		contents = append(contents, content{mediaType, schema, map[string]field{}})
	}
	if contents == nil {
		return []content{{mediaType: "application/json", schema: schema}}
	}
	return contents
}

// swaggerBody makes a body of the parameter that is "in: body", or of those that are "in: formData".
func (op operation) swaggerBody() *body {
	form, properties := content{mediaType: urlEncoded, fields: map[string]field{}}, object{}
	consumes := strings.Join(op.inherited("consumes"), " ")
	var required []string
	for _, p := range op.declared() {
		switch name := p.text("name"); p.word("in") {
		case inBody:
			return newBody(p, op.swaggerContents("consumes", p.get("schema")))
		case inForm:
			properties[name], form.fields[name] = swaggerSchema(p), field{style: new(swaggerStyle(p))}
			if isBinary(p) || isBinary(p.get("items")) || strings.Contains(consumes, multipartForm) && !strings.Contains(consumes, urlEncoded) {
				form.mediaType = multipartForm
			}
			if p.flag("required") {
				required = append(required, name)
			}
		}
	}
	if len(properties) == 0 {
		return nil
	}
	form.schema = compose(object{"type": "object", "properties": properties, "required": required, "additionalProperties": false})
	return &body{content: form, required: required != nil}
}

// swaggerSchema returns the schema of a parameter, whose keywords are among its own keys.
func swaggerSchema(p *node) *node {
	schema := *p
	schema.members = maps.Clone(p.members)
	delete(schema.members, "required")
	return cmp.Or(p.get("schema"), &schema)
}

func swaggerStyle(p *node) style {
	return map[string]style{
		"multi": {"form", true}, "ssv": {"spaceDelimited", false}, "tsv": {"tabDelimited", false}, "pipes": {"pipeDelimited", false},
	}[p.word("collectionFormat")] // by default, commas
}
