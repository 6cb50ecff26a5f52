package directive

const paramsOnly = "it applies to one tool's parameter, so put it in a //toolgen:param on the function"

// Formats are the formats that a string can be held to.
var Formats = []string{"email", "uri", "uuid", "date", "date-time", "hostname", "ipv4", "ipv6"}

var paramSpec = kindSpec{
	kind: Param, subject: nameSubject, places: callables, where: "above a tool",
	meaning: "Constrains one parameter, or a field within it. `NAME` is the parameter's Go name, or else its JSON name.",
	example: `//toolgen:tool
//toolgen:param tenant inject
//toolgen:param filter.Limit min=1 max=100 default=20
func Search(tenant Tenant, filter Filter) []Order`,
	notes: []string{
		"A path such as `filter.Limit` leads to a field. Every option but `nested` works there, and wins over the field's tags and its `//toolgen:field`. " +
			"You may leave out the parameter's name if it is the only one that the model sends.",
		"A path passes through pointers, but cannot enter a type that has its own JSON or text methods. " +
			"`lines.Quantity` and `lines[].Quantity` both name that field in every item of a list or every value of a map. " +
			"`opts.PerPage` and `opts.ListOptions.PerPage` both name the field of an embedded struct.",
		"On a slice, `minlen` and `maxlen` bound the slice, and the other rules apply to its items.",
	},
	options: []optionSpec{
		{
			key: "name", value: jsonName, meaning: "JSON name", initial: "the Go name in snake_case", example: "owner",
			personal: "a field takes its name from its json tag",
			notes: []string{
				"A parameter with no Go name is named after its type: an `OrderID` is `order_id`. A plain type gives `text`, `number` or `flag`, " +
					"and two of a kind are numbered. Rename one with `//toolgen:param text1 name=owner`.",
			},
		},
		{
			key: "optional", value: flag, meaning: "May be left out", initial: "by its type",
			notes: []string{
				"Below `//toolgen:use`, a struct whose fields are all optional is optional itself. " +
					"A parameter that is a nullable column, such as a `pgtype.Text`, is required there, because it is often a query's key. " +
					"It is NULL only if the call sends null. `optional` lets a call leave it out, and `required` refuses null.",
			},
		},
		{
			key: "required", value: flag, meaning: "Must be given", initial: "by its type",
			notes: []string{
				"You need this for a field of a library's options struct, where a field with no `json`, `url`, `form` or `query` tag is optional.",
				"An options struct is from another module, and its name ends in `Options`, `Option`, `Opts`, `Config`, `Settings`, `Filter` or `Filters`. " +
					"A name that ends in `Parameters`, `Params`, `Arguments` or `Args` counts too, unless the struct is in a generated file, as sqlc's are.",
			},
		},
		{
			key: "default", value: typed("VALUE"), meaning: "Used when the value is left out", example: "20",
			notes: []string{
				"toolgen checks the default against the other rules when it generates. " +
					"A field's default holds even if the call leaves out the struct around it, unless that struct has a required field.",
			},
		},
		{key: "min", value: typed("VALUE"), meaning: "Least number or duration", example: "0.01"},
		{key: "max", value: typed("VALUE"), meaning: "Greatest number or duration", example: "1h"},
		{key: "minlen", value: count, meaning: "Least length of a string, in characters, or of a slice or map", example: "1"},
		{key: "maxlen", value: count, meaning: "Greatest length of a string, in characters, or of a slice or map", example: "280"},
		{key: "pattern", value: pattern, meaning: "A string must match it, in Go's syntax", example: "^[A-Z]{3}$"},
		{key: "format", value: oneOf(Formats...), meaning: "A string must have this format", example: "email"},
		{
			key: "enum", value: typed("a,b"), example: "asc,desc",
			meaning: "Allowed values, or items of a slice. If they hold commas or spaces, write a JSON array in backquotes",
		},
		{key: "open", value: flag, meaning: "Turns an inferred enum's values into examples"},
		{key: "nested", value: flag, meaning: "Keeps a lone struct parameter under its own name", personal: paramsOnly},
		{
			key: "inject", value: flagOr(goType), example: "Tenant",
			meaning: "Hidden from the model. Your program provides it by its type, or by `Type`, which is a named type or a pointer to one",
			notes: []string{
				"`Type` must convert to the field's type without loss. The field may also be a pointer to such a type, or a nullable column of it. " +
					"So a `type Tenant string` fills a `*string` or an `sql.NullString`, and a `type Tenant [16]byte` fills a `pgtype.UUID`.",
				"Every place on the path is filled: a nil pointer is allocated, and each item of a list or map gets the value. " +
					"Only a pointer that leads back to its own struct stays nil. The field may be tagged `json:\"-\"`, and its type need not fit JSON.",
				"A forgotten `inject` would let the model choose the value. So toolgen looks for parameters and fields with the name and type of one that " +
					"the package injects elsewhere. If that one is a parameter with a plain `inject`, the match is an error. Other matches are warnings. " +
					"Write `inject=false` if the model is meant to choose.",
				"Variadic options, such as `opts ...grpc.CallOption`, are injected without this option, and are empty if nothing is provided. " +
					"With `inject`, a call fails without them. Options are functions, interfaces with methods, or structs with no exported field. " +
					"`toolgen list --left-out` shows them.",
				"Provided values tell callers apart, for the cache and for paused calls. Closures cannot be compared, " +
					"so if you make options anew for each request, provide them with `runtime.ProvideAs`.",
			},
		},
		{
			key: "hide", value: flag, meaning: "Hidden from the model, and left at its zero value",
			notes: []string{
				"The field's type need not fit JSON. A path that ends at an embedded struct, such as `opts.ListOptions`, hides all of its fields.",
				"A field of a union's variant or of a mapped type can be hidden, and so can a member of a protobuf oneof. " +
					"These cannot take `inject` or `value`. A field within a oneof's member can, and is filled when the model chooses that member.",
			},
		},
		{
			key: "value", value: typed("VALUE"), meaning: "Hidden from the model, and always this value", example: "acme",
			notes: []string{"Write the value as you would a `default`. It must fit the field's own rules. It is filled in as an injected value is."},
		},
		{
			key: "ask", value: flag, meaning: "Hidden from the model. The call pauses, and the user supplies it", personal: paramsOnly,
			notes: []string{
				"`ask` works on a field too, unless the field is within a list, a map, a union, a protobuf oneof or an opaque protobuf message.",
			},
		},
		{
			key: "secret", value: flag, meaning: "Masked in errors, logs and traces. A field of a result is left out",
			notes: []string{
				"A secret field is left out of a result and its schema at any depth. Your hooks get that same JSON, so hand such a value to your program " +
					"through the receiver or an injected parameter. A secret within a type that writes its own JSON or text is an error.",
				"Within an `any` or another untyped value, a secret field is written as its zero value, and your own value is not changed. " +
					"No other directive applies there, and unexported fields are not searched.",
				"In such a value, `//toolgen:field secret` is known for the named structs of the tools' package, and of each file that declares a type " +
					"which the tools take or return. For a struct from anywhere else, use the tag `jsonschema:\"writeOnly\"`.",
			},
		},
	},
}

