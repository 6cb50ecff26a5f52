package data_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/data"
)

func Example() {
	tables, err := data.NewCSV(data.CSVConfig{RootDir: "testdata"})
	if err != nil {
		log.Fatal(err)
	}
	args := `{"action": "aggregate", "path": "sales.csv", "op": "sum", "column": "amount", "group_by": "region"}`
	result, err := tables.CSVQueryTool().Invoke(context.Background(), []byte(args))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"groups":[{"key":"North","value":1234.8},{"key":"South","value":19.99}]}
}
