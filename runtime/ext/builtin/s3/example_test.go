package s3_test

import (
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/s3"
)

// To let a model read a bucket and not write to it, pick two of the three tools.
func Example() {
	bucket, err := s3.New(s3.Config{Bucket: "reports", Region: "eu-central-1"})
	if err != nil {
		log.Fatal(err)
	}
	defer bucket.Close()

	for _, tool := range []*runtime.Tool{bucket.ListTool(), bucket.GetTool()} {
		fmt.Println(tool.Name, tool.Config.ReadOnly)
	}
	// Output:
	// s3_list true
	// s3_get true
}
