//go:build integration && rehearsal && unix

package generator_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestRehearsalOfARelease(t *testing.T) {
	t.Parallel()
	r := newRehearsal(t)
	r.checkRefusals()
	r.checkTagging()
	r.checkInstalling()
	r.checkArchives()
	r.checkRefusalsOfNextRelease()
}

const toolrunDir = "runtime/ext/cmd/toolrun"

// A rehearsal is a release of a snapshot, as the version that runtime/ext requires.
type rehearsal struct {
	*machine
	dir, version string
}

func newRehearsal(t *testing.T) rehearsal {
	r := rehearsal{machine: newMaintainer(t)}
	r.dir = r.snapshot()
	r.version = comingVersion(t)
	// CI runs the real tests anyway. Here a file says whether they pass.
	r.sh(`printf 'test:\n\t! ls failing\n' >>Makefile`)
	r.commit(r.dir)
	return r
}

func (r rehearsal) sh(script string) string {
	r.t.Helper()
	return strings.TrimSpace(r.run(r.dir, "sh", "-ec", script))
}

// refuses runs a script, commits its changes, and expects the release to fail and to leave no trace. Then it undoes the script.
func (r rehearsal) refuses(version, script, complaint string) {
	r.t.Helper()
	start := r.sh("git rev-parse HEAD")
	r.sh(script)
	r.commit(r.dir)
	r.expectRefusal(version, complaint)
	r.sh("git checkout --quiet -B main " + start)
}

func (r rehearsal) expectRefusal(version, complaint string) {
	r.t.Helper()
	const state = "git show-ref; git status --porcelain"
	before := r.sh(state)
	cmd := exec.CommandContext(r.t.Context(), "make", "release", "VERSION="+version)
	cmd.Dir, cmd.Env = r.dir, r.env
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), complaint) {
		r.t.Fatalf("release %s: got %v, want a refusal with %q:\n%s", version, err, complaint, out)
	}
	if after := r.sh(state); after != before {
		r.t.Fatalf("a refused release changed the repository from\n%s\nto\n%s", before, after)
	}
}

func (r rehearsal) checkRefusals() {
	for _, version := range []string{"", "0.1.0", "v0.1", "v0.01.0", "v0.1.0+build", "v0.1.0-rc.01"} {
		r.expectRefusal(version, "want a semantic version")
	}
	r.expectRefusal("v2.0.0", "needs module paths that end in /v2")
	r.expectRefusal("v1.99.0", "docs/examples requires "+module+"@"+r.version)

	r.sh("touch forgotten")
	r.expectRefusal(r.version, "uncommitted changes:\n?? forgotten")
	r.sh("rm forgotten")

	for _, test := range []struct{ script, complaint string }{
		{"git checkout --quiet -b other", "not on main"},
		{"go mod edit -require=" + module + "@v0.0.0 testdata/bench/go.mod", "testdata/bench requires"},
		{"go mod edit -exclude=example.com/old@v1.0.0 " + toolrunDir + "/go.mod", "go install would refuse"},
		{"echo '// stale' >>generator/internal/sample/tools_gen.go", "-// stale"},
		{"echo example.com/unused v1.0.0/go.mod h1:0= >>go.sum", "-example.com/unused"},
		{"touch failing", "test] Error"},
	} {
		r.refuses(r.version, test.script, test.complaint)
	}

	// This tag stands where the others need a folder, so the core's must not be made either.
	r.sh("git tag runtime/ext")
	r.expectRefusal(r.version, "cannot lock ref")
	r.sh("git tag --delete runtime/ext")
}

func (r rehearsal) checkTagging() {
	start := r.sh("git rev-parse HEAD")
	out := r.sh("make release VERSION=" + r.version)
	all := strings.Join(tags(r.t), "\n") + "\n"
	r.expect(all, r.dir, "git", "tag", "--points-at", "main^")

	// The last line says how to publish.
	r.sh("git init --quiet --bare ../origin && git remote add origin ../origin && " + out[strings.LastIndex(out, "\n")+1:])
	r.expect(all, r.dir, "git", "-C", "../origin", "tag")

	r.expect(toolrunDir+"/go.mod\n"+toolrunDir+"/go.sum\n", r.dir, "git", "diff", "--name-only", start, r.version)
	r.expect("", r.dir, "git", "diff", start, "main")
	r.expect("", r.dir, "git", "status", "--porcelain")
	r.sh("git fsck --strict")
}

