package calc

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

func init() {
	family.RegisterFunctions(Tools, family.Summaries{
		"calculator":  "Works out arithmetic, with exact integers.",
		"python_eval": "Evaluates one expression from a subset of Python.",
	})
}
