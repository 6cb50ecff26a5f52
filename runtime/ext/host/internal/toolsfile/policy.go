package toolsfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/ownfiles"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A policy is the values that an entry gives to [runtime.Policies], by their keys.
type policy map[string]string

const policyDescription = "How a tool is run. The keys and values are those of the directives in Go. " +
	"A key that is left out stays as the tool has it, and the defaults hold for a tool that sets none. " +
	"`approval: false` also lifts a tool's own gate, such as that of `shell`.\n\n" +
	"A cached call does not run, so `cache` is refused on a tool that is known to write. " +
	"If it only reads where you use it, add `readonly: true, destructive: false`. " +
	"In a group, only the `readonly` tools are cached. " +
	"An MCP server's own word is not taken for that, so set `readonly: true` yourself. " +
	"Tools that the server calls destructive are never cached. " +
	"A `cache_dir` serves later runs that have the same `config`."

var policySchema = sync.OnceValue(func() json.RawMessage {
	properties := jsonSchema{}
	for _, p := range runtime.Policies() {
		description := p.Meaning + "."
		if p.Default != "" {
			description += " Default: " + p.Default + "."
		}
		property := jsonSchema{"type": "string", "description": description}
		switch choices := strings.Split(p.Syntax(), "|"); {
		case p.Syntax() == "":
			property["type"] = "boolean"
		case p.IsFlag():
			property["type"] = []string{"boolean", "string"}
		case isList(p):
			property["type"], property["items"] = []string{"string", "array"}, jsonSchema{"type": "string"}
		case p.Syntax() == "N":
			property["type"], property["minimum"] = "integer", 0
		case slices.Contains(choices, p.Example()):
			property["enum"] = choices
		default:
			property["examples"] = []string{p.Example()}
		}
		properties[p.Key] = property
	}
	data, _ := json.Marshal(jsonSchema{ // it is made of JSON's own types
		"type": "object", "properties": properties, "additionalProperties": false,
		"description": policyDescription,
	})
	return data
})

func isList(p runtime.Policy) bool { return strings.HasSuffix(p.Syntax(), ",...") }

// policyFromJSON words each mistake as a generated decoder would, so that it is reported at its key.
func policyFromJSON(data []byte) (policy, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(data, &given) != nil {
		return nil, errors.New("want a mapping, as in {approval: true}")
	}
	var keys []string
	var mistakes []error
	values := policy{}
	for _, p := range runtime.Policies() {
		value := given[p.Key]
		delete(given, p.Key)
		if keys = append(keys, p.Key); value == nil || string(value) == "null" {
			continue
		}
		values[p.Key] = runtime.Result{JSON: value}.Text()
		if items := []string(nil); isList(p) && json.Unmarshal(value, &items) == nil {
			values[p.Key] = strings.Join(items, ",")
		} else if isList(p) && value[0] != '"' {
			values[p.Key] = "" // which Set refuses
		}
		if err := p.Set(new(runtime.Config), values[p.Key]); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w, got %s", p.Key, err, value))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		mistakes = append(mistakes, fmt.Errorf("%s: unknown key; %s", key, nearest.Advice(key, keys)))
	}
	if mistakes == nil && values["cache"] == "" && values["cache_dir"]+values["cache_shared"] != "" {
		return nil, errors.New("cache_dir and cache_shared need cache; add cache: true, or a duration")
	}
	return values, errors.Join(mistakes...)
}

// over returns c with the policies that p sets.
func (p policy) over(c runtime.Config, env registry.Env) runtime.Config {
	for _, known := range runtime.Policies() {
		if value, given := p[known.Key]; given {
			_ = known.Set(&c, value) // policyFromJSON has tried it
		}
	}
	if p["cache_dir"] != "" {
		c.CacheDir = env.Path(c.CacheDir)
		ownfiles.Add(c.CacheDir)
	}
	return c
}

func (p policy) caches() bool { return p["cache"] != "" && p["cache"] != "false" }

func (p policy) withoutCache() policy {
	rest := maps.Clone(p)
	maps.DeleteFunc(rest, func(key, _ string) bool { return strings.HasPrefix(key, "cache") })
	return rest
}
