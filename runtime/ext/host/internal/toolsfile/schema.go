package toolsfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"

	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/flowyaml"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// A jsonSchema is one as it is put together.
type jsonSchema = map[string]any

// WriteSchema joins the schemas of the file's parts and of the types' configurations.
func WriteSchema(w io.Writer, types []registry.Type) error {
	var failed error
	defs := jsonSchema{}
	define := func(name string, text json.RawMessage) (schema, ref jsonSchema) {
		at := "#/$defs/" + name
		dec := json.NewDecoder(bytes.NewReader(bytes.ReplaceAll(text, []byte(`"#/$defs/`), []byte(`"`+at+`/$defs/`))))
		dec.UseNumber()
		if len(text) > 0 {
			failed = errors.Join(failed, dec.Decode(&schema))
		}
		schema = asWritten(schema)
		defs[name] = schema
		return schema, jsonSchema{"$ref": at}
	}
	properties := func(schema jsonSchema) jsonSchema { return schema["properties"].(jsonSchema) }
	listOf := func(item jsonSchema) jsonSchema { return jsonSchema{"type": []string{"array", "null"}, "items": item} }
	// put gives a key that is decoded apart its schema, and keeps its description.
	put := func(parent jsonSchema, key string, schema jsonSchema) {
		maps.Copy(properties(parent)[key].(jsonSchema), schema)
	}

	_, model := define("model", modelSpecSchema())
	_, store := define("store", storeSpecSchema())
	_, policy := define("policy", policySchema())
	flow, flowRef := define("flow", flowyaml.Schema())
	put(flow, "model", model)
	agent, agentRef := define("agent", agentSpecSchema())
	put(agent, "model", model)

	tool, toolRef := define("tool", toolSpecSchema())
	var choices, configs []jsonSchema
	for _, t := range types {
		config, ref := define("config."+t.Name, t.ConfigSchema)
		config["description"] = t.Summary // its own is a Go type's comment
		then := jsonSchema{"properties": jsonSchema{"config": ref}}
		if config["required"] != nil {
			then["required"] = []string{"config"}
		}
		choices = append(choices, jsonSchema{"const": t.Name, "description": t.Summary})
		configs = append(configs, jsonSchema{
			"if":   jsonSchema{"properties": jsonSchema{"type": jsonSchema{"const": t.Name}}, "required": []string{"type"}},
			"then": then,
		})
	}
	put(tool, "type", jsonSchema{"anyOf": choices})
	put(tool, "policy", policy)
	tool["allOf"] = configs

	file, _ := define("file", fileSpecSchema())
	delete(defs, "file")
	put(file, "model", model)
	put(file, "store", store)
	put(file, "tools", listOf(toolRef))
	put(file, "agents", listOf(agentRef))
	put(file, "flows", listOf(flowRef))
	file["$schema"], file["title"] = "https://json-schema.org/draft/2020-12/schema", "tools.yaml"
	file["patternProperties"], file["$defs"] = jsonSchema{"^x-": jsonSchema{}}, defs
	if failed != nil {
		return failed
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(file)
}

// asWritten widens a schema from the values that are decoded to those that the file may spell:
// any scalar may be a variable, and plain text may look like a number.
func asWritten(schema jsonSchema) jsonSchema {
	if schema == nil {
		return jsonSchema{}
	}
	for _, keyword := range []string{"properties", "$defs"} {
		members, _ := schema[keyword].(jsonSchema)
		for name, member := range members {
			if member, ok := member.(jsonSchema); ok {
				members[name] = asWritten(member)
			}
		}
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if member, ok := schema[keyword].(jsonSchema); ok {
			schema[keyword] = asWritten(member)
		}
	}
	kind, _ := schema["type"].(string)
	switch {
	case kind == "string" && schema["enum"] == nil && schema["pattern"] == nil && schema["format"] == nil:
		schema["type"] = []string{"string", "number", "boolean"}
	case kind == "string", kind == "integer", kind == "number", kind == "boolean":
		either := jsonSchema{"anyOf": []jsonSchema{schema, {"type": "string", "pattern": `\$\{`}}}
		if description, ok := schema["description"]; ok {
			either["description"] = description
			delete(schema, "description")
		}
		return either
	}
	return schema
}
