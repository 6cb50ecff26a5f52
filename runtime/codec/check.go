package codec

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Unbounded stands for no upper limit in [Chars], [Items] and [Entries].
const Unbounded = math.MaxInt

// unmet records a failed check, unless the value had been refused before it.
func (d *Decoder) unmet(want, got string) {
	if !d.refused {
		d.record(mistake{claim: "want " + want, got: got})
	}
}

// Range checks that v is from least to most.
func Range[T cmp.Ordered](d *Decoder, v, least, most T) {
	if v < least || v > most {
		d.unmet("a value from "+show(least)+" to "+show(most), show(v))
	}
}

// Min checks that v is at least least.
func Min[T cmp.Ordered](d *Decoder, v, least T) {
	if v < least {
		d.unmet("at least "+show(least), show(v))
	}
}

// Max checks that v is at most most.
func Max[T cmp.Ordered](d *Decoder, v, most T) {
	if v > most {
		d.unmet("at most "+show(most), show(v))
	}
}

// OneOf checks that a number or boolean is one of values.
func OneOf[T comparable](d *Decoder, v T, values ...T) {
	if slices.Contains(values, v) {
		return
	}
	shown := make([]string, len(values))
	for i, value := range values {
		shown[i] = show(value)
	}
	d.unmet("one of "+strings.Join(shown, ", "), show(v))
}

// show formats a value as the model would write it. Of all String methods only a duration's gives that.
func show(v any) string {
	if duration, ok := v.(interface{ Nanoseconds() int64 }); ok {
		return fmt.Sprint(duration)
	}
	text := fmt.Sprintf("%#v", v)
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return strconv.FormatUint(n, 10) // %#v gives unsigned values in hexadecimal
	}
	return text
}

// Chars checks a string's length in characters.
func Chars[T ~string](d *Decoder, v T, least, most int) {
	d.length(utf8.RuneCountInString(string(v)), least, most, "character", "characters")
}

// Items checks an array's length.
func Items(d *Decoder, n, least, most int) { d.length(n, least, most, "item", "items") }

// Entries checks a map's size.
func Entries(d *Decoder, n, least, most int) { d.length(n, least, most, "entry", "entries") }

func (d *Decoder) length(n, least, most int, one, many string) {
	if n >= least && n <= most {
		return
	}
	relation, bound := "at most", most
	if least == most {
		relation = "exactly"
	} else if n < least {
		relation, bound = "at least", least
	}
	if bound == 1 {
		many = one
	}
	d.unmet(fmt.Sprintf("%s %d %s", relation, bound, many), strconv.Itoa(n))
}

// patterns holds each expression compiled, from its first use on, so that a program's start pays for none.
var patterns sync.Map

// Match checks that v contains a match of pattern, which the generator has checked.
func Match[T ~string](d *Decoder, v T, pattern string) {
	compiled, ok := patterns.Load(pattern)
	if !ok {
		compiled, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	if !compiled.(*regexp.Regexp).MatchString(string(v)) {
		d.unmet("a string that matches "+pattern, quote(string(v)))
	}
}

// Format checks that v has the named JSON Schema format, which the generator has checked.
func Format[T ~string](d *Decoder, v T, name string) {
	if f := formats[name]; !f.valid(string(v)) {
		d.unmet(f.want, quote(string(v)))
	}
}
