module github.com/toolgen-dev/toolgen/runtime/ext

go 1.26.0

require (
	github.com/gofrs/flock v0.13.2
	github.com/toolgen-dev/toolgen v0.2.0
	golang.org/x/image v0.49.0
	golang.org/x/net v0.65.0
	golang.org/x/text v0.45.0
)

require (
	github.com/kljensen/snowball v0.10.0 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/toolgen-dev/toolgen => ../..
