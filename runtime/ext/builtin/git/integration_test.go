//go:build integration && unix

package git_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func run(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Tester", "-c", "user.email=tester@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_AUTHOR_DATE=2024-01-02T03:04:05+01:00"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v: %s", args, err, out)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}

// repository has two commits, a second branch, and a change of each kind.
func repository(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("install git")
	}
	t.Setenv("HOME", t.TempDir())
	dir := t.TempDir()
	run(t, dir, "init", "-b", "main")
	write(t, dir+"/top", "one\n")
	write(t, dir+"/sub/é f", "inner\n")
	run(t, dir, "add", ".")
	run(t, dir, "commit", "-m", "First")
	run(t, dir, "branch", "old")
	write(t, dir+"/top", "two\n")
	run(t, dir, "commit", "-am", "Second")
	write(t, dir+"/top", "three\n")
	write(t, dir+"/sub/new", "staged\n")
	run(t, dir, "add", "sub/new")
	write(t, dir+"/--output=f", "")
	return dir
}

var hash = regexp.MustCompile(`[0-9a-f]{40}`)

func call(t *testing.T, dir, args string) string {
	t.Helper()
	return hash.ReplaceAllString(tooltest.Call[runtime.Result](t, open(t, dir), args).Text(), "H")
}

func wantResults(t *testing.T, dir string, cases map[string]string) {
	t.Helper()
	for args, want := range cases {
		if got := call(t, dir, args); !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestIntegrationActions(t *testing.T) {
	const second = `{"commits":[{"hash":"H","author":"Tester","date":"2024-01-02T03:04:05+01:00","subject":"Second"}]`
	dir := repository(t)
	wantResults(t, dir, map[string]string{
		`{"action":"status"}`: `{"branch":"main","changes":[{"path":"sub/new","staged":"added"},{"path":"top","unstaged":"modified"},` +
			`{"path":"--output=f","unstaged":"untracked"}]}`,
		`{"action":"log","limit":1}`:                     second + `,"truncated":true,"notes":["Cut after 1`,
		`{"action":"log","ref":"old..main"}`:             second + `}`,
		`{"action":"log","path":"--output=f"}`:           `{"commits":[]}`,
		`{"action":"diff"}`:                              `-two\n+three\n`,
		`{"action":"diff","ref":"old..main"}`:            `-one\n+two\n`,
		`{"action":"diff","ref":"HEAD","path":"sub"}`:    `+staged\n"}`,
		`{"action":"diff","path":"sub"}`:                 `No differences`,
		`{"action":"show"}`:                              `-one\n+two\n`,
		`{"action":"show","path":"sub"}`:                 `does not change this path`,
		`{"action":"show","ref":"old:top"}`:              `{"text":"one\n"}`,
		`{"action":"branch"}`:                            `[{"name":"main","hash":"H","current":true},{"name":"old","hash":"H"}]`,
		`{"action":"ls_files"}`:                          `["sub/new","sub/é f","top"]`,
		`{"action":"ls_files","ref":"old","path":"sub"}`: `["sub/é f"]`,
	})
	wantErrors(t, dir, map[string]string{
		`{"action":"log","ref":"none"}`:       "show what exists",
		`{"action":"diff","ref":"none"}`:      "show what exists",
		`{"action":"show","ref":"none"}`:      "show what exists",
		`{"action":"show","ref":"HEAD:none"}`: "show what exists",
		`{"action":"ls_files","ref":"none"}`:  "show what exists",
	})
	write(t, dir+"/top", strings.Repeat("a long change\n", 10_000))
	wantResults(t, dir, map[string]string{`{"action":"diff"}`: `"truncated":true,"notes":["Cut: `})
}

func TestIntegrationSubfolderHidesTheRest(t *testing.T) {
	dir := repository(t) + "/sub"
	for _, args := range []string{
		`"status"`, `"diff","ref":"old"`, `"show"`, `"show","ref":"old"`, `"log"`, `"ls_files"`, `"ls_files","ref":"old"`, `"ls_files","path":":/"`,
	} {
		if got := call(t, dir, `{"action":`+args+`}`); strings.Contains(got, "top") || strings.Contains(got, "Second") {
			t.Errorf("%s: %s", args, got)
		}
	}
	wantResults(t, dir, map[string]string{`{"action":"status"}`: `"path":"new"`, `{"action":"show","ref":"HEAD:é f"}`: "inner"})
	wantErrors(t, dir, map[string]string{
		`{"action":"show","ref":"HEAD:../top"}`: "outside the root",
		`{"action":"show","ref":"HEAD:top"}`:    "show what exists",
		`{"action":"show","ref":"HEAD^{tree}"}`: "show what exists",
	})
}

func TestIntegrationRunsAndWritesNothing(t *testing.T) {
	dir := repository(t)
	hook := dir + "/.git/hooks/post-index-change"
	write(t, hook, "#!/bin/sh\n: > '"+dir+"/ran'\n")
	write(t, dir+"/.gitattributes", "* diff=x\n")
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.x.textconv", "core.pager"} {
		run(t, dir, "config", key, hook)
	}
	// A file that is touched but unchanged makes git want to refresh the index.
	if err := os.Chtimes(dir+"/sub/é f", time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(dir + "/.git/index")
	for _, args := range []string{`"status"`, `"diff"`, `"show"`, `"show","ref":"HEAD:top"`, `"log"`, `"ls_files"`} {
		call(t, dir, `{"action":`+args+`}`)
	}
	if _, err := os.Stat(dir + "/ran"); err == nil {
		t.Error("a configured program ran")
	}
	if after, _ := os.ReadFile(dir + "/.git/index"); len(after) == 0 || !bytes.Equal(before, after) {
		t.Error("the index was written")
	}
}

func TestIntegrationNoWorkTree(t *testing.T) {
	dir := repository(t)
	wantErrors(t, t.TempDir(), map[string]string{`{"action":"diff","ref":"a","path":"b"}`: "not a git repository"})
	wantErrors(t, dir+"/gone", map[string]string{`{"action":"status"}`: "cannot be opened"})
}

func TestIntegrationStatusNamesTheBranchAlone(t *testing.T) {
	dir := repository(t)
	run(t, dir, "branch", "--set-upstream-to=old")
	wantResults(t, dir, map[string]string{`{"action":"status"}`: `{"branch":"main","upstream":"old [ahead 1]",`})
	run(t, dir, "checkout", "--orphan", "fresh")
	wantResults(t, dir, map[string]string{`{"action":"status"}`: `{"branch":"fresh","changes"`})
}

func TestIntegrationPrivateFilesAreLeftOut(t *testing.T) {
	dir := repository(t)
	for _, name := range []string{".env", "sub/tools.yaml", "sub/.ssh/work"} {
		write(t, filepath.Join(dir, name), "swordfish\n")
	}
	run(t, dir, "add", ".")
	run(t, dir, "commit", "-m", "Third")
	run(t, dir, "tag", "keys", "HEAD:sub/.ssh")
	run(t, dir, "tag", "blob", "HEAD:.env")
	write(t, dir+"/.env", "swordfish again\n")
	for _, args := range []string{
		`{"action":"status"}`, `{"action":"diff"}`, `{"action":"diff","ref":"old..main"}`, `{"action":"diff","ref":"old","path":".env"}`,
		`{"action":"diff","ref":"HEAD^!"}`, `{"action":"show"}`, `{"action":"show","path":"sub"}`, `{"action":"show","ref":"HEAD:sub"}`,
		`{"action":"ls_files"}`, `{"action":"ls_files","ref":"HEAD"}`,
	} {
		if got := call(t, dir, args); regexp.MustCompile(`swordfish|\.env|tools\.yaml|\.ssh`).MatchString(got) || !strings.Contains(got, "Private paths") {
			t.Errorf("%s: %s", args, got)
		}
	}
	if got := call(t, dir+"/sub", `{"action":"show"}`); strings.Contains(got, "swordfish") || !strings.Contains(got, "+staged") {
		t.Errorf("below the top: %s", got)
	}
	wantResults(t, dir, map[string]string{`{"action":"show"}`: "+three", `{"action":"diff","ref":"old..main"}`: "+three"})
	wantErrors(t, dir, map[string]string{
		`{"action":"show","ref":"HEAD:.env"}`:          "is private",
		`{"action":"show","ref":"HEAD:sub/.ssh/work"}`: "is private",
		`{"action":"show","ref":"keys:work"}`:          "commit",
		`{"action":"diff","ref":"old..keys"}`:          "not a commit",
		`{"action":"diff","ref":"blob","path":"top"}`:  "not a commit",
	})
}

func TestIntegrationAFlowGetsAllOrFails(t *testing.T) {
	dir := repository(t)
	for i := range 250 {
		write(t, fmt.Sprint(dir, "/many/", i), strings.Repeat("x", 1000))
	}
	write(t, dir+"/binary", "\x00")
	run(t, dir, "add", "many", "binary")
	run(t, dir, "commit", "-m", "Third")
	tool := open(t, dir)
	tool.Config.WholeResult = true
	for args, want := range map[string]int{
		`{"action":"ls_files"}`: 250, `{"action":"ls_files","path":"many","limit":5}`: 5, `{"action":"show"}`: 250,
	} {
		got := tooltest.Call[runtime.Result](t, tool, args).Text()
		if n := strings.Count(got, `"many/`) + strings.Count(got, "+++ b/many/"); n != want {
			t.Errorf("%s: got %d files", args, n)
		}
	}
	if err := tooltest.Fail(t, runtime.Failed, tool, `{"action":"show","ref":"HEAD:binary"}`); !strings.Contains(err.Error(), "binary") {
		t.Error(err)
	}
}