// checkInstalling follows "From a git URL" in docs/reference/generating.md.
func (r rehearsal) checkInstalling() {
	user := newMachine(r.t)
	user.fetchFrom("file://" + r.dir)
	user.run(user.home, "go", "install", module+"/cmd/toolgen@"+r.version)
	user.run(user.home, "go", "install", module+"/"+toolrunDir+"@"+r.version)
	toolgen, toolrun := filepath.Join(user.home, "bin", "toolgen"), filepath.Join(user.home, "bin", "toolrun")

	app := user.newApp(toolgen)
	user.run(app, "go", "get", module+"@"+r.version)
	user.run(app, "go", "generate", "./...")
	user.expect("5\n", app, "go", "run", ".")

	user.expectToolrun(toolrun, r.version)

	// go install ignores go.sum, but a build inside the tagged module checks the other modules against it.
	user.run(user.home, "git", "clone", "--quiet", "--branch", r.version, r.dir, "tagged")
	user.run(filepath.Join(user.home, "tagged", toolrunDir), "go", "list", "-deps")

	user.expect("toolgen version "+r.version+"\n", app, toolgen, "--version")
}

func (m *machine) expectToolrun(toolrun, version string) {
	m.write(filepath.Join(m.home, "tools.yaml"), []byte("tools:\n  - type: calculator\n"), 0o666)
	m.expect("42\n", m.home, toolrun, "call", "calculator", "expression=6*7")
	m.expect("toolrun version "+version+"\n", m.home, toolrun, "--version")
}

func (r rehearsal) checkRefusalsOfNextRelease() {
	for _, version := range []string{r.version, "v0.0.9", "v0.1.0-rc.1"} {
		r.expectRefusal(version, "not later than the last release, "+r.version)
	}
	const next = "v1.99.0"
	r.sh("make require VERSION=" + next)
	r.commit(r.dir)
	r.refuses(next, "git rm -r --quiet runtime/ext/builtin/telegram && sed -i /telegram/d runtime/ext/builtin/builtin.go", "telegram: removed")
}

func (r rehearsal) checkArchives() {
	m, release := newMachine(r.t), r.dir
	m.env = append(m.env, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	m.run(release, "make", "dist", "VERSION="+r.version)
	m.run(filepath.Join(release, "dist"), "sha256sum", "--check", "SHA256SUMS")

	name := strings.Join([]string{"toolgen", r.version, runtime.GOOS, runtime.GOARCH}, "_")
	m.run(m.home, "tar", "-xzf", filepath.Join(release, "dist", name+".tar.gz"))
	binary := filepath.Join(m.home, name, "toolgen")
	m.expect("toolgen version "+r.version+"\n", m.home, binary, "--version")
	m.expectToolrun(filepath.Join(m.home, name, "toolrun"), r.version)

	// The archive is enough: no network, no git and an empty module cache.
	online := m.env
	m.env = slices.Concat(online, []string{"GOPROXY=off", "GOMODCACHE=" + filepath.Join(m.home, "empty")})
	app := m.newApp(binary)
	m.run(app, "mkdir", "-p", "third_party")
	m.run(app, "cp", "-R", filepath.Join(m.home, name, "src"), "third_party/toolgen")
	m.run(app, "go", "mod", "edit", "-require="+module+"@"+r.version, "-replace="+module+"=./third_party/toolgen")
	m.run(app, "go", "generate", "./...")
	m.expect("5\n", app, "go", "run", ".")

	// With a module proxy, the same source serves as a tool.
	m.env = online
	m.run(app, "make", "-C", "third_party/toolgen", "use", "IN=../..")
	m.run(app, "go", "mod", "tidy")
	m.run(app, "go", "tool", "toolgen", "check", "./...")
	m.expectLight(app)
}
