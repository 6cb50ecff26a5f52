package openapitool

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A style is how a value is written into a request.
type style struct {
	name    string
	explode bool
}

// styleOf reads the style of a parameter, or of a form's field.
func styleOf(n *node, in string) style {
	how := style{name: n.text("style")}
	if how.name == "" && (in == inQuery || in == inCookie) {
		how.name = "form"
	}
	how.explode = n.flag("explode") || n.get("explode") == nil && (how.name == "form" || how.name == "cookie")
	return how
}

var delimiters = map[string]string{"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}

// delimiter is what stands between the items of a list that is not exploded.
func (how style) delimiter(escape func(string) string) string {
	return cmp.Or(escape(delimiters[how.name]), ",")
}

// A pair is a query parameter, a cookie or a field of a form. Its value is escaped, and its name is not.
type pair struct{ name, value string }

func joinPairs(pairs []pair, separator string) string {
	parts := make([]string, len(pairs))
	for i, p := range pairs {
		parts[i] = escape(p.name) + "=" + p.value
	}
	return strings.Join(parts, separator)
}

// escape leaves only the characters that mean nothing in any part of a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func verbatim(text string) string { return text }

// plain writes a scalar as it is, and anything else as JSON.
func plain(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	}
	return string(marshal(value))
}

func marshal(value any) []byte {
	text, _ := json.Marshal(value) // it came from JSON
	return text
}

// pieces returns the escaped items of a list, or the keys and values of an object. Exploded, those are key=value.
func pieces(value any, explode bool, escape func(string) string) (parts []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, escape(plain(item)))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if explode {
				parts = append(parts, escape(key)+"="+escape(plain(v[key])))
			} else {
				parts = append(parts, escape(key), escape(plain(v[key])))
			}
		}
	default:
		parts = []string{escape(plain(v))}
	}
	return parts
}

// expand writes a value in one of the styles for a path.
func expand(name string, value any, how style) string {
	lead, separator := "", how.delimiter(escape)
	switch _, isObject := value.(map[string]any); how.name {
	case "label":
		if lead = "."; how.explode {
			separator = lead
		}
	case "matrix":
		if lead = ";" + escape(name) + "="; how.explode && isObject {
			lead = ";"
		}
		if how.explode {
			separator = lead
		}
	}
	return lead + strings.Join(pieces(value, how.explode, escape), separator)
}

// form writes a value in one of the styles for a query.
func form(name string, value any, how style) (pairs []pair) {
	members, isObject := value.(map[string]any)
	switch {
	case how.name == "deepObject":
		return deep(name, value)
	case how.explode && isObject:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			for _, part := range pieces(members[key], false, escape) {
				pairs = append(pairs, pair{key, part})
			}
		}
	case how.explode:
		for _, part := range pieces(value, false, escape) {
			pairs = append(pairs, pair{name, part})
		}
	default:
		if parts := pieces(value, false, escape); parts != nil {
			pairs = []pair{{name, strings.Join(parts, how.delimiter(escape))}}
		}
	}
	return pairs
}

// deep goes on below the one level that OpenAPI defines, as the servers that use this style do.
func deep(name string, value any) (pairs []pair) {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, deep(name+"["+key+"]", v[key])...)
		}
	case []any:
		for i, item := range v {
			pairs = append(pairs, deep(name+"["+strconv.Itoa(i)+"]", item)...)
		}
	default:
		pairs = []pair{{name, escape(plain(v))}}
	}
	return pairs
}
