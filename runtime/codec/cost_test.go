package codec_test

import (
	"fmt"
	"math/big"
	"runtime"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/codec"
)

// allocated returns the bytes that f allocates, which measure work without a clock.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestSizeLimit(t *testing.T) {
	data := []byte("0" + strings.Repeat(" ", 16<<20))
	var err error
	cost := allocated(func() { _, err = codec.Decode(data, false, codec.Any) })
	if want := "the JSON is larger than the limit of 16 MiB"; message(err) != want || cost > 1<<20 {
		t.Errorf("got %v after allocating %d bytes, want %s before any copy", err, cost, want)
	}
	if _, err := codec.Decode(data[:16<<20], false, codec.Any); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

// nest puts leaf inside unions whose tags come last, so that each must be looked for past all the rest.
func nest(levels int, leaf string) string {
	return strings.Repeat(`{"of":`, levels-1) + leaf + strings.Repeat(`,"op":"not"}`, levels-1)
}

func TestDepthLimit(t *testing.T) {
	const tooDeep = "the JSON nests more than the limit of 256 levels"
	const leaf = `{"op":"leaf"}`
	for _, test := range [][2]string{
		{nest(256, leaf), "256"},
		{nest(257, leaf), tooDeep},
		{nest(200, wrap(nest(58, leaf))), tooDeep},
		{`{"op":"leaf","unknown":` + strings.Repeat("[", 1<<20), tooDeep},
	} {
		if got := shown(readExpr)(test[0]); got != test[1] {
			t.Errorf("%.40s: got %s, want %s", test[0], got, test[1])
		}
	}
	calls := 0
	var read func(*codec.Decoder) any
	read = func(d *codec.Decoder) any { calls++; return codec.Slice(d, read) }
	if got := shown(read)(strings.Repeat("[", 1<<20)); got != tooDeep || calls != 257 {
		t.Errorf("got %s after %d values, want the refusal at the 257th", got, calls)
	}
}

type awkward struct {
	name string
	read func(string) string
	text string
	want string // how the outcome starts
}

func each[T any](read func(*codec.Decoder) T) func(string) string {
	return shown(func(d *codec.Decoder) string {
		codec.Slice(d, read)
		return "read"
	})
}

// awkwardInputs are about size bytes each, and would cost far more than that if read naively.
func awkwardInputs(size int) []awkward {
	list := func(item string) string { return "[" + strings.Repeat(item+",", size/(len(item)+1)) + item + "]" }
	leaf := func(data string) string { return `{"data":` + data + `,"op":"leaf"}` }
	wrapped := func(levels int) string {
		text := leaf(list("1"))
		for range levels {
			text = nest(2, wrap(text))
		}
		return text
	}
	long, zeros := strings.Repeat("k", size), strings.Repeat("0", size)
	expr, integer := shown(readExpr), shown(codec.Int[int])
	return []awkward{
		{"nested unions", expr, nest(250, leaf(list(`{"\n":1}`))), "250"},
		{"deep arrays in a union", expr, leaf(list(strings.Repeat("[", 250) + strings.Repeat("]", 250))), "1"},
		{"nested wrappers", expr, wrapped(8), "9"},
		{"too many wrappers", expr, wrapped(9), "of.of.of.of.of.of.of.of.of: want an object, got a string"},
		{"long key", expr, nest(250, `{"op":"leaf","`+long+`":1}`), "of.of."},
		{"long tag", expr, `{"op":"` + long + `"}`, "op: want one of"},
		{"long exponent", integer, "1e1" + zeros, "want an integer"},
		{"long fraction", integer, "1." + zeros, "1"},
		{"large exponents", each(codec.Int[int]), list("1e399"), "at least 1000 mistakes"},
		{"huge exponents", each(codec.Any), list("1e999999999"), "read"},
		{"big integers", each[big.Int](codec.BigInt), list("1e9999"), "at least 1000 mistakes"},
		{"empty objects", each(readItem), list("{}"), "at least 1000 mistakes"},
	}
}

func TestAwkwardInputCostsLittle(t *testing.T) {
	const size, most = 256 << 10, 30
	for _, input := range awkwardInputs(size) {
		var got string
		cost := allocated(func() { got = input.read(input.text) })
		if !strings.HasPrefix(got, input.want) || len(got) > 4000 {
			t.Errorf("%s: got %.200s (%d bytes), want %s", input.name, got, len(got), input.want)
		}
		if cost > most*size {
			t.Errorf("%s: allocated %d times its size, want at most %d", input.name, cost/size, most)
		}
	}
}

// BenchmarkAwkwardInput shows linear cost as the same MB/s at both sizes.
func BenchmarkAwkwardInput(b *testing.B) {
	for _, size := range []int{1 << 20, 8 << 20} {
		for _, input := range awkwardInputs(size) {
			b.Run(fmt.Sprintf("%s/%dMiB", input.name, size>>20), func(b *testing.B) {
				b.SetBytes(int64(len(input.text)))
				for b.Loop() {
					input.read(input.text)
				}
			})
		}
	}
}
