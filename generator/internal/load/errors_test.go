package load_test

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
)

func TestTypeErrorsStayWithTheirDeclarations(t *testing.T) {
	t.Parallel()
	r := loadArchive(t, `
-- a.go --
package m

import (
	"time"

	"example.com/absent/v2"
	"example.com/m/broken"
	"example.com/m/cycle"
)

//line elsewhere.y:100
//toolgen:type
type In struct {
	Good    int
	Typo    time.Tyme
	Absent  absent.T
	Unknown Nothing
	Broken  broken.T
	Cycle   cycle.T
	Alias   Alias
	Unit    Unit
}

type Alias = Middle
type Middle Nowhere
type Unit string

const A, B = Unit(nope), Unit("b")
const D Unit = bad
const bad = worse

//toolgen:tool
func Fine(in In) { undefined() }

//toolgen:tool
func Twice() {}

//toolgen:tool
func Twice() {}
-- cgo.go --
package m

import "C"

//toolgen:tool
func Native(n C.int) {}
-- dot.go --
package m

import . "example.com/dotted"

//toolgen:tool
func Dotted(t Thing) {}
-- renamed.go --
package m

import "example.com/odd-name"

//toolgen:tool
func Guessed(t unguessable.T) {}
-- broken/a.go --
package broken

type T struct{ A int, B int }
-- cycle/a.go --
package cycle

import "example.com/m"

type T struct{ Back m.Unit }
`)
	b := r.build()
	for path, want := range map[string][]string{
		"Fine":          nil,
		"In.Good":       nil,
		"In.Typo":       {"a.go:15:15: undefined: time.Tyme"},
		"In.Absent":     {`a.go:16:10: cannot import "example.com/absent/v2": no required module provides package example.com/absent/v2; to add it: go get example.com/absent/v2`},
		"In.Unknown":    {"a.go:17:10: undefined: Nothing"},
		"In.Broken":     {`a.go:18:10: cannot import "example.com/m/broken": broken/a.go:3:21: expected ';', found ','`},
		"In.Cycle.Back": {`cycle/a.go:5:21: cannot import "example.com/m": import cycle`},
		"Alias":         {"a.go:25:13: undefined: Nowhere"},
		"A":             {"a.go:28:19: undefined: nope"},
		"D":             {"a.go:30:13: undefined: worse"},
		"Twice":         {"a.go:39:6: Twice redeclared in this block"},
		"Native":        {"cgo.go:6:15: a name from C cannot be part of a tool; use a Go type"},
		"Guessed":       {`renamed.go:6:16: cannot import "example.com/odd-name": no required module provides package example.com/odd-name; to add it: go get example.com/odd-name`},
		"Dotted":        {`dot.go:6:15: cannot import "example.com/dotted": no required module provides package example.com/dotted; to add it: go get example.com/dotted`},
	} {
		t.Run(path, func(t *testing.T) { equal(t, want, r.format(b.Errors(find(b, path)))) })
	}
	decls := b.Files[0].Syntax.Decls
	equal(t, true, b.Object(decls[len(decls)-1].(*ast.FuncDecl).Name) == find(b, "Twice"))
	equal(t, 4, len(b.Errors(find(b, "In"))))
	equal(t, []string{"A=unknown", `B="b"`, "D=unknown"}, constants(b, "Unit"))
}

func TestRuntimeNeedNotBeRequiredYet(t *testing.T) {
	t.Parallel()
	r := loadArchive(t, `
-- a.go --
package m

import "github.com/toolgen-dev/toolgen/runtime"

//toolgen:tool
func F(ctx *runtime.Context) {}

//toolgen:tool
func G(other runtime.Other) {}
`)
	b := r.build()
	equal(t, "github.com/toolgen-dev/toolgen/runtime.Context", named(find(b, "F.ctx")).String())
	equal(t, nil, b.Errors(find(b, "F")))
	wantSuffix(t, r.format(b.Errors(find(b, "G"))), "go get github.com/toolgen-dev/toolgen/runtime")
}

func wantSuffix(t *testing.T, messages []string, suffix string) {
	t.Helper()
	if len(messages) != 1 || !strings.HasSuffix(messages[0], suffix) {
		t.Errorf("got %q, want one message that ends in %q", messages, suffix)
	}
}

func TestDiagnostics(t *testing.T) {
	t.Parallel()
	r, err := try(t, load.Config{Patterns: []string{"./..."}, Dir: write(t, `
-- a/a.go --
package a

//toolgen:tool
func F() {}
-- a/b_windows.go --
package a

//line grammar.y:40
var x = )
-- a/c.go --
-- a/d.go --
//go:build linux &&

package a
-- b/a.go --
package b
-- b/b.go --
package old

//toolgen:tool
func F() {}
-- c/a_linux.go --
//go:build windows

package c

//toolgen:tool
func F() {}
`)})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{
		"a/b_windows.go:4:9: expected operand, found ')'",
		"a/c.go:1:1: expected 'package', found 'EOF'",
		"a/d.go:1:1: invalid //go:build line: unexpected end of expression",
		"b/b.go:1:9: this file has toolgen directives but is in package old, while its directory holds package b; change the package clause or move the file",
		`c/a_linux.go:5:1: this file is never compiled: no platform that Go supports satisfies "windows && linux"; change its name or its //go:build line`,
	}, r.diags)
	equal(t, nil, r.pkgs[0].Builds)
}

// Not parallel, as it changes the version for the whole process.
func TestOlderBinaryRecommendsGoTool(t *testing.T) {
	load.PretendBuiltWith(t, "go1.21.4 X:loopvar")
	r, err := try(t, load.Config{Patterns: []string{"./..."}, Dir: write(t, `
-- a/a.go --
package a

//toolgen:tool
func F(x futuretype) {}
-- b/a.go --
package b

enum Future {}
`)})
	if err != nil {
		t.Fatal(err)
	}
	const advice = "run it as `go tool toolgen`, which builds it with your Go)"
	wantSuffix(t, r.diags, advice)
	wantSuffix(t, r.format(r.build().Errors(find(r.build(), "F"))), advice)
}

func TestPatternsThatMatchNothing(t *testing.T) {
	t.Parallel()
	dir := write(t, `
-- a/a.go --
package a
-- docs/README --
-- nested/go.mod --
module example.com/nested
-- nested/a.go --
package nested
`)
	for patterns, want := range map[string]string{
		".":                  "no Go files",
		"./absent":           "directory not found",
		"./a ./docs/...":     "./docs/... matches no packages",
		"example.com/m/x...": "example.com/m/x... matches no packages",
		"example.com/other":  "no required module provides",
		"./nested":           "does not contain package",
		"a/a.go":             "name a directory",
		"./a log":            "log names the standard library",
		"database/...":       "database/... names the standard library",
		"cmd/...":            "cmd/... names the standard library",
	} {
		_, err := try(t, load.Config{Dir: dir, Patterns: strings.Fields(patterns)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", patterns, err, want)
		}
	}
}

func TestGoCommandFails(t *testing.T) {
	t.Parallel()
	_, err := try(t, load.Config{Dir: write(t, "-- go.mod --\nmodul m\n-- a.go --\npackage m\n")})
	if err == nil || !strings.Contains(err.Error(), "unknown directive: modul") {
		t.Errorf("got %v, want the go command's complaint", err)
	}
}

func TestCancelled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	fset := token.NewFileSet()
	_, err := load.Packages(ctx, load.Config{Dir: write(t, "-- a.go --\npackage m\n"), Env: offline}, fset, diag.NewList(fset))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}
