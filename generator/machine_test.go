//go:build integration && unix

package generator_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A machine is a new user's. Its git configuration and module cache are its own, so the made-up release goes nowhere else.
type machine struct {
	t    *testing.T
	home string
	env  []string
}

// newMaintainer returns a machine that shares the real module cache, so it must download no release.
func newMaintainer(t *testing.T) *machine {
	m := &machine{t: t, home: t.TempDir()}
	m.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") || strings.HasPrefix(entry, "MAKE")
	})
	m.env = append(m.env, "GIT_CONFIG_GLOBAL="+filepath.Join(m.home, "gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file")
	m.write(filepath.Join(m.home, "gitconfig"), []byte("[user]\nname = test\nemail = test@example.com\n"), 0o666)
	return m
}

func newMachine(t *testing.T) *machine {
	m := newMaintainer(t)
	setting := func(name string) string { return strings.TrimSpace(m.run(".", "go", "env", name)) }
	// The real module cache is read as a proxy. What it holds was verified when it was downloaded.
	proxies := "file://" + filepath.Join(setting("GOMODCACHE"), "cache", "download") + "," + strings.TrimSuffix(setting("GOPROXY"), ",direct")
	m.env = append(m.env,
		"GOPROXY="+proxies, "GOSUMDB=off", "GOWORK=off",
		"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0", // as for an archive, so that the two share the build cache
		"GOMODCACHE="+filepath.Join(m.home, "modules"), "GOBIN="+filepath.Join(m.home, "bin"),
	)
	return m
}

func (m *machine) fetchFrom(repository string) {
	m.env = append(m.env, "GOPRIVATE="+module)
	m.run(m.home, "git", "config", "--global", "url."+repository+".insteadOf", "https://"+module)
}

// release tags each module in a snapshot, without the checks of make release, and returns the repository.
func (m *machine) release() string {
	dir := m.snapshot()
	for _, tag := range tags(m.t) {
		m.run(dir, "git", "tag", tag)
	}
	return dir
}

// comingVersion is the version at which the modules require each other.
func comingVersion(t *testing.T) string {
	for _, r := range extModules(t)["runtime/ext"].Require {
		if r.Mod.Path == module {
			return r.Mod.Version
		}
	}
	t.Fatal("runtime/ext does not require the core")
	return ""
}

// tags returns those of the coming release, in order.
func tags(t *testing.T) []string {
	version := comingVersion(t)
	all := []string{version}
	for dir := range extModules(t) {
		all = append(all, dir+"/"+version)
	}
	slices.Sort(all)
	return all
}

// snapshot commits this checkout's files, as they are now, in a new repository.
func (m *machine) snapshot() string {
	dir := filepath.Join(m.home, "release")
	files := m.run("..", "git", "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(files, "\x00"), "\x00") {
		info, err := os.Stat(filepath.Join("..", name))
		if os.IsNotExist(err) {
			continue // deleted, and not yet committed
		}
		data, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			m.t.Fatal(err)
		}
		m.write(filepath.Join(dir, name), data, info.Mode())
	}
	m.run(dir, "git", "init", "--quiet", "--initial-branch=main")
	m.commit(dir)
	return dir
}

func (m *machine) commit(dir string) {
	m.run(dir, "git", "add", "--all")
	m.run(dir, "git", "commit", "--quiet", "--allow-empty", "--message", "Change")
}

// newApp starts a module whose program calls its one tool.
func (m *machine) newApp(toolgen string) string {
	dir := filepath.Join(m.home, "app")
	m.write(filepath.Join(dir, "main.go"), []byte("package main\n\n//go:generate "+toolgen+`

import (
	"context"
	"fmt"
	"log"
)

// Add adds two numbers.
//
//toolgen:tool
func Add(a, b int) int { return a + b }

func main() {
	result, err := Tools()[0].Invoke(context.Background(), []byte("{\"a\": 2, \"b\": 3}"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
}
`), 0o666)
	m.run(dir, "go", "mod", "init", "example.com/app")
	return dir
}

// importAll makes the program import these of toolgen's packages, besides what its tool needs.
func (m *machine) importAll(app string, dirs ...string) {
	source := "package main\n"
	for _, dir := range dirs {
		source += "import _ \"" + module + "/" + dir + "\"\n"
	}
	m.write(filepath.Join(app, "imports.go"), []byte(source), 0o666)
}

// expectLight checks that no heavy module is in the program's graph, and that it links only toolgen and the named libraries.
func (m *machine) expectLight(app string, libraries ...string) {
	m.t.Helper()
	modules := strings.Fields(m.run(app, "go", "list", "-m", "-f", "{{.Path}}", "all"))
	if !slices.Contains(modules, module) {
		m.t.Errorf("the module graph lacks toolgen: %v", modules)
	}
	for _, name := range modules {
		if heavyModule.MatchString(name) && name != namedOnly {
			m.t.Errorf("toolgen brings %s into its users' module graph", name)
		}
	}
	m.t.Logf("the graph has %d modules", len(modules))
	allowed := append(libraries, "example.com/app", module)
	for _, linked := range strings.Fields(m.run(app, "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".")) {
		if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(linked, prefix) }) {
			m.t.Errorf("the program links %s", linked)
		}
	}
}

func (m *machine) write(name string, data []byte, mode os.FileMode) {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(name, data, mode); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) run(dir, name string, args ...string) string {
	m.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(m.t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, m.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func (m *machine) expect(want, dir, name string, args ...string) {
	m.t.Helper()
	if got := m.run(dir, name, args...); got != want {
		m.t.Errorf("%s %v printed %q, want %q", name, args, got, want)
	}
}
