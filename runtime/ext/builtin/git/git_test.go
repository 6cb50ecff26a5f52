package git_test

import (
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/git"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func open(t *testing.T, dir string) *runtime.Tool {
	t.Helper()
	repo, err := git.New(git.Config{Path: dir})
	if err != nil {
		t.Fatal(err)
	}
	return repo.GitTool()
}

func wantErrors(t *testing.T, dir string, cases map[string]string) {
	t.Helper()
	for args, want := range cases {
		if err := tooltest.Fail(t, runtime.Failed, open(t, dir), args); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, want %q in it", args, err, want)
		}
	}
}

func TestRefusedWithoutRunningGit(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	wantErrors(t, t.TempDir(), map[string]string{
		`{"action":"diff","ref":"--output=f"}`:  "not a ref",
		`{"action":"show","ref":":/text"}`:      "not a ref",
		`{"action":"log","ref":"a\n--all"}`:     "not a ref",
		`{"action":"diff","ref":"HEAD:../f"}`:   "only show",
		`{"action":"branch","ref":"new"}`:       "takes no ref",
		`{"action":"ls_files","path":"../etc"}`: "outside the root",
		`{"action":"status"}`:                   "not installed",
	})
}
