package dialect_test

import (
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

func ExampleLower() {
	tools := []*runtime.Tool{
		{Name: "files.read", InputSchema: []byte(`{"properties": {"max bytes": {"type": "integer", "minimum": 1}}}`)},
		{Name: "tag", InputSchema: []byte(`{"properties": {"labels": {"additionalProperties": {"type": "string"}}}}`)},
	}
	set, err := dialect.Lower(dialect.AnthropicStrict, tools)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(set.Definitions[0]))
	fmt.Println(set.Problems[0])

	call := set.Restore(runtime.Call{Name: "files_read", Args: []byte(`{"max_bytes":80}`)})
	fmt.Println(call.Name, string(call.Args))
	// Output:
	// {"name":"files_read","input_schema":{"type":"object","properties":{"max_bytes":{"type":"integer","description":"At least 1."}},"additionalProperties":false},"strict":true}
	// tag is not strict: labels takes keys of the model's choosing, as a map does
	// files.read {"max bytes":80}
}
