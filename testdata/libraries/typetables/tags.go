package typetables

import "time"

// ## Names and presence

// Structs follow encoding/json's rules for tags, embedding and shadowing. In an argument, a field with no `json` tag may use
// a `url`, `form` or `query` tag instead. If two embedded structs give one name that way, the later field takes it.
//
//toolgen:tool
func names(struct {
	A string `json:"city"`
	B string `json:"note,omitempty"`
	C string `json:"-"`
	D bool   `json:"paid,string"`
	E int    `url:"per_page,omitempty"` // A result goes by `json` tags alone.
}) {
}

// ## Patterns

// The tool enforces a pattern as you wrote it, in Go's syntax. Clients read patterns as JavaScript does, so the schema has one that
// means the same there, with or without the `u` flag. If there is none, the description gives the rule.
//
//toolgen:tool
func patterns(struct {
	//toolgen:field pattern=^[A-Z]{2}-\d+$
	A string
	//toolgen:field pattern=(?i)\A(?P<unit>cm)\z
	B string
	//toolgen:field pattern=^.+\.go$
	C string
	//toolgen:field pattern=^\p{L}+$
	D string
	//toolgen:field pattern=^.{1,8}$
	E string // JavaScript may count an emoji as two characters, so a dot or a negated class translates only under `*` or `+`. Use `minlen` and `maxlen`.
}) {
}

// ## jsonschema tags

// A tag that is only partly understood is an error, and so is a `jsonschema_extras` or `toolgen` tag.
//
//toolgen:tool
func keywords(struct {
	A string         `jsonschema:"The city"`
	B string         `jsonschema_description:"The city"`
	C string         `jsonschema:"title=City,description=Where to go,type=string,example=Oslo"`
	D string         `jsonschema:"enum=asc,enum=desc,default=asc"`
	E int            `jsonschema:"minimum=0,maximum=60,multipleOf=5"`
	F float64        `jsonschema:"exclusiveMinimum=0,exclusiveMaximum=1"`
	G string         `jsonschema:"minLength=1,maxLength=8,pattern=^a"`
	H *string        `jsonschema:"required,format=email"`
	I []int          `jsonschema:"minItems=1,maxItems=3,uniqueItems"`
	J map[string]int `jsonschema:"minProperties=1,maxProperties=3"`
	K string         `jsonschema:"writeOnly"` // The same as the option `secret`.
	// Null gives nil even if the field has a default or is required, so the field must be able to hold nil.
	// In OpenAI's strict mode, null is the only way to leave a value out, and there it gives the default.
	L *int `jsonschema:"nullable,default=3"`
}) {
}

// ## Validator tags

// `binding` tags are read as `validate` tags are. Where a directive bounds the same value, both rules hold. A tool can be stricter than
// the validator: it applies JSON Schema's formats too, checks the structs in a list even without `dive`, and makes no exception for a zero item.
//
//toolgen:tool validates
func validated(struct {
	A string         `validate:"required"`
	B *bool          `validate:"required"`        // Behind a pointer, zero is allowed.
	C int            `validate:"omitempty,min=5"` // Zero is exempt, as it is with `omitzero`.
	D *int           `validate:"omitnil,min=5"`
	E string         `validate:"max=10"`                  // It is optional, because the zero value passes.
	F string         `json:",omitempty" validate:"len=2"` // It is required, because the zero value fails.
	G float64        `validate:"gt=0,lt=1"`
	H time.Duration  `validate:"gte=1s,lte=1m"`
	I int            `validate:"eq=7"`
	J int            `validate:"ne=0"`
	K string         `validate:"oneof=asc desc"`
	L []string       `validate:"unique,dive,alpha"` // Rules after `dive` are for the items.
	M map[string]int `validate:"dive,keys,alphanum,endkeys,min=1"`
	N string         `validate:"uri"`                 // `email`, `url`, `http_url`, `uuid`, `uuid4`, `ipv4`, `ipv6`, `hostname` and `hostname_rfc1123` give formats too.
	O string         `validate:"datetime=2006-01-02"` // The layout of RFC 3339 works too.
	P string         `validate:"number"`              // `numeric`, `hexadecimal` and `e164` give patterns too.
	Q string         `validate:"startswith=sku-"`     // So do `endswith` and `contains`. A value can have only one pattern.
	R int            `validate:"gtfield=C"`           // Any other rule is an error, unless the tool has the option `validates`.
}) {
}
