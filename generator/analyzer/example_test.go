package analyzer_test

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen-dev/toolgen/generator/analyzer"
)

// A checker of your own gives it to multichecker.Main, beside its other analyzers.
func ExampleNew() {
	analyzers := []*analysis.Analyzer{analyzer.New()}
	fmt.Println(analyzers, analysis.Validate(analyzers))
	// Output: [toolgen] <nil>
}
