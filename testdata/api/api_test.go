package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"
)

// Two modules, of which the second mentions the first one's types.
const library = `
-- go.mod --
module example.com/lib

go 1.26.0
-- lib.go --
package lib

import (
	"io"
	"iter"

	"example.com/lib/internal/wire"
)

const (
	Limit = 10
	Half  = 0.5
	Comma = ','
)

type Config struct {
	Name string ` + "`json:\"name,omitempty\"`" + `
	Size int
	base
	count int
}

type base struct{ Depth int }

func (base) Level() int { return 0 }

type Store interface {
	io.Closer
	Get(key string) []byte
}

type Option interface{ apply(*secrets) }

type secrets struct{ Token string }

type Verbose bool

func (Verbose) apply(*secrets) {}

type Frame = wire.Frame

type List[T comparable] struct{ items []T }

func (l *List[T]) Add(T) {}

func Open(Config, ...Option) Store { return nil }
func Names() iter.Seq[string]      { return nil }
func First[S ~[]T, T any](s S) T   { return s[0] }
func Drain(io.Reader)              {}
-- internal/wire/wire.go --
package wire

type Frame struct{ Length int }

func Unused() {}
-- cmd/tool/main.go --
package main

func Exported() {}
func main()     {}
-- ext/go.mod --
module example.com/lib/ext

go 1.26.0

require example.com/lib v0.1.0

replace example.com/lib => ..
-- ext/ext.go --
package ext

import "example.com/lib"

func Wrap(lib.Verbose) lib.Store { return nil }
`

// A checkout is a copy of the library, with its records.
type checkout struct {
	t       *testing.T
	dir     string
	records []record
}

func newCheckout(t *testing.T) checkout {
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(library)))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	c := checkout{t, dir, []record{
		{filepath.Join(dir, "core.txt"), module{dir}},
		{filepath.Join(dir, "ext.txt"), module{filepath.Join(dir, "ext")}},
	}}
	c.expect("", "force")
	return c
}

// edit replaces each old text in a file with the one that follows it.
func (c checkout) edit(name string, oldnew ...string) {
	c.t.Helper()
	path := filepath.Join(c.dir, name)
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), oldnew[0]) {
		c.t.Fatalf("%s has no %q: %v", name, oldnew[0], err)
	}
	if err := os.WriteFile(path, []byte(strings.NewReplacer(oldnew...).Replace(string(text))), 0o666); err != nil {
		c.t.Fatal(err)
	}
}

// expect runs the command, which must succeed or, if there is a complaint, fail with it.
func (c checkout) expect(complaint string, args ...string) {
	c.t.Helper()
	if err := run(c.records, args); (err == nil) != (complaint == "") || !strings.Contains(fmt.Sprint(err), complaint) {
		c.t.Fatalf("%v: got %v, want %q", args, err, complaint)
	}
}

func TestBreaksAreRefused(t *testing.T) {
	for _, test := range []struct{ file, old, new, want string }{
		{"lib.go", "func Open(", "func open(", "Open: removed"},
		{"lib.go", "Size int", "Size int64", "Config.Size: changed from int to int64"},
		{"lib.go", "io.Closer\n", "io.Closer\nPut()\n", "Store.Put: added"},
		{"lib.go", "Limit = 10", "Limit = 11", "Limit: value changed"},
		{"lib.go", "count int", "count []int", "Config: old is comparable"},
		{"lib.go", "Level()", "level()", "Level, method set of *Config: removed"},
		{"lib.go", "(Verbose) apply", "(*Verbose) apply", "Verbose: no longer implements Option"},
		{"lib.go", "io.Reader", "io.ReadCloser", "Drain: changed"},
		{"lib.go", "Seq[string]", "Seq[int]", "Names, type arguments: changed"},
		{"lib.go", `"name,`, `"title,`, "Config.Name, tag: changed"},
		{"lib.go", "Add(T)", "Add(*T)", "Add: changed"},
		{"internal/wire/wire.go", "Length", "Len", "Frame.Length: removed"},
		{"ext/ext.go", "lib.Verbose", "lib.Config", "Wrap: changed"},
	} {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			c.edit(test.file, test.old, test.new)
			c.expect(test.want, "record")
		})
	}
}

