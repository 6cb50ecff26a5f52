package calc

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("calculator", "Works out arithmetic, with exact integers.", CalculatorTool),
		define("python_eval", "Evaluates one expression from a subset of Python.", PythonEvalTool),
	)
}

func define(name, summary string, tool func() *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(registry.Env, Config) (runtime.Source, error) {
		return registry.Single(tool()), nil
	})
}
