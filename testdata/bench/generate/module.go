//go:build unix

package main

import (
	_ "embed" // for the orders package's source
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

const toolgenModule = "github.com/toolgen-dev/toolgen"

//go:embed orders/orders.go
var ordersSource string

// A bench is a scratch module with this one's requirements, and both generators built into it.
type bench struct {
	dir          string
	rounds, slow int
	table        *tabwriter.Writer
}

func (b *bench) setUp() error {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", toolgenModule).Output()
	if err != nil {
		return fmt.Errorf("find the toolgen module; run this in testdata/bench: %w", err)
	}
	root := strings.TrimSpace(string(out))
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, "testdata", "bench", name))
		if err != nil {
			return err
		}
		if err := b.write(name, string(data)); err != nil {
			return err
		}
	}
	_, err = interleave(1,
		b.command(".", "go", "mod", "edit", "-replace", toolgenModule+"="+root),
		b.command(".", "go", "build", "-C", root, "-o", b.program("toolgen"), "./cmd/toolgen"),
		b.command(".", "go", "build", "-o", b.program("stringer"), "golang.org/x/tools/cmd/stringer"),
	)
	return err
}

func (b *bench) program(name string) string { return filepath.Join(b.dir, "bin", name) }

func (b *bench) write(name, content string) error {
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}

func (b *bench) cmd(folder string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = filepath.Join(b.dir, folder)
	return cmd
}

func (b *bench) command(folder string, args ...string) job {
	return func() (cost, error) { return timed(b.cmd(folder, args...)) }
}

// uncached is command with a build cache that starts empty each time.
func (b *bench) uncached(folder string, args ...string) job {
	return func() (cost, error) {
		cache := filepath.Join(b.dir, "_cache")
		defer os.RemoveAll(cache)
		cmd := b.cmd(folder, args...)
		cmd.Env = append(cmd.Environ(), "GOCACHE="+cache)
		return timed(cmd)
	}
}

// compile builds a package, after an edit that keeps the build cache from answering for it.
func (b *bench) compile(folder string) job {
	edits := 0
	return func() (cost, error) {
		edits++
		if err := b.write(filepath.Join(folder, "edit.go"), fmt.Sprintf("package many\n\nconst edit = %d\n", edits)); err != nil {
			return cost{}, err
		}
		return timed(b.cmd(folder, "go", "build"))
	}
}

// toolsSource returns a package of n tools that share no types, which is the most code that n such tools can need.
func toolsSource(n int) string {
	var src strings.Builder
	src.WriteString("package many\n\nimport (\n\t\"context\"\n\t\"time\"\n)\n")
	for i := range n {
		fmt.Fprintf(&src, `
type Order%[1]d string

const Newest%[1]d, Oldest%[1]d Order%[1]d = "newest", "oldest"

type Hit%[1]d struct {
	ID    int64
	Title string // What the page calls itself.
	Seen  time.Time
}

// Search%[1]d looks for pages.
//
// Args:
//   - query: The words to look for.
//   - limit: How many pages to return.
//
//toolgen:tool readonly timeout=5s
//toolgen:param limit min=1 max=50 default=10
func Search%[1]d(ctx context.Context, query string, limit int, order Order%[1]d, tags ...string) ([]Hit%[1]d, error) {
	return nil, ctx.Err()
}
`, i)
	}
	return src.String()
}
