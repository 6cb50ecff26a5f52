package directive

var enumSpec = kindSpec{
	kind: Enum, places: onType, where: "above an integer or string type",
	meaning: "Makes the type's constants its only values.",
	example: `//toolgen:enum
type Line int

const (
	LineSolid Line = iota // "solid" in JSON
	LineDotted            // "dotted"
)`,
	notes: []string{
		"An integer type travels as its constants' names, in snake_case and without the type's name as a prefix. " +
			"In a result, an integer that is none of the constants is written as its digits, in a string.",
		"A string type needs the directive only if it has a single constant. " +
			"When another module's string type is a map's key, as `corev1.ResourceName` is, its constants are only examples.",
	},
	options: []optionSpec{
		{key: "open", value: flag, meaning: "A string type's constants are examples, not the only values"},
	},
}

var unionSpec = kindSpec{
	kind: Union, places: onType, where: "above an interface type", needs: []string{"key"},
	meaning: "A value is one of the package's structs that implement the interface.",
	example: `//toolgen:union key=kind
type Shape interface{ area() float64 }`,
	notes: []string{
		"The key holds the struct's name in snake_case. If the struct has a string field with the key's name, that field is filled with it, and takes no directive.",
	},
	options: []optionSpec{
		{key: "key", value: jsonName, meaning: "The property that tells the structs apart", example: "kind"},
	},
}

var schemaSpec = kindSpec{
	kind: Schema, subject: jsonSubject, places: onType, where: "above a type",
	meaning: "Declares the schema of a type that has its own `MarshalJSON` or `UnmarshalJSON`.",
	example: `//toolgen:schema {"type": "array", "items": {"type": "number"}}
type Point struct{ X, Y float64 }`,
	notes: []string{
		"Only the type's own methods hold a value to the schema, so a `//toolgen:field` within the type is an error. " +
			"The schema cannot use `$ref`, and its patterns are in JavaScript's syntax (ECMA-262).",
	},
}

var mapSpec = kindSpec{
	kind: Map, subject: typeSubject, places: anywhere, where: "anywhere in a package", needs: []string{"decode", "encode"},
	meaning: "Adapts a type that you cannot edit. It travels as another type, `W`, which gives the schema.",
	example: `//toolgen:map *time.Location decode=parseZone

func parseZone(name string) (*time.Location, error)`,
	notes: []string{
		"One option is enough for a type that is only in arguments or only in results. For a type that is only used through pointers, map the pointer, as above.",
	},
	options: []optionSpec{
		{key: "decode", value: function, meaning: "A `func(W) (pkg.T, error)`, for arguments", example: "parseColor"},
		{key: "encode", value: function, meaning: "A `func(pkg.T) W`, for results", example: "formatColor"},
	},
}

var typeSpec = kindSpec{
	kind: Type, places: onType, where: "above a type",
	meaning: "Generates a schema and a decoder for the type, for flows and structured output.",
	example: `//toolgen:type
type Report struct{ Summary string }`,
	notes: []string{
		"This example generates `ReportSchema()` and `ReportFromJSON(data)`. If the type has a validator rule that toolgen cannot enforce, " +
			"the field's description names the rule, and you must run the validator on what you decode.",
	},
}
