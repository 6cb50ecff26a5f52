package recall

import (
	"slices"
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"caresses ponies cats exceed feed":          "caress poni cat exce feed",
		"hopping hoping falling sized sing":         "hop hope fall size sing",
		"happy sky relational generalizations":      "happi sky relat gener",
		"adoption opinion controlling probate rate": "adopt opinion control probat rate",
		"CAFÉ cafe\u0301 Łódź Việt İzmir ΟΔΟΣ οδος": "cafe cafe lodz viet izmir οδοσ οδοσ",
		`order-7, "NOT" (हिन्दी) is`:                "order 7 not हिन्दी is",
	} {
		if got := strings.Join(slices.Collect(terms(text)), " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
