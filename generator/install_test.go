//go:build integration && unix

package generator_test

import (
	"path/filepath"
	"testing"
)

// These tests follow the ways of installing in docs/reference/generating.md, and the upgrade in docs/changelog.md.

func TestIntegrationInstallFromGit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.fetchFrom(m.release())
	version := comingVersion(t)
	command := module + "/cmd/toolgen@" + version

	app := m.newApp("go tool toolgen")
	m.run(app, "go", "get", "-tool", command)
	m.run(app, "go", "generate", "./...")
	m.expect("5\n", app, "go", "run", ".")
	m.run(app, "go", "mod", "tidy")
	m.expect("toolgen version "+version+"\n", app, "go", "tool", "toolgen", "--version")
	m.expectLight(app)

	m.run(m.home, "go", "install", command)
	installed := filepath.Join(m.home, "bin", "toolgen")
	m.expect("toolgen version "+version+"\n", m.home, installed, "--version")
	m.run(app, installed, "check", "./...")

	// Once vendored, the module needs neither the clone nor the module cache.
	m.run(app, "go", "mod", "vendor")
	m.run(app, "rm", "-r", "tools_gen.go", filepath.Join(m.home, "release"), filepath.Join(m.home, "modules"))
	m.env = append(m.env, "GOPROXY=off")
	m.run(app, "go", "generate", "./...")
	m.expect("5\n", app, "go", "run", ".")
}

func TestIntegrationUseAClone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	clone, app := m.snapshot(), m.newApp("go tool toolgen")
	m.importAll(app, "runtime/ext/oteltool")
	m.run(clone, "make", "use", "IN=../app")
	m.run(app, "go", "mod", "tidy")
	m.run(app, "go", "generate", "./...")
	m.expect("5\n", app, "go", "run", ".")
	m.expect("../release/runtime/ext\n", app, "go", "list", "-m", "-f", "{{.Replace.Path}}", module+"/runtime/ext")
	m.expectLight(app, "go.opentelemetry.io/", "github.com/go-logr/", "github.com/cespare/xxhash")
}

// In the first release these packages were all in the module runtime/ext.
var movedPackages = []string{
	"runtime/ext/anthropictool", "runtime/ext/builtin", "runtime/ext/flow", "runtime/ext/flow/temporal", "runtime/ext/geminitool", "runtime/ext/host",
	"runtime/ext/openaitool", "runtime/ext/openapitool", "runtime/ext/oteltool", "runtime/ext/registry/remote", "runtime/ext/sqlitememory",
}

func TestIntegrationUpgradeFromOneModule(t *testing.T) {
	t.Parallel()
	const firstCommit, firstVersion = "27e88c7", "v0.1.0"
	m := newMachine(t)
	repository, version := m.release(), comingVersion(t)
	m.run("..", "git", "-c", "safe.directory=*", "push", "--quiet", repository, firstCommit+":refs/tags/"+firstVersion, firstCommit+":refs/tags/runtime/ext/"+firstVersion)
	m.fetchFrom(repository)

	app := m.newApp("go tool toolgen")
	m.importAll(app, movedPackages...)
	m.run(app, "go", "mod", "edit", "-require="+module+"/runtime/ext@"+firstVersion, "-tool="+module+"/cmd/toolgen")
	m.run(app, "go", "mod", "tidy")
	expectModule := func(dir, from, version string) {
		m.expect(module+"/"+from+" "+version+"\n", app, "go", "list", "-f", "{{.Module}}", module+"/"+dir)
	}
	expectModule("runtime/ext/flow", "runtime/ext", firstVersion)
	before := []byte(m.run(app, "go", "mod", "edit", "-print"))
	upgrade := func(target string) {
		m.write(filepath.Join(app, "go.mod"), before, 0o666)
		m.run(app, "go", "get", module+"/"+target+"@"+version)
		m.run(app, "go", "mod", "tidy")
	}

	upgrade("runtime/ext")
	for _, dir := range movedPackages {
		expectModule(dir, dir, version)
	}
	// A user may as well ask for the one package that they import.
	for _, dir := range movedPackages {
		m.importAll(app, dir)
		upgrade(dir)
		expectModule(dir, dir, version)
	}
	m.importAll(app, "runtime/ext/oteltool")
	upgrade("runtime/ext/oteltool")
	m.run(app, "go", "generate", "./...")
	m.expect("5\n", app, "go", "run", ".")
}
