package nearest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/internal/nearest"
)

func TestWord(t *testing.T) {
	candidates := []string{"city", "cities", "user_id", "x", "größe"}
	for word, want := range map[string]int{
		"cty": 0, "CITY": 0, "ciyt": 0, "citie": 1, "userId": 2, "X": 3, "Grösse": 4,
		"y": -1, "": -1, "weather": -1, strings.Repeat("city", 1000): -1,
	} {
		if got := nearest.Word(word, candidates); got != want {
			t.Errorf("%.20q: got %d, want %d", word, got, want)
		}
	}
}

func TestListCountsWhatItLeavesOut(t *testing.T) {
	if got, want := nearest.List(slices.Repeat([]string{"a"}, 23)), strings.Repeat(`"a", `, 20)+"and 3 more"; got != want {
		t.Errorf("got %s", got)
	}
}
