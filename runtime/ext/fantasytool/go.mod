module github.com/toolgen-dev/toolgen/runtime/ext/fantasytool

go 1.26.6

require (
	charm.land/fantasy v0.41.2
	github.com/toolgen-dev/toolgen v0.2.0
	github.com/toolgen-dev/toolgen/runtime/ext v0.2.0
)

require (
	github.com/charmbracelet/x/exp/slice v0.0.0-20250904123553-b4e2667e5ad5 // indirect
	github.com/go-json-experiment/json v0.0.0-20260623181947-01eb4420fa68 // indirect
	github.com/go-viper/mapstructure/v2 v2.5.0 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/kaptinlin/jsonpointer v0.4.28 // indirect
	github.com/kaptinlin/jsonschema v0.9.8 // indirect
	golang.org/x/net v0.65.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace (
	github.com/toolgen-dev/toolgen => ../../..
	github.com/toolgen-dev/toolgen/runtime/ext => ..
)
