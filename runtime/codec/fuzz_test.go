package codec_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/codec"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// FuzzAgainstEncodingJSON holds the scanner, the readers and the writers to encoding/json.
func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e3,true,false,null],"b":{"c":"d"}}`, ` [ ] `, `{"a":1,"a":2}`, `{"a":1,}`, `[1 2]`, "\x00",
		`"plain text, longer than a word"`, `"\"\\\/\b\f\n\r\t\u00e9"`, `"\ud83d\ude00\ud83d\u0041\ude00"`, "\"é\xff\xed\xa0\x80\u2028\"",
		"0", "-0", "-0.0", "01", "1.", "-", "127", "-129", "3.0", "30e-1", "0.1", "123456789.012345", "1234567890.123456",
		"9007199254740993", "18446744073709551616", "1e400", "5e-324", "1e21", "0.0000001",
		`{"sku":"a","qty":2,"price":1.5,"a_key_longer_than_a_window":true}`, `{ "price" : null, "q\u0074y": 1, "sku": "b"           }`,
	} {
		f.Add(seed, 1250.75)
	}
	f.Fuzz(func(t *testing.T, text string, number float64) {
		checkStringWriter(t, text)
		checkFloatWriters(t, number)
		err := scan.Valid(text, 0)
		if errors.Is(err, scan.ErrTooDeep) {
			t.Skip()
		}
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("%q: json.Valid is %v, and the scanner says %v", text, valid, err)
		}
		checkAny(t, text)
		checkScalars(t, text)
		checkObject(t, text)
	})
}

// TestShortNumbers covers the numbers that take the short ways, which random bits rarely are.
func TestShortNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		digits := random.Int64N(int64(math.Pow10(1+random.IntN(17)))) * int64(1-2*random.IntN(2))
		decimals := random.IntN(10)
		text := big.NewRat(digits, int64(math.Pow10(decimals))).FloatString(decimals)
		checkScalars(t, text)
		f, _ := strconv.ParseFloat(text, 64)
		checkFloatWriters(t, f)
		checkFloatWriters(t, math.Nextafter(f, 0))
	}
	for _, f := range []float64{math.Copysign(0, -1), 1e-6, 1e-7, 1e9, 999999999.999999, 1e21, 1e-10, math.NaN(), math.Inf(-1)} {
		checkFloatWriters(t, f)
	}
}

func checkStringWriter(t *testing.T, text string) {
	t.Helper()
	out, _ := encode(text, codec.WriteString)
	var got string
	if err := json.Unmarshal([]byte(out), &got); err != nil || got != string([]rune(text)) || !utf8.ValidString(out) {
		t.Fatalf("%q is written as %q: %v", text, out, err)
	}
}

func checkFloatWriters(t *testing.T, f float64) {
	t.Helper()
	writesAsJSON(t, f, codec.WriteFloat64)
	writesAsJSON(t, float32(f), codec.WriteFloat32)
}

func writesAsJSON[T any](t *testing.T, v T, write func(*codec.Encoder, *T)) {
	t.Helper()
	got, err := encode(v, write)
	if want, wantErr := json.Marshal(v); got != string(want) || (err == nil) != (wantErr == nil) {
		t.Fatalf("%T %[1]v: got %s, %v; want %s, %v", v, got, err, want, wantErr)
	}
}

// untyped decodes with encoding/json, and keeps the digits of numbers.
func untyped(text string) (v any, ok bool) {
	in := json.NewDecoder(strings.NewReader(text))
	in.UseNumber()
	ok = json.Valid([]byte(text)) && in.Decode(&v) == nil
	return v, ok
}

// repeatsKey reports whether valid JSON has more keys than its decoded form.
func repeatsKey(text string) bool {
	tokens := func(text []byte) (n int) {
		in := json.NewDecoder(bytes.NewReader(text))
		in.UseNumber()
		for _, err := in.Token(); err == nil; _, err = in.Token() {
			n++
		}
		return n
	}
	v, _ := untyped(text)
	again, _ := json.Marshal(v)
	return tokens(again) != tokens([]byte(text))
}

func checkAny(t *testing.T, text string) {
	t.Helper()
	got, err := codec.Decode([]byte(text), false, codec.Any)
	want, ok := untyped(text)
	if ok = ok && !repeatsKey(text); ok != (err == nil) {
		t.Fatalf("%q: got the error %v, want one: %v", text, err, !ok)
	}
	if !ok {
		return
	}
	out, err := encode(got, codec.WriteAny)
	written, _ := untyped(out)
	if err != nil || !same(got, want) || !same(got, written) {
		t.Fatalf("%q is read as %#v and written as %s: %v", text, got, out, err)
	}
}

// same compares what Any gave with what untyped gave.
func same(got, want any) bool {
	switch want := want.(type) {
	case json.Number:
		f, _ := want.Float64()
		if exact, ok := got.(json.Number); ok {
			g, _ := exact.Float64()
			return f == g && math.Abs(f) >= 1<<53
		}
		return got == f
	case []any:
		items, ok := got.([]any)
		ok = ok && len(items) == len(want)
		for i := range want {
			ok = ok && same(items[i], want[i])
		}
		return ok
	case map[string]any:
		entries, ok := got.(map[string]any)
		for key, value := range want {
			entry, has := entries[key]
			ok = ok && has && same(entry, value)
		}
		return ok && len(entries) == len(want)
	}
	return got == want
}

func checkScalars(t *testing.T, text string) {
	t.Helper()
	readsAsJSON(t, text, codec.String[string])
	readsAsJSON(t, text, codec.Bool[bool])
	readsAsJSON(t, text, codec.Float64[float64])
	readsAsJSON(t, text, codec.Float32[float32])
	// encoding/json refuses 3.0 as an integer, so it is asked about the plain digits.
	readsAs(t, text, plainDigits(text), codec.Int[int8])
	readsAs(t, text, plainDigits(text), codec.Int[int64])
	readsAs(t, text, plainDigits(text), codec.Int[uint64])
}

func plainDigits(text string) string {
	v, _ := untyped(text)
	number, ok := v.(json.Number)
	if !ok {
		return text
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e")
	if strings.Trim(mantissa, "-0.") == "" {
		return "0"
	}
	if shift, _ := strconv.ParseFloat(exponent, 64); math.Abs(shift) > float64(len(mantissa)+20) {
		return text // too large or a fraction, and slow to work out
	}
	exact, _ := new(big.Rat).SetString(string(number))
	return exact.RatString()
}

func readsAsJSON[T any](t *testing.T, text string, read func(*codec.Decoder) T) {
	t.Helper()
	readsAs(t, text, text, read)
}

// readsAs checks that read makes of text what encoding/json makes of reference.
func readsAs[T any](t *testing.T, text, reference string, read func(*codec.Decoder) T) {
	t.Helper()
	got, err := codec.Decode([]byte(text), true, read)
	var want *T
	ok := json.Unmarshal([]byte(reference), &want) == nil && want != nil
	if ok != (err == nil) {
		t.Fatalf("%q as %T: got the error %v, want one: %v", text, got, err, !ok)
	}
	if !ok {
		return
	}
	// Unlike ==, the JSON tells -0 from 0.
	gotJSON, _ := json.Marshal(got)
	if wantJSON, _ := json.Marshal(want); !bytes.Equal(gotJSON, wantJSON) {
		t.Fatalf("%q as %T: got %s, want %s", text, got, gotJSON, wantJSON)
	}
}

var rawFields = []codec.Field{{Name: "sku", Required: true}, {Name: "qty"}, {Name: "price"}, {Name: "a_key_longer_than_a_window"}}

// checkObject compares the keys and values that a closed object finds.
func checkObject(t *testing.T, text string) {
	t.Helper()
	got, err := codec.Decode([]byte(text), true, func(d *codec.Decoder) map[string]json.RawMessage {
		members := map[string]json.RawMessage{}
		for o := d.Object(rawFields); o.Next(); {
			members[o.Key] = codec.Raw(d)
		}
		return members
	})
	var all map[string]json.RawMessage
	ok := json.Unmarshal([]byte(text), &all) == nil && all["sku"] != nil && countKeys(text) == len(all)
	want := map[string]json.RawMessage{}
	for i := range rawFields {
		field := &rawFields[i]
		if value := all[field.Name]; value != nil && (field.Required || string(value) != "null") {
			want[field.Name] = value
		}
		delete(all, field.Name)
	}
	if ok = ok && len(all) == 0; ok != (err == nil) || ok && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q: got %s, %v; want %s, or an error: %v", text, got, err, want, !ok)
	}
}

// countKeys counts the keys of a valid object, repeated ones too.
func countKeys(text string) (n int) {
	in := json.NewDecoder(strings.NewReader(text))
	for _, _ = in.Token(); in.More(); n++ {
		_, _ = in.Token()
		_ = in.Decode(new(json.RawMessage))
	}
	return n
}
