//go:build integration

package browser

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

var programs string // the folder of the built commands

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "toolgen-browser-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs)
	os.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}

var buildToolgen = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-C", "../..", "-o", programs, "./cmd/toolgen").CombinedOutput()
})

// A project is a user's module, which requires this checkout.
type project struct {
	t   testing.TB
	dir string
}

func newProject(t testing.TB) project {
	t.Helper()
	if out, err := buildToolgen(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := filepath.Abs("../..")
	check(t, err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	check(t, err)
	core, err := os.ReadFile(filepath.Join(root, "go.mod"))
	check(t, err)
	p := project{t, filepath.Join(t.TempDir(), "shop")}
	const module = "github.com/toolgen-dev/toolgen"
	p.save("go.sum", string(sums))
	p.save("go.mod", strings.Replace(string(core), module, "example.com/shop", 1)+fmt.Sprintf("require %s v0.1.0\nreplace %[1]s => %q\n", module, root))
	return p
}

func (p project) save(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	check(p.t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(p.t, os.WriteFile(path, []byte(content), 0o666))
}

func (p project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	check(p.t, err)
	return string(content)
}

func (p project) edit(name, old, replacement string) {
	p.t.Helper()
	content := p.read(name)
	if !strings.Contains(content, old) {
		p.t.Fatalf("%s lacks %q", name, old)
	}
	p.save(name, strings.Replace(content, old, replacement, 1))
}

func (p project) run(words ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), words[0], words[1:]...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", words, err, out)
	}
	return string(out)
}

// dev starts a program's command dev, and returns its URL. An interrupt must end it well, at the test's end if not before.
func (p project) dev(program string, flags ...string) (url string, stop func()) {
	p.t.Helper()
	var log bytes.Buffer
	cmd := exec.Command(program, append([]string{"dev", "--no-open"}, flags...)...)
	cmd.Dir, cmd.Stderr = p.dir, &log
	out, err := cmd.StdoutPipe()
	check(p.t, err)
	check(p.t, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		if err := cmd.Wait(); err != nil || p.t.Failed() {
			p.t.Errorf("%s dev ended with %v, and printed:\n%s", program, err, &log)
		}
	})
	p.t.Cleanup(stop)
	url, err = bufio.NewReader(out).ReadString('\n')
	check(p.t, err)
	return strings.TrimSpace(url), stop
}

// openShop serves the package in testdata.
func openShop(t testing.TB) (project, *page) {
	t.Helper()
	shop := newProject(t)
	check(t, os.CopyFS(shop.dir, os.DirFS("testdata/shop")))
	url, _ := shop.dev("toolgen")
	return shop, open(t, url)
}

// try opens a tool's form.
func (p *page) try(tool string) {
	p.t.Helper()
	p.click("Try")
	p.until(`document.querySelector("#try")?.checkVisibility()`)
	p.click(tool)
	p.until(named("#try h2", tool))
}
