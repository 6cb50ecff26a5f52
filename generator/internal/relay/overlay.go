package relay

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

//go:embed driver/attempts.go driver/driver.go driver/call.go driver/caller.go driver/message.go driver/pipe.go
var driverSource embed.FS

// The overlay's own packages lie inside the user's, from where even an internal one can be imported.
const (
	mainDir   = "toolgen_relay"
	driverDir = "toolgen_relay/driver"
)

const setupFile = `package %s

import toolgenDriver %q

func %s() {
	toolgenRelay := toolgenDriver.Connect()
%s	toolgenRelay.Serve()
}
`

const mainFile = `package main

import tools %q

func main() { tools.ToolgenMain() }
`

// An overlay holds the files that the go command sees in place of the disk's, by path. Nil hides one.
type overlay map[string][]byte

// compile builds the child in scratch, and returns its path.
func (b *Build) compile(ctx context.Context, cfg Config, setup, scratch string) (_ string, err error) {
	pkg, files := cfg.Package, overlay{}
	if !cfg.UpToDate {
		if files, err = regenerated(b.packages); err != nil {
			return "", err
		}
	}
	target, err := files.addProgram(pkg, setup)
	if err != nil {
		return "", err
	}
	index, origins, err := files.write(scratch)
	if err != nil {
		return "", err
	}
	program := filepath.Join(scratch, pkg.Name+".exe") // Windows needs the suffix, and no other system minds it
	env := []string{"GOTMPDIR=" + scratch}             // a build that is cancelled leaves its work behind
	if _, err = b.run(ctx, env, "build", "-overlay="+index, "-buildvcs=false", "-o", program, target); err != nil && ctx.Err() == nil {
		err = errors.New(withOrigins(err.Error(), scratch, origins))
	}
	return program, err
}

// withOrigins names the user's files in the compiler's errors, which have their stand-ins, at times by a relative path.
func withOrigins(text, scratch string, origins map[string]string) string {
	standIn := regexp.MustCompile(`\S*` + regexp.QuoteMeta(filepath.Base(scratch)) + `[/\\]([^:\n]+):`)
	return standIn.ReplaceAllStringFunc(text, func(path string) string {
		if origin := origins[standIn.FindStringSubmatch(path)[1]]; origin != "" {
			return origin + ":"
		}
		return path
	})
}

// regenerated returns an overlay in which the packages' output is up to date.
func regenerated(packages []*ir.Package) (overlay, error) {
	out, err := project.Emit(packages)
	if err != nil {
		return nil, err
	}
	o := overlay{}
	for _, path := range out.Orphans {
		o[path] = nil
	}
	for _, file := range out.Files {
		o[file.Path] = file.Content
	}
	return o, nil
}

// addProgram adds the driver and a main that sets it up, and returns the directory to build.
func (o overlay) addProgram(pkg *ir.Package, setup string) (string, error) {
	names, _ := fs.Glob(driverSource, "driver/*") // the pattern is sound
	for _, name := range names {
		o[filepath.Join(pkg.Dir, driverDir, path.Base(name))], _ = driverSource.ReadFile(name)
	}
	addSetup := func(function string) {
		o[filepath.Join(pkg.Dir, "toolgen_relay.go")] = fmt.Appendf(nil, setupFile, pkg.Name, path.Join(pkg.Path, driverDir), function, setup)
	}
	if pkg.Name == "main" {
		addSetup("main")
		return pkg.Dir, o.hideMain(pkg.Dir)
	}
	addSetup("ToolgenMain")
	o[filepath.Join(pkg.Dir, mainDir, "main.go")] = fmt.Appendf(nil, mainFile, pkg.Path)
	return filepath.Join(pkg.Dir, mainDir), nil
}

// hideMain renames the user's main to _, which keeps its imports in use and every position as it was.
func (o overlay) hideMain(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if _, replaced := o[name]; replaced || !strings.HasSuffix(name, ".go") {
			continue
		}
		source, _ := os.ReadFile(name) // the go command reports a file that it needs and cannot read
		if at := offsetOfMain(source); at >= 0 {
			copy(source[at:], "_   ")
			o[name] = source
		}
	}
	return nil
}

func offsetOfMain(source []byte) int {
	file, _ := parser.ParseFile(token.NewFileSet(), "", string(source), parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == "main" {
			return int(fn.Name.Pos() - file.FileStart)
		}
	}
	return -1
}

// write stores the files in scratch, and returns the path of their index, and the path that each of their names stands for.
func (o overlay) write(scratch string) (string, map[string]string, error) {
	replace, origins := map[string]string{}, map[string]string{}
	for name, content := range o {
		replace[name] = ""
		if content == nil {
			continue
		}
		replace[name] = filepath.Join(scratch, strconv.Itoa(len(replace))+"_"+filepath.Base(name))
		origins[filepath.Base(replace[name])] = name
		if err := os.WriteFile(replace[name], content, 0o600); err != nil {
			return "", nil, err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", nil, err
	}
	name := filepath.Join(scratch, "overlay.json")
	return name, origins, os.WriteFile(name, index, 0o600)
}
