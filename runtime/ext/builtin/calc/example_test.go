package calc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/calc"
)

func Example() {
	result, err := calc.CalculatorTool().Invoke(context.Background(), []byte(`{"expression": "2 ** 100 // 3"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: 422550200076076467165567735125
}
