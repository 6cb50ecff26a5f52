// Package python evaluates one expression from a subset of Python 3.11, within fixed limits.
//
// gpython parses. The values and their operations are this package's own, so that each can be paid for before it runs.
package python

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/go-python/gpython/ast"
)

// Eval returns the value of an expression as Python's repr writes it.
func Eval(ctx context.Context, source string) (string, error) {
	return run(ctx, source, func(m *machine, tree ast.Expr) string {
		return m.repr(m.eval(tree, nil))
	})
}

// Calculate returns the finite number that an arithmetic expression comes to. The names of math need no prefix.
func Calculate(ctx context.Context, source string) (string, error) {
	return run(ctx, source, func(m *machine, tree ast.Expr) string {
		ast.Walk(tree, onlyArithmetic)
		names := &scope{names: map[string]value{"ln": mathNames()["log"]}, outer: &scope{names: mathNames()}}
		names.names["pow"] = builtins()["pow"] // exact for integers, unlike math's
		switch result := numeric(m.eval(tree, names)).(type) {
		case integer:
			return m.repr(result)
		case float64:
			if math.IsInf(result, 0) || math.IsNaN(result) {
				panic(refusal("the result is %s, which is not a finite number", formatFloat(result)))
			}
			return formatFloat(result)
		default:
			panic(refusal("the result is a %s, not a number; write one expression, and numbers as 1234.5, without commas", typeName(result)))
		}
	})
}

func onlyArithmetic(node ast.Ast) bool {
	switch node := node.(type) {
	case *ast.BinOp:
		if node.Op == ast.BitXor {
			panic(refusal("^ is not a power; write ** instead, as in 2 ** 10"))
		}
	case *ast.Num, *ast.UnaryOp, *ast.Name, *ast.Attribute, *ast.Call, *ast.Keyword, *ast.List, *ast.Tuple:
	default:
		panic(refusal("only arithmetic is supported: numbers, + - * / // %% **, and functions such as sqrt(2)"))
	}
	return true
}

func run(ctx context.Context, source string, evaluate func(*machine, ast.Expr) string) (result string, err error) {
	tree, err := parse(source)
	if err != nil {
		return "", err
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	return evaluate(&machine{ctx: ctx}, tree), nil
}

// A failure unwinds the evaluation as a panic, as an exception would. It never leaves the package.
type failure struct{ err error }

// exception is the failure that CPython would raise too.
func exception(class, format string, args ...any) failure {
	return failure{errors.New(class + ": " + fmt.Sprintf(format, args...))}
}

func typeError(format string, args ...any) failure  { return exception("TypeError", format, args...) }
func valueError(format string, args ...any) failure { return exception("ValueError", format, args...) }

// refusal is the failure for what is outside the subset or past a limit.
func refusal(format string, args ...any) failure { return failure{fmt.Errorf(format, args...)} }
