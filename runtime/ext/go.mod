module github.com/toolgen-dev/toolgen/runtime/ext

go 1.26.0

require (
	github.com/gofrs/flock v0.12.1
	github.com/toolgen-dev/toolgen v0.2.0
	golang.org/x/image v0.45.0 // limits the memory that a hostile WebP takes; the import registers the decoder for the whole program
	golang.org/x/net v0.38.0 // has the security fix for the HTML tokenizer
	golang.org/x/text v0.41.0
)

require (
	github.com/kljensen/snowball v0.10.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
)

replace github.com/toolgen-dev/toolgen => ../..
