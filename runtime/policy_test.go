package runtime_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A field that no policy sets would be missing from directives, listings, diff and tools.yaml.
func TestEveryFieldOfConfigIsAPolicyOrTheHostsOwn(t *testing.T) {
	hostsOwn := []string{"CacheStore", "CacheID", "ApproveIf", "Guard", "Before", "After", "WholeResult"}
	var all runtime.Config
	for _, p := range runtime.Policies() {
		value := p.Example()
		if err := p.Set(&all, value); err != nil || p.Get(&all) != value {
			t.Errorf("%s=%s reads back as %q, with the error %v", p.Key, value, p.Get(&all), err)
		}
	}
	for field, value := range reflect.ValueOf(all).Fields() {
		if value.IsZero() != slices.Contains(hostsOwn, field.Name) {
			t.Errorf("Config.%s needs a row in the table of policies", field.Name)
		}
	}
}

func TestEveryPolicyButAToolsOwnMarksIsInherited(t *testing.T) {
	for _, p := range runtime.Policies() {
		var defaults runtime.Config
		must(p, p.Set(&defaults, p.Example()))
		want := p.Get(&defaults)
		if defaults.ReadOnly || defaults.Idempotent || defaults.Destructive {
			want = ""
		}
		set := toolsetOf(simple("t", runtime.Config{ReadOnly: p.Key == "cache"}, nil), runtime.Defaults(defaults))
		if got := p.Get(&must(set.Lookup(runtime.AsOperator(t.Context()), "t")).Config); got != want {
			t.Errorf("%s is %q, want %q", p.Key, got, want)
		}
	}
}

func TestDefaultsForSomeTools(t *testing.T) {
	isRisky := func(tool *runtime.Tool) bool { return tool.Name == "risky" }
	set := toolsetOf(simple("safe", unset, nil), runtime.Sources(toolset(simple("risky", unset, nil))), runtime.DefaultsFor(isRisky, gated))
	wantOutcomes(t, run(t, set, "safe", "risky"), "safe", "<pending>")
}
