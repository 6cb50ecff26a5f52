module github.com/toolgen-dev/toolgen/runtime/ext/registry/remote

go 1.26.0

require (
	github.com/modelcontextprotocol/go-sdk v1.9.1
	github.com/toolgen-dev/toolgen v0.2.0
	github.com/toolgen-dev/toolgen/runtime/ext v0.2.0
	github.com/toolgen-dev/toolgen/runtime/ext/openapitool v0.2.0
	golang.org/x/oauth2 v0.35.0
)

require (
	github.com/coreos/go-oidc/v3 v3.15.0 // indirect
	github.com/go-jose/go-jose/v4 v4.1.6 // indirect
	github.com/google/jsonschema-go v0.4.3 // indirect
	github.com/kljensen/snowball v0.10.0 // indirect
	github.com/rogpeppe/go-internal v1.14.1 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3 // indirect
	github.com/segmentio/asm v1.1.3 // indirect
	github.com/segmentio/encoding v0.5.4 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
	go.yaml.in/yaml/v4 v4.0.0 // indirect
	golang.org/x/net v0.38.0 // indirect
	golang.org/x/sync v0.22.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
	golang.org/x/text v0.41.0 // indirect
	golang.org/x/time v0.15.0 // indirect
)

replace (
	github.com/toolgen-dev/toolgen => ../../../..
	github.com/toolgen-dev/toolgen/runtime/ext => ../..
	github.com/toolgen-dev/toolgen/runtime/ext/openapitool => ../../openapitool
)
