module github.com/toolgen-dev/toolgen/runtime/ext/oteltool

go 1.26.0

require (
	github.com/toolgen-dev/toolgen v0.2.0
	github.com/toolgen-dev/toolgen/runtime/ext v0.2.0
	go.opentelemetry.io/otel v1.20.0
	go.opentelemetry.io/otel/metric v1.20.0
	go.opentelemetry.io/otel/sdk v1.20.0
	go.opentelemetry.io/otel/sdk/metric v1.20.0
	go.opentelemetry.io/otel/trace v1.20.0
)

require (
	github.com/go-logr/logr v1.3.0 // indirect
	github.com/go-logr/stdr v1.2.2 // indirect
	golang.org/x/sys v0.47.0 // indirect
)

replace (
	github.com/toolgen-dev/toolgen => ../../..
	github.com/toolgen-dev/toolgen/runtime/ext => ..
)
