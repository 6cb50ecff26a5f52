package generator_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
)

func TestDirectivesPageIsCurrent(t *testing.T) {
	const path = "../docs/reference/directives.md"
	want := "<!-- Generated from the table in generator/internal/directive by `make generate`. Do not edit. -->\n\n# Directives\n\n" +
		"This page lists every directive and option, and `toolgen help directives` prints the same. [Writing tools](tools.md) is the place to start.\n\n" + directive.Reference()
	if os.Getenv("UPDATE") == "1" {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("run make generate (-want +got):\n%s", diff)
	}
}
