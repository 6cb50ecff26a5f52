package flowyaml

import (
	"encoding/json"
)

// A jsonSchema is one as it is put together.
type jsonSchema = map[string]any

// Schema returns the JSON Schema of one entry under flows, for editors. It leaves that of the key model to the caller.
func Schema() json.RawMessage {
	ref := func(name string) jsonSchema { return jsonSchema{"$ref": "#/$defs/" + name} }
	listOf := func(item any) jsonSchema { return jsonSchema{"type": "array", "items": item} }
	// A part is a generated schema, with those of the values that are decoded apart put in.
	part := func(generated json.RawMessage) (schema jsonSchema) {
		_ = json.Unmarshal(generated, &schema) // it is JSON
		for name, member := range schema["properties"].(jsonSchema) {
			switch name {
			case "nodes":
				member.(jsonSchema)["items"] = ref("node")
			case "edges":
				member.(jsonSchema)["items"] = jsonSchema{"anyOf": []any{ref("edge"), ref("sequence")}}
			case "callbacks":
				member.(jsonSchema)["items"] = ref("callback")
			case "input_map", "output_map":
				member.(jsonSchema)["$ref"] = "#/$defs/assignments"
			}
		}
		return schema
	}
	schema := part(flowSpecSchema())
	schema["$defs"] = jsonSchema{
		"node": part(nodeSpecSchema()), "callback": part(callbackSpecSchema()), "edge": edgeSpecSchema(), "assignment": assignmentSpecSchema(),
		"sequence": jsonSchema{"description": "Nodes that run one after another.", "type": "array", "items": jsonSchema{"type": "string"}, "minItems": 2},
		"assignments": jsonSchema{"description": "An expression under the name of each property, or a list of assignments.", "anyOf": []any{
			jsonSchema{"type": "object", "additionalProperties": jsonSchema{"anyOf": []any{jsonSchema{"type": []string{"string", "number", "boolean"}}, ref("assignment")}}},
			listOf(ref("assignment")),
		}},
	}
	data, _ := json.Marshal(schema) // it was put together from JSON
	return data
}
