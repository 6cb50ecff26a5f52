package python

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/parser"
	"github.com/go-python/gpython/py"
)

// tokens matches strings, comments, names and numbers, so that a number is not sought inside the others.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\w*(?:'''(?:\\.|[^\\])*?'''|"""(?:\\.|[^\\])*?"""|'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*")` +
		`|#[^\n]*|[\pL_][\pL\pN_]*|0[xXoObB](?:_?[[:xdigit:]])+|\d(?:_?\d)*(?:\.?[eE]\d(?:_?\d)*)?|[×÷−\x{a0}]`)
})

// typeset has the signs that text from a document has in place of Python's.
var typeset = map[string]string{"×": "*", "÷": "/", "−": "-", "\u00a0": " "}

func parse(source string) (ast.Expr, error) {
	source, err := normalize(source)
	if err != nil {
		return nil, err
	}
	tree, err := parser.ParseString(source, py.EvalMode)
	if expression, ok := tree.(*ast.Expression); ok && err == nil {
		return expression.Body, nil
	}
	return nil, fmt.Errorf("SyntaxError: %s; write one Python expression, with * for every product, and no statement, assignment or import", describe(err))
}

// normalize rewrites what the parser, whose grammar is that of Python 3.4, does not know.
func normalize(source string) (_ string, err error) {
	source = strings.ReplaceAll(strings.TrimSpace(source), "\r\n", "\n")
	return tokens().ReplaceAllStringFunc(source, func(token string) string {
		switch quote := strings.IndexAny(token, `'"`); {
		case token[0] == '#':
		case quote >= 0:
			if prefix := strings.ToLower(token[:quote]); prefix == "f" || prefix == "rf" || prefix == "fr" {
				err = errors.New("f-strings are not supported; use str() and +")
			} else if prefix != "r" && strings.Contains(strings.ReplaceAll(token, `\\`, ""), `\N{`) {
				err = errors.New(`\N{…} is not supported; write the character itself`)
			}
		case '0' <= token[0] && token[0] <= '9':
			return strings.ReplaceAll(token, "_", "")
		case typeset[token] != "":
			return typeset[token]
		}
		return token
	}), err
}

func describe(err error) string {
	var syntax *py.Exception
	if errors.As(err, &syntax) {
		if args, ok := syntax.Args.(py.Tuple); ok && len(args) > 0 {
			return fmt.Sprintf("%v near line %v, column %v", args[0], syntax.Dict["lineno"], syntax.Dict["offset"])
		}
	}
	return "invalid syntax"
}
