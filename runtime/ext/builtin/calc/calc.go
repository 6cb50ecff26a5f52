// Package calc has the tools calculator and python_eval.
//
// Both evaluate the expression themselves. No Python runs, and an expression has no way to name a file, a program or
// an attribute outside math. Beyond the limits it fails at once: 10,000 characters, 6 million steps, 64 MiB of values
// made along the way, integers of 262,144 bits (about 78,000 digits), and values nested 200 deep. The result of
// python_eval is cut at 90,000 bytes for a model, and whole in a flow.
//
// Results are those of CPython 3.11, with these differences. Powers, exp, logarithms and hypot give the float nearest
// to the true result, where CPython's last digit depends on its C library; the other functions of floats, such as sin
// and erf, may differ in their last digits. A set of numbers is in ascending order, and any other in the order of
// insertion. NaN never equals itself, even inside a container. Integers of more than 4,300 digits can be written out.
// The signs ×, ÷ and − are read as operators. Lambdas, methods, bytes, complex numbers, string formatting, ** in calls
// and dicts, and a positional argument after a starred one are refused.
package calc

//go:generate toolgen

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/calc/internal/python"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

// calculator works out an arithmetic expression, written as in Python. Integers are exact however long.
//
// It has + - * / // % and ** (not ^), the constants pi, e and tau, abs, round, min, max and sum, and the functions of
// Python's math module, such as sqrt, log, log10, exp, sin, floor, factorial, comb and gcd. Angles are in radians.
//
// Args:
//   - expression: The expression, such as "2 * (3 + 4) ** 2" or "round(sqrt(2), 3)".
//
//toolgen:tool readonly idempotent constructor=CalculatorTool
//toolgen:param expression minlen=1 maxlen=10000
func calculator(ctx context.Context, expression string) (json.Number, error) {
	number, err := python.Calculate(ctx, expression)
	return json.Number(number), blame(ctx, err)
}

const maxResultBytes = 90_000

// pythonEval evaluates one Python expression and returns the repr of its value.
//
// It has numbers, strings, lists, tuples, dicts and sets, with their operators, indexing and slicing; comparisons,
// and, or, not, "x if c else y" and comprehensions; math.*; and abs, all, any, bool, dict, divmod, enumerate, float,
// int, isinstance, len, list, max, min, pow, range, reversed, round, set, sorted, str, sum, tuple and zip.
// It has no statements, variables, imports, lambdas, methods or f-strings.
//
// Args:
//   - expression: The expression, such as "sum(n * n for n in range(10) if n % 2)".
//
//toolgen:tool readonly idempotent constructor=PythonEvalTool
//toolgen:param expression minlen=1 maxlen=10000
func pythonEval(ctx context.Context, expression string) (string, error) {
	text, err := python.Eval(ctx, expression)
	if kept, long := cut.Bytes(text, whole.Bytes(ctx, maxResultBytes)); long {
		whole.TooLong(ctx, "the value")
		text = fmt.Sprintf("%s\n[cut: the value has %d bytes; ask for a slice or a summary of it]", kept, len(text))
	}
	return text, blame(ctx, err)
}

// blame marks an error as the expression's, unless the caller gave up.
func blame(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return runtime.Hint(err)
}
