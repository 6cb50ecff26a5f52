package codec_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/codec"
)

func written[T any](v T, write func(*codec.Encoder, *T)) string {
	out, err := encode(v, write)
	return out + message(err)
}

func TestWriters(t *testing.T) {
	const failed = "the result cannot be written as JSON: "
	cycle := []any{nil, nil}
	cycle[0], cycle[1] = cycle, cycle
	levels := codec.Constants[int]{Names: []string{"low"}, Values: []int{1}}
	sparse := func(e *codec.Encoder, v *[2]int) {
		e.BeginObject()
		codec.WriteUnlessZero(e, "a", &v[0], codec.WriteInt)
		codec.WriteUnlessZero(e, "b", &v[1], codec.WriteInt)
		e.Tag("op", "sum")
		e.EndObject()
	}
	for _, test := range [][2]string{
		{written("<é>\n\x01\xff", codec.WriteString), "\"<é>\\n\\u0001\ufffd\""},
		{written(uint64(math.MaxUint64), codec.WriteInt), "18446744073709551615"},
		{written([]byte("hi"), codec.WriteBytes), `"aGk="`},
		{written(90*time.Second, codec.WriteDuration), `"1m30s"`},
		{written(time.Date(2026, 3, 14, 15, 0, 0, 0, time.UTC), codec.WriteTime), `"2026-03-14T15:00:00Z"`},
		{written(json.RawMessage(" [ 1 ] "), codec.WriteRaw), "[1]"},
		{written(1, levels.Write) + written(2, levels.Write), `"low""2"`},
		{written([2]int{0, 2}, sparse), `{"b":2,"op":"sum"}`},
		{written[any](map[string]any{"a b": []any(nil), "a": map[string]any(nil), "c": []string{"&"}}, codec.WriteAny), `{"a":{},"a b":[],"c":["&"]}`},
		{written(math.NaN(), codec.WriteFloat64), failed + "JSON has no number for NaN"},
		{written[any](cycle, codec.WriteAny), failed + "it is cyclic or nests more than 1000 levels"},
		{written(json.RawMessage("["), codec.WriteRaw), failed + "unexpected end of JSON input"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}

func TestResultsShareNoMemory(t *testing.T) {
	for _, size := range []int{10, 100_000} {
		text := strings.Repeat("a", size)
		first, _ := codec.Result(nil, func(e *codec.Encoder) { codec.WriteString(e, &text) })
		written(strings.Repeat("b", size), codec.WriteString)
		if first.Text() != text {
			t.Errorf("a result of %d bytes was changed by the next", size)
		}
	}
}

func ExampleDecode() {
	_, err := codec.Decode([]byte(`[1, "2", 0, "many"]`), false, func(d *codec.Decoder) []int {
		return codec.Slice(d, func(d *codec.Decoder) int { return codec.Min(d, codec.Int[int](d), 1) })
	})
	fmt.Println(err)
	// Output:
	// 2 mistakes:
	// - [2]: want at least 1, got 0
	// - [3]: want an integer, got "many"
}
