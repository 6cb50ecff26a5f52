package adapter_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

func TestANumberIsTheSameHoweverItIsSpelt(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"1", "1.0"}: true, {"100", "100.00"}: true, {"1.50", "1.5"}: true, {"0.0000001", "1e-07"}: true, {"0", "0.0"}: true,
		{"1", "10"}: false, {"1", `"1"`}: false, {"9007199254740992", "9007199254740993.0"}: false, {"1e999", "2e999"}: false,
	} {
		a, b := adapter.Canonical([]byte(`{"a":[`+pair[0]+`]}`)), adapter.Canonical([]byte(`{"a":[`+pair[1]+`]}`))
		if (a == b) != same {
			t.Errorf("%s became %s and %s", pair, a, b)
		}
	}
}