func TestBreakFailsUntilItIsForced(t *testing.T) {
	t.Parallel()
	released, c := newCheckout(t), newCheckout(t)
	c.edit("lib.go", "Verbose", "Loud")
	c.edit("ext/ext.go", "Verbose", "Loud")
	c.expect("ext: undefined: lib.Verbose", "record")
	c.expect("incompatible changes:\n\texample.com/lib: Verbose: removed", "check")
	c.expect("", "force")
	c.expect("", "check")
	c.expect("Verbose: removed", "keeps", released.dir)
}

func TestRemovedPackageIsABreak(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.edit("cmd/tool/main.go", "package main", "package tool")
	c.expect("", "record")
	c.edit("cmd/tool/main.go", "package tool", "package main")
	c.expect("example.com/lib/cmd/tool: removed", "record")
}

func TestAdditionsAreCompatibleButMustBeRecorded(t *testing.T) {
	t.Parallel()
	released, c := newCheckout(t), newCheckout(t)
	c.edit("lib.go", "Size int", "Size, Width int", "func Open(", "func New() {}\nfunc Open(")
	c.expect("run \"make api\"\n\texample.com/lib: Config.Width: added\n\texample.com/lib: New: added", "check")
	c.expect("", "record")
	c.expect("", "check")
	c.expect("", "keeps", released.dir)
}

func TestWhatUsersCannotSeeIsNotRecorded(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.edit("lib.go", "count int", "total, spare uint", "Token", "Key")
	c.edit("internal/wire/wire.go", "Unused", "Gone")
	c.edit("cmd/tool/main.go", "Exported", "Gone")
	c.expect("", "check")
}

func TestMissingRecordIsNotRewrittenUnasked(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	if err := os.Remove(c.records[0].path); err != nil {
		t.Fatal(err)
	}
	c.expect("core.txt", "record")
	c.expect("core.txt", "check")
}

// To apidiff, a record and the compiled package are the same.
func TestRecordLosesNothing(t *testing.T) {
	t.Parallel()
	for _, m := range []module{{newCheckout(t).dir}, {"../.."}} {
		text, err := m.describe()
		if err != nil {
			t.Fatal(err)
		}
		recorded, err := m.read(text)
		if err != nil {
			t.Fatal(err)
		}
		public, err := m.public()
		if err != nil {
			t.Fatal(err)
		}
		for _, pkg := range public {
			if report := apidiff.Changes(pkg.Types, recorded.packages[pkg.PkgPath]); len(report.Changes) > 0 {
				t.Errorf("%s:\n%s", pkg.PkgPath, report)
			}
		}
	}
}

func TestCommandsAndDirectivesAreReadFromHelp(t *testing.T) {
	help := map[string]string{
		"x":      "Usage:\n  x\n\nAvailable Commands:\n  call   Run\n  help   Help\n\nFlags:\n  -h, --help   help\n",
		"x call": "Try\n      --other\n\nFlags:\n      --yes   approve\n\nGlobal Flags:\n  -f, --file path   the file\n",
	}
	got, err := commandLines("x", func(command string) (string, error) { return help[command], nil })
	got = append(got, directiveLines("//toolgen:tool [OPTIONS]\n  Makes a\n  tool\n\n"+
		"  ask\n      Asks.\n  cache[=DURATION]\n      Caches.\n  timeout=DURATION|none\n      Limits.\n")...)
	want := []string{
		"x", "x call", "x call --yes", "x call -f VALUE", "x call --file VALUE",
		"//toolgen:tool", "//toolgen:tool ask", "//toolgen:tool cache", "//toolgen:tool cache=VALUE",
		"//toolgen:tool timeout=VALUE", "//toolgen:tool timeout=none",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestRenamedFlagIsABreak(t *testing.T) {
	got, err := commands{}.compare("x\nx --yes\n", "x\nx --yes-to-all\n")
	if err != nil || !slices.Equal(got.breaks, []string{"x --yes: removed"}) || !slices.Equal(got.additions, []string{"x --yes-to-all: added"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
