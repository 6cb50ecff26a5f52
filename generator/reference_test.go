package generator_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
)

func TestDirectivesPageIsCurrent(t *testing.T) {
	const path = "../docs/directives.md"
	want := "# Directives\n\n<!-- Made from the generator's table by `make generate`. -->\n\n" +
		"`toolgen help directives` prints the same. [Writing tools](tools.md) shows them in use.\n\n" + directive.Reference()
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
