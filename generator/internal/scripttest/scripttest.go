// Package scripttest runs txtar scripts that use the toolgen command as a user would.
package scripttest

import (
	"context"
	_ "embed" // for the replay package's source
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/toolgen-dev/toolgen/generator/cli"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// Main is the TestMain of a package that calls Run. It makes the test binary serve as toolgen too.
func Main(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"toolgen": func() {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
			code := cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
			stop()
			os.Exit(code)
		},
	})
}

//go:embed replay/replay.go
var replaySource []byte

// Run runs the scripts in a folder of the repository's testdata. With UPDATE=1 in
// the environment, it rewrites the files that a script compares with cmp.
//
// Each starts offline in the module example.com/app, which requires this checkout and
// holds the package replay, unless it brings its own go.mod. $TOOLGEN_ROOT is the checkout, and $TOOLGEN_BINARY the command.
func Run(t *testing.T, folder string) {
	if testing.Short() {
		t.Skip("scripts compile programs")
	}
	root := goOutput(t, "list", "-m", "-f", "{{.Dir}}")
	vars := []string{"TOOLGEN_ROOT=" + root, "GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false", "GORACE=atexit_sleep_ms=0"}
	toolgen, err := exec.LookPath("toolgen") // Main has put it there
	if err != nil {
		t.Fatal(err)
	}
	vars = append(vars, "TOOLGEN_BINARY="+toolgen)
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		vars = append(vars, name+"="+goOutput(t, "env", name))
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(root, "testdata", folder),
		UpdateScripts: os.Getenv("UPDATE") == "1",
		Cmds:          commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, vars...)
			return AddModule(env.WorkDir, root)
		},
	})
}

func goOutput(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatalf("go %s: %v", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out))
}

// AddModule makes dir the module example.com/app, which requires the checkout at root, unless it has a go.mod.
func AddModule(dir, root string) error {
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		return nil
	}
	core := strings.TrimSuffix(ir.RuntimePath, "/runtime")
	mod := fmt.Sprintf("module example.com/app\n\ngo 1.26.0\n\nrequire %s v0.1.0\n\nreplace %[1]s => %q\n", core, root)
	if err := os.MkdirAll(filepath.Join(dir, "replay"), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "replay", "replay.go"), replaySource, 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), []byte(mod), 0o666)
}
