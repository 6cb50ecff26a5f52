module github.com/toolgen-dev/toolgen/runtime/ext/openaitool

go 1.26.0

require (
	github.com/openai/openai-go/v3 v3.54.0
	github.com/toolgen-dev/toolgen v0.2.0
	github.com/toolgen-dev/toolgen/runtime/ext v0.2.0
)

require (
	github.com/kljensen/snowball v0.10.0 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3 // indirect
	github.com/tidwall/gjson v1.19.0 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
	golang.org/x/image v0.45.0 // indirect
	golang.org/x/text v0.41.0 // indirect
)

replace (
	github.com/toolgen-dev/toolgen => ../../..
	github.com/toolgen-dev/toolgen/runtime/ext => ..
)
