package edit_test

import (
	"slices"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/internal/edit"
)

func TestKeysNamesOnlyWhatDiffers(t *testing.T) {
	shown := `{"id":9007199254740993,"note":"é","to":{"a":1,"b":2}}`
	edited := `{"id":9007199254740992,"note":"\u00e9","to":{"b":2,"a":1}}`
	if keys := edit.Keys([]byte(shown), []byte(edited)); !slices.Equal(keys, []string{"id"}) {
		t.Errorf("got %q, want only id", keys)
	}
}
