module github.com/toolgen-dev/toolgen/testdata/tokens

go 1.26.0

require (
	github.com/tiktoken-go/tokenizer v0.10.0
	github.com/toolgen-dev/toolgen v0.2.0
)

require github.com/dlclark/regexp2/v2 v2.5.1 // indirect

replace github.com/toolgen-dev/toolgen => ../..
