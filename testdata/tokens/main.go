// Tokens measures the error of [runtime.Tool.Tokens] against the tokenizer o200k_base.
// It reads definitions from standard input, as "list --json" prints them:
//
//	toolrun list --json -f builtins.yaml | go run .
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/toolgen-dev/toolgen/runtime"
)

type definition struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	InputSchema json.RawMessage   `json:"input_schema"`
	Examples    []json.RawMessage `json:"examples,omitempty"`
}

var o200k = codec.NewO200kBase()

func main() {
	var definitions []definition
	if err := json.NewDecoder(os.Stdin).Decode(&definitions); err != nil || len(definitions) == 0 {
		log.Fatalf("want a JSON array of definitions on standard input: %v", err)
	}
	var errs []float64
	estimated, counted := 0, 0
	for _, d := range definitions {
		estimate, count, err := measure(d)
		if err != nil {
			log.Fatalf("%s: %v", d.Name, err)
		}
		errs = append(errs, math.Abs(percentOver(estimate, count)))
		estimated, counted = estimated+estimate, counted+count
	}
	slices.Sort(errs)
	fmt.Printf("%d definitions: %d tokens estimated, %d counted (%+.1f%%)\n", len(errs), estimated, counted, percentOver(estimated, counted))
	fmt.Printf("error of one: median %.1f%%, 95th percentile %.1f%%, most %.1f%%\n", errs[len(errs)/2], errs[len(errs)*95/100], errs[len(errs)-1])
}

// measure counts a definition as compact JSON.
func measure(d definition) (estimate, count int, err error) {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(d); err != nil {
		return 0, 0, err
	}
	var compact definition
	if err := json.Unmarshal([]byte(text.String()), &compact); err != nil {
		return 0, 0, err
	}
	tool := runtime.Tool{Name: d.Name, Description: d.Description, InputSchema: compact.InputSchema, Examples: compact.Examples}
	count, err = o200k.Count(strings.TrimSpace(text.String()))
	return tool.Tokens(), count, err
}

func percentOver(estimate, count int) float64 { return 100 * float64(estimate-count) / float64(count) }
