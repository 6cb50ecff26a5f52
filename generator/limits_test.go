package generator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/generator"
)

// repeat returns format n times, with # as the number of each and @ as the next one.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(format) + "\n")
	}
	return text.String()
}

// chain declares the types S0 to Sn, of which each but the last is link.
func chain(n int, link string) string {
	return repeat(n, "type S# "+link) + fmt.Sprintf("type S%d struct{ X *int }\n", n)
}

func toolTaking(param string) string {
	return "\n// Take takes it.\n//\n//toolgen:tool\nfunc Take(s " + param + ") {}\n"
}

func generateFrom(t *testing.T, source string) generator.Output {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module example.com/app\n\ngo 1.26.0\n", "tools.go": "package app\n\n" + source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	out, err := generator.Generate(t.Context(), generator.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Without the limits, most of these would never end.
func TestTypesPastTheLimitsAreRefused(t *testing.T) {
	const (
		tooMany   = "more than 100000 values"
		tooDeep   = "more than 256 levels"
		endless   = "those have no end or number more than 100000"
		defaulted = "struct {\n//toolgen:field default={}\nA, B *"
	)
	take := toolTaking("S0")
	for name, c := range map[string]struct{ source, want string }{
		"doubling by value": {chain(40, "struct{ A, B S@ }") + take, "tools.go:3:6: S0 holds " + tooMany},
		"doubling aliases":  {chain(40, "= struct{ A, B *S@ }") + take, tooMany},
		"doubling literal":  {toolTaking(strings.Repeat("struct{ A, B *", 40) + "int" + strings.Repeat("}", 40)), "Take holds " + tooMany},
		"doubling arguments": {
			"type P[T any] struct{ A, B T }\ntype S0 struct{ X " + strings.Repeat("P[", 40) + "int" + strings.Repeat("]", 40) + " }" + take, tooMany,
		},
		"very deep by value":  {chain(5000, "struct{ A S@ }") + take, "S0 nests " + tooDeep},
		"doubling by pointer": {chain(40, "struct{ A, B *S@ }") + take, tooMany},
		"doubling instances": {
			repeat(40, "type S#[T any] struct{ A *S@[[]T]; B *S@[*T] }") + "type S40[T any] struct{ X T }" + toolTaking("S0[int]"),
			"S0[int] holds more than 10000 instances",
		},
		"doubling variant": {
			chain(17, "struct{ A, B S@ }") + "//toolgen:union key=kind\ntype U interface{ u() }\nfunc (S0) u() {}\nfunc (S17) u() {}" + toolTaking("U"),
			tooMany,
		},
		"doubling answer": {
			chain(40, "struct{ A, B *S@ }") + strings.Replace(take, "toolgen:tool", "toolgen:tool ask", 1), "the user's values: its schema would describe " + tooMany,
		},
		"deep by value":   {chain(256, "struct{ A S@ }") + take, tooDeep},
		"deep by pointer": {chain(256, "struct{ A *S@ }") + take, tooDeep},
		"deep embedding":  {chain(256, "struct{ *S@ }") + take, tooDeep},
		"much text": {
			"type E string\n" + repeat(500, `const C# E = "value#" // `+strings.Repeat("word ", 20)) + "type S0 struct {\n" + repeat(100, "F# E") + "}" + take,
			"more than 4 MiB",
		},
		"default of itself": {"type S0 " + defaulted + "S0\n}" + take, endless},
		"doubling defaults": {repeat(40, "type S# "+defaulted+"S@\n}") + "type S40 struct{ X *S0 }" + take, endless},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := fmt.Sprint(generateFrom(t, c.source).Diagnostics); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %q", got, c.want)
			}
		})
	}
}

func TestLargeTypesWithinTheLimits(t *testing.T) {
	take := toolTaking("S0")
	for name, c := range map[string]struct{ source, want string }{
		"deep by value":   {chain(255, "struct{ A S@ }") + take, "func decodeS255("},
		"deep by pointer": {chain(255, "struct{ A *S@ }") + take, "func decodeS255("},
		"long cycle":      {repeat(500, "type S# struct{ A, B *S@ }") + "type S500 struct{ X *S0 }" + take, `"#/$defs/S500"`},
		"long cycle of instances": {
			"type L[T any] struct{ Items []T }\n" + repeat(40, "type S# struct{ A, B L[S@] }") + "type S40 struct{ X *S0 }" + take, `"#/$defs/S40"`,
		},
		"many fields":    {"type S0 struct {\n" + repeat(2000, "F# int") + "}" + take, `case "F1999":`},
		"many constants": {"//toolgen:enum\ntype S0 int\nconst (\nFirst S0 = iota\n" + repeat(5000, "C#") + ")" + take, `"c4999"`},
		// X is there 2^40 times, so they all hide one another.
		"doubling embedding": {
			chain(40, "struct{ *A#; *B#; Own# int }\ntype A# struct{ *S@ }\ntype B# struct{ *S@ }") + take,
			`[]codec.Field{{Name: "Own0", Required: true}}`,
		},
		"default within a default": {chain(3, "struct {\n//toolgen:field default={}\nA *S@\n}") + take, `Default: "{}"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := generateFrom(t, c.source)
			if len(out.Files) != 1 || !strings.Contains(string(out.Files[0].Content), c.want) {
				t.Errorf("got %d files and the diagnostics %v, want a file with %q", len(out.Files), out.Diagnostics, c.want)
			}
		})
	}
}