var fieldSpec = kindSpec{
	kind: Field, places: onField, where: "above or beside a struct field", inherits: Param,
	meaning: "Constrains the field, for every tool that takes the struct.",
	example: `type Filter struct {
	Limit  int    //toolgen:field min=1 max=100 default=20
	Tenant string //toolgen:field inject=Tenant
}`,
	notes: []string{"A field that is injected, hidden or fixed is still part of a result."},
}

var resultSpec = kindSpec{
	kind: Result, places: callables, where: "above a tool", needs: []string{"pick", "omit"},
	meaning: "Trims the result and its schema. Give either option, or both.",
	example: `//toolgen:tool
//toolgen:result pick=id,author omit=author.email
func ListPosts() []Post`,
	notes: []string{
		"A path is made of JSON names, and leads through lists and maps. It starts at the value that the function returns, or at each item of a stream. " +
			"A field that is left out may have any type.",
		"A path names one place, so `omit=author.email` leaves `reviewer.email` in. " +
			"In a type that holds itself, a path applies at every level, so `omit=hash` also leaves out `boss.hash`.",
	},
	options: []optionSpec{
		{key: "pick", value: paths, meaning: "The only fields that are kept", example: "number,user.login"},
		{key: "omit", value: paths, meaning: "Fields that are left out", example: "card_token"},
	},
}

var exampleSpec = kindSpec{
	kind: Example, subject: jsonSubject, places: callables, where: "above a tool",
	meaning: "Gives an example of the arguments. toolgen checks it as it would a call.",
	example: `//toolgen:tool
//toolgen:example {"city": "Berlin", "days": 3}
func GetWeather(city string, days int) Forecast`,
}
