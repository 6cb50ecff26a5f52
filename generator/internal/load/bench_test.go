package load_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen-dev/toolgen/generator/internal/load"
)

// BenchmarkPackages sets the whole load beside the listing that it starts with.
func BenchmarkPackages(b *testing.B) {
	for _, tools := range []int{1, 100, 1000, 10000} {
		dir := write(b, manyTools(tools))
		b.Run(fmt.Sprintf("tools=%d/list", tools), func(b *testing.B) { benchmarkList(b, dir) })
		b.Run(fmt.Sprintf("tools=%d/load", tools), func(b *testing.B) { benchmarkLoad(b, dir) })
	}
}

func benchmarkLoad(b *testing.B, dir string) {
	b.ReportAllocs()
	for b.Loop() {
		loadClean(b, load.Config{Dir: dir})
	}
}

func benchmarkList(b *testing.B, dir string) {
	cfg := &packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Dir:  dir,
		Env:  slices.Concat(os.Environ(), offline),
	}
	for b.Loop() {
		if _, err := packages.Load(cfg, "."); err != nil {
			b.Fatal(err)
		}
	}
}

func manyTools(n int) string {
	var src strings.Builder
	src.WriteString("-- a.go --\npackage m\n\nimport (\n\t\"context\"\n\t\"net/http\"\n\t\"time\"\n)\n")
	for i := range n {
		fmt.Fprintf(&src, `
type Unit%[1]d string

const A%[1]d, B%[1]d Unit%[1]d = "a", "b"

type In%[1]d struct {
	Unit Unit%[1]d
	When time.Time
}

//toolgen:tool guard=Check%[1]d
//toolgen:param client inject
func Tool%[1]d(ctx context.Context, client *http.Client, in In%[1]d) (string, error) { return "", nil }

func Check%[1]d(in In%[1]d) error { return nil }
`, i)
	}
	return src.String()
}
