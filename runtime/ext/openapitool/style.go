package openapitool

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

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
func expand(name string, value any, how *openapi3.SerializationMethod) string {
	lead, separator := "", ","
	switch _, isObject := value.(map[string]any); how.Style {
	case openapi3.SerializationLabel:
		if lead = "."; how.Explode {
			separator = lead
		}
	case openapi3.SerializationMatrix:
		if lead = ";" + escape(name) + "="; how.Explode && isObject {
			lead = ";"
		}
		if how.Explode {
			separator = lead
		}
	}
	return lead + strings.Join(pieces(value, how.Explode, escape), separator)
}

// form writes a value in one of the styles for a query.
func form(name string, value any, how *openapi3.SerializationMethod) (pairs []pair) {
	members, isObject := value.(map[string]any)
	switch {
	case how.Style == openapi3.SerializationDeepObject:
		return deep(name, value)
	case how.Explode && isObject:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			for _, part := range pieces(members[key], false, escape) {
				pairs = append(pairs, pair{key, part})
			}
		}
	case how.Explode:
		for _, part := range pieces(value, false, escape) {
			pairs = append(pairs, pair{name, part})
		}
	default:
		separator := ","
		if delimiter, ok := delimiters[how.Style]; ok {
			separator = delimiter
		}
		if parts := pieces(value, false, escape); parts != nil {
			pairs = []pair{{name, strings.Join(parts, separator)}}
		}
	}
	return pairs
}

var delimiters = map[string]string{openapi3.SerializationSpaceDelimited: "%20", openapi3.SerializationPipeDelimited: "%7C"}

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
