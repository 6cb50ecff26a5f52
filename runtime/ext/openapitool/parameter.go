package openapitool

import (
	"regexp"
	"slices"
	"strings"
)

// The places of a parameter.
const (
	inPath        = "path"
	inQuery       = "query"
	inQueryString = "querystring" // the whole query
	inHeader      = "header"
	inCookie      = "cookie"
	inBody        = "body" // only in Swagger, like the next
	inForm        = "formdata"
)

// A parameter is one that the model supplies, under key.
type parameter struct {
	content       // with no media type, if it has a style
	key, name, in string
	description   string
	required      bool
	style         style
	isLiteral     bool           // it is a number or a bool, so its value has no quotes
	resource      *regexp.Regexp // fits the values whose slashes are steps of the path
}

var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

// declared returns the parameters as the document has them. An operation's replace its path's.
func (op operation) declared() (all []*node) {
	for _, p := range slices.Concat(op.item.list("parameters"), op.list("parameters")) {
		p = p.follow()
		if i := slices.IndexFunc(all, func(q *node) bool { return q.word("in") == p.word("in") && q.text("name") == p.text("name") }); i >= 0 {
			all[i] = p
		} else {
			all = append(all, p)
		}
	}
	return all
}

// parameters returns those in the path, in its order, and then the others. The template has each as {name}.
func (op operation) parameters() (all []parameter, template string) {
	declared := op.declared()
	template = placeholder.ReplaceAllStringFunc(op.path, func(text string) string {
		whole := strings.Trim(text, "{}")
		name, steps, _ := strings.Cut(whole, "=") // as in {name=shelves/*}
		// Some documents leave these undeclared.
		p := parameter{content: content{schema: compose(object{"type": "string"})}, in: inPath}
		if i := slices.IndexFunc(declared, func(n *node) bool {
			return n.word("in") == inPath && (n.text("name") == name || n.text("name") == whole)
		}); i >= 0 {
			p = op.parameter(declared[i])
		}
		p.name, p.required, p.resource = name, true, resourcePattern(steps, p.schema.keyword("pattern").text())
		if !slices.ContainsFunc(all, func(q parameter) bool { return q.name == name }) {
			all = append(all, p)
		}
		return "{" + name + "}"
	})
	for _, n := range declared {
		if in := n.word("in"); in != inPath && n.text("name")+in != "" && (!op.doc.isSwagger() || in != inBody && in != inForm) {
			all = append(all, op.parameter(n))
		}
	}
	return all, template
}

func (op operation) parameter(n *node) parameter {
	p := parameter{name: n.text("name"), in: n.word("in"), description: n.description(), required: n.flag("required")}
	if op.doc.isSwagger() {
		p.schema, p.style = swaggerSchema(n), swaggerStyle(n)
	} else if p.content, p.style = preferred(contentsOf(n)), styleOf(n, p.in); p.mediaType == "" {
		p.schema = n.get("schema")
	}
	types := p.schema.target().texts("type")
	p.isLiteral = len(types) > 0 && !slices.Contains(types, "string")
	return p
}

// resourceName fits the patterns that grpc-gateway gives a name of several steps, such as shelves/[^/]+/books/[^/]+.
var resourceName = regexp.MustCompile(`^([\w-]+|\[\^/\]\+)(/([\w-]+|\[\^/\]\+|\.\+))+$`)

// resourcePattern returns nil unless the document spells out the steps of a path parameter.
func resourcePattern(steps, pattern string) *regexp.Regexp {
	if steps != "" {
		pattern = strings.NewReplacer("**", ".+", "*", "[^/]+").Replace(steps)
	}
	if !resourceName.MatchString(pattern) {
		return nil
	}
	return regexp.MustCompile("^" + pattern + "$")
}
