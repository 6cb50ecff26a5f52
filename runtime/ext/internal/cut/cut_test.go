package cut_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
)

func TestBytes(t *testing.T) {
	const text = "aé😀"
	for limit, want := range []string{"", "a", "a", "aé", "aé", "aé", "aé", text, text} {
		if got, long := cut.Bytes(text, limit); got != want || long != (want != text) {
			t.Errorf("%d bytes: got %q, %t", limit, got, long)
		}
	}
	if got, _ := cut.Bytes([]byte("\x80\x80\x80\x80\x80\x80"), 5); len(got) != 5 {
		t.Errorf("of binary data, kept %q", got)
	}
}
