package registry_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// probe returns a type that hands its configuration, as JSON, to build.
func probe(name string, build func(config string) error) registry.Type {
	decode := func(data []byte) (string, error) { return string(data), nil }
	return registry.Define(name, "", nil, decode, func(_ registry.Env, config string) (runtime.Source, error) {
		return registry.Single(&runtime.Tool{Name: name}), build(config)
	})
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %s", err, part)
	}
}

func TestRegister(t *testing.T) {
	var r registry.Registry
	if err := r.Register(probe("zebra", nil), probe("ant", nil)); err != nil {
		t.Fatal(err)
	}
	wantError(t, r.Register(probe("ant", nil)), `"ant" is registered already`)
	wantError(t, r.Register(probe("", nil)), "must have a name")
	wantError(t, r.Register(registry.Type{Name: "bee"}), "come from Define")
	if types := r.Types(); len(types) != 2 || types[0].Name != "ant" || types[1].Name != "zebra" {
		t.Errorf("got %v", types)
	}
}

func TestRegisterPanicsIfTheNameIsTaken(t *testing.T) {
	defer func() {
		if got, _ := recover().(string); !strings.Contains(got, `"greet" is registered already`) {
			t.Errorf("got the panic %q", got)
		}
	}()
	registry.Register(probe("greet", nil))
}

func TestCreate(t *testing.T) {
	var r registry.Registry
	if err := r.Register(probe("probe", errors.New)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name   string
		config map[string]any
		want   string
	}{
		{"probe", nil, "probe: {}"},
		{"probe", map[string]any{"id": json.Number("9007199254740993")}, `probe: {"id":9007199254740993}`},
		{"probe", map[string]any{"f": t.Fail}, "probe: json: unsupported type"},
		{"prob", nil, `there is no type "prob"; did you mean "probe"?`},
		{"calculator", nil, "is its package imported?"},
	} {
		source, err := r.Create(registry.Env{}, c.name, c.config)
		if wantError(t, err, c.want); source != nil {
			t.Errorf("%s: got a source too", c.name)
		}
	}
}

func TestEnv(t *testing.T) {
	dir := t.TempDir()
	for _, c := range [][2]string{
		{registry.Env{}.Path(""), "."},
		{registry.Env{Dir: "a"}.Path("b"), filepath.Join("a", "b")},
		{registry.Env{Dir: "a"}.Path(dir), dir},
		{registry.Env{Dir: "a"}.State("kv"), filepath.Join("a", ".toolrun", "kv")},
		{registry.Env{Dir: "a", StateDir: dir}.State(""), dir},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

type failing string

func (f failing) Close() error { return errors.New(string(f)) }

func TestSingleClosesEveryResource(t *testing.T) {
	wantError(t, registry.Single(&runtime.Tool{}, failing("one"), failing("two")).Close(), "one\ntwo")
}

func TestATildeIsTheUsersHome(t *testing.T) {
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip(err)
	}
	for path, want := range map[string]string{"~": home, "~/a/b": home + "/a/b", "~a": "dir/~a", "./~/a": "dir/~/a"} {
		if got := (registry.Env{Dir: "dir"}).Path(path); got != filepath.Clean(want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
