// Package golangci registers toolgen's analyzer as a module plugin of golangci-lint, under the name toolgen.
//
// Name it as the import of a plugin in .custom-gcl.yml. Its one setting, tags, lists what you give to toolgen's --tags.
// Build it from the toolgen that you generate with, because another version may call your output stale.
//
// golangci-lint needs a package that compiles, so it reports missing output as an undefined Tools.
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/toolgen-dev/toolgen/generator/analyzer"
)

func init() {
	register.Plugin("toolgen", func(settings any) (register.LinterPlugin, error) {
		return register.DecodeSettings[plugin](settings)
	})
}

type plugin struct {
	Tags []string `json:"tags"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{analyzer.New(p.Tags...)}, nil
}

// GetLoadMode asks for types though the analyzer reads none: only then does golangci-lint
// know what a package imports, and drop a cached verdict when that changes.
func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
