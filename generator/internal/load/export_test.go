package load

import "testing"

// PretendBuiltWith makes the binary seem built by another Go release until t ends.
func PretendBuiltWith(t *testing.T, release string) {
	actual := builtWith
	builtWith = release
	t.Cleanup(func() { builtWith = actual })
}
