package shapes_test

import (
	"context"
	"fmt"

	"github.com/toolgen-dev/toolgen/docs/examples/shapes"
)

func Example() {
	args := `{"shape": {"kind": "square", "side": 3}, "fill": "#FF8800", "outline": "dotted"}`
	result, err := shapes.PaintTool().Invoke(context.Background(), []byte(args))
	fmt.Println(result.Text(), err)
	// Output: {"area":9,"paint":"#ff8800","line":"dotted"} <nil>
}
