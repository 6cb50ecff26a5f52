package pdf

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("read_pdf", "Reads the text of a PDF file from its start.", (*Reader).ReadPDFTool),
		define("pdf", "Reads a range of pages of a PDF file.", (*Reader).PDFTool),
	)
}

func define(name, summary string, tool func(*Reader) *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(env registry.Env, config Config) (runtime.Source, error) {
		r, err := New(Config{RootDir: env.Path(config.RootDir)})
		if err != nil {
			return nil, err
		}
		return registry.Single(tool(r)), nil
	})
}
