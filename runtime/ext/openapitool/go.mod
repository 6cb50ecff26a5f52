module github.com/toolgen-dev/toolgen/runtime/ext/openapitool

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
	github.com/toolgen-dev/toolgen v0.2.0
	github.com/toolgen-dev/toolgen/runtime/ext v0.2.0
	go.yaml.in/yaml/v4 v4.0.0
	golang.org/x/net v0.38.0
	golang.org/x/oauth2 v0.35.0
)

require golang.org/x/text v0.41.0 // indirect

replace (
	github.com/toolgen-dev/toolgen => ../../..
	github.com/toolgen-dev/toolgen/runtime/ext => ..
)
