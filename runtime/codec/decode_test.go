package codec_test

import (
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/codec"
)

// forms returns an object as it is and with room after it, as keys near the end of a text are read in another way.
func forms(args string) []string { return []string{args, args + strings.Repeat(" ", 20)} }

func TestArguments(t *testing.T) {
	for args, want := range map[string]order{
		`{"city":"Oslo"}`:                                      {City: "Oslo", Days: 3},
		`{"city":"Oslo","days":null,"tags":null}`:              {City: "Oslo", Days: 3},
		`{"city":"Oslo","days":0,"tags":[]}`:                   {City: "Oslo", Tags: []string{}},
		`{"rush":true,"days":5.0,"city":"[1]"}`:                {City: "[1]", Days: 5, Rush: true},
		"\n{ \"c\\u0069ty\" :\t\"\" , \"days\": 1e1\r\n}":      {Days: 10},
		`{"city":"","items":[{"sku":"a"},{"qty":2,"sku":""}]}`: {Days: 3, Items: []item{{"a", 1}, {"", 2}}},
	} {
		for _, args := range forms(args) {
			for _, strict := range []bool{false, true} {
				if got, err := decodeOrder([]byte(args), strict); err != nil || !reflect.DeepEqual(*got, want) {
					t.Errorf("%s: got %+v, %v; want %+v", args, got, err, want)
				}
			}
		}
	}
}

func TestWrappersAreUndoneUnlessStrict(t *testing.T) {
	for _, test := range []struct {
		args   string
		want   order
		strict string
	}{
		{`{"city":"","days":"5"}`, order{Days: 5}, `days: want an integer, got "5"`},
		{`{"city":"","rush":"true"}`, order{Days: 3, Rush: true}, `rush: want true or false, got "true"`},
		{`{"tags":" [\"a\"] ","city":"b"}`, order{City: "b", Days: 3, Tags: []string{"a"}}, `tags: want an array, got a string`},
		{`{"city":"","items":["{\"sku\":\"a\"}"]}`, order{Days: 3, Items: []item{{"a", 1}}}, `items[0]: want an object, got a string`},
		{wrap(`{"city":"a","login":` + wrap(`{"user":"b"}`) + `}`), order{City: "a", Days: 3, Login: login{User: "b"}}, `want an object, got a string`},
	} {
		if got, err := decodeOrder([]byte(test.args), false); err != nil || !reflect.DeepEqual(*got, test.want) {
			t.Errorf("%s: got %+v, %v; want %+v", test.args, got, err, test.want)
		}
		if _, err := decodeOrder([]byte(test.args), true); message(err) != test.strict {
			t.Errorf("%s, strict: got %v, want %s", test.args, err, test.strict)
		}
	}
}

func TestMistakes(t *testing.T) {
	const missing = `city: required but missing; want a string`
	for args, want := range map[string]string{
		``:                                           missing,
		` null `:                                     missing,
		`[]`:                                         `want an object, got an array`,
		`{"city":null}`:                              `city: want a string, got null`,
		`{"city":7}`:                                 `city: want a string, got 7`,
		`{"city":"a","city":"b"}`:                    `city: repeated key; send it once`,
		`{"city":"","days":null,"days":1}`:           `days: repeated key; send it once`,
		`{"city":"","Days":1}`:                       `Days: unknown key; did you mean "days"?`,
		`{"city":"","login":{"a b":1}}`:              `login["a b"]: unknown key; the keys are "user", "token"`,
		`{"city":"","days":"five"}`:                  `days: want an integer, got "five"`,
		`{"city":"","days":1.5}`:                     `days: want an integer, got 1.5`,
		`{"city":"","days":15}`:                      `days: want a value from 0 to 14, got 15`,
		`{"city":"","rush":1}`:                       `rush: want true or false, got 1`,
		`{"city":"","unit":"Celsius"}`:               `unit: want one of "celsius", "fahrenheit", got "Celsius"; did you mean "celsius"?`,
		`{"city":"","tags":["a",null]}`:              `tags[1]: want a string, got null`,
		`{"city":"","tags":["a","a"]}`:               `tags: want items that all differ, got "a" twice`,
		`{"city":"","tags":["",1]}`:                  `tags[1]: want a string, got 1`,
		`{"city":"","tags":"[\"a\""}`:                `tags: want an array, got a string; the JSON is cut off before its end; send it again in full`,
		`{"city":"","items":[]}`:                     `items: want at least 1 item, got 0`,
		`{"city":"","items":{}}`:                     `items: want an array, got an object`,
		`{"city":"","items":"[{}]"}`:                 `items[0].sku: required but missing; want a string`,
		`{"days":99,"city":"San Fr`:                  `the JSON is cut off before its end; send it again in full`,
		`{"city":"" "days":1}`:                       `the JSON is broken at byte 12: want ',' or '}', got '"'`,
		`{,"city":""}`:                               `the JSON is broken at byte 2: want a key in double quotes, got ','`,
		`{"city":"",}`:                               `the JSON is broken at byte 12: want a key in double quotes, got '}'`,
		`{"city":""}{}`:                              `the JSON is broken at byte 12: want nothing more, got '{'`,
		`{"items":[{"sku":"","qty":0}],"days":true}`: "3 mistakes:\n- items[0].qty: want at least 1, got 0\n- days: want an integer, got true\n- " + missing,

		`{"city":"","pin":12345}`:                       `pin: want at most 9999, got a secret value that is not shown`,
		`{"city":"","pin":"hunter2"}`:                   `pin: want an integer, got a secret value that is not shown`,
		`{"city":"","login":{"token":"hunter2"}}`:       `login.token: want a string that matches ^t-, got a secret value that is not shown`,
		`{"city":"","login":"{\"token\":\"hunter2\"}"}`: `login.token: want a string that matches ^t-, got a secret value that is not shown`,
		`{"city":"","login":"token=hunter2"}`:           `login: want an object, got a string`,
		`{"city":"","login":{"tokn":"hunter2"}}`:        `login.tokn: unknown key; did you mean "token"?`,
	} {
		for _, args := range forms(args) {
			if _, err := decodeOrder([]byte(args), false); message(err) != want {
				t.Errorf("%s:\n got %v\nwant %s", args, err, want)
			}
		}
	}
}

func TestOnlyTwentyMistakesAreListed(t *testing.T) {
	var listed strings.Builder
	for i := range 20 {
		fmt.Fprintf(&listed, "\n- tags[%d]: want a string, got 1", i)
	}
	for n, want := range map[int]string{
		20:   "20 mistakes:" + listed.String(),
		25:   "25 mistakes:" + listed.String() + "\nand 5 more",
		5000: "at least 1000 mistakes; the first 20:" + listed.String(),
	} {
		tags := "[1" + strings.Repeat(",1", n-1) + "]"
		for _, tags := range []string{tags, wrap(tags)} {
			if _, err := decodeOrder([]byte(`{"city":"","tags":`+tags+`}`), false); message(err) != want {
				t.Errorf("%d mistakes:\n got %v\nwant %s", n, err, want)
			}
		}
	}
}

func TestWideObject(t *testing.T) {
	fields, members := make([]codec.Field, 70), make([]string, 70)
	for i := range fields {
		fields[i].Name, fields[i].Required = "k"+strconv.Itoa(i), true
		members[i] = fmt.Sprintf(`"k%d":1`, i)
	}
	read := shown(func(d *codec.Decoder) (sum int) {
		for o := d.Object(fields); o.Next(); {
			sum += codec.Int[int](d)
		}
		return sum
	})
	all := strings.Join(members, ",")
	for _, test := range [][2]string{
		{all, "70"},
		{`"k66":1,` + all, "k66: repeated key; send it once"},
		{strings.Replace(all, `"k65":1,`, "", 1), "k65: required but missing; want an integer"},
	} {
		if got := read("{" + test[0] + "}"); got != test[1] {
			t.Errorf("got %s, want %s", got, test[1])
		}
	}
}

// shown makes a reader give its value or its error as text.
func shown[T any](read func(*codec.Decoder) T) func(string) string {
	return func(text string) string {
		v, err := codec.Decode([]byte(text), false, read)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(v)
	}
}

func TestReaders(t *testing.T) {
	type decoder = *codec.Decoder
	bigInt := shown(func(d decoder) string { return new(codec.BigInt(d)).String() })
	pair := shown(func(d decoder) []int { return codec.Array(d, 2, codec.Int[int]) })
	quotedInt := func(d decoder) int { return codec.QuotedInt(d, codec.Int[int]) }
	byNumber := shown(func(d decoder) map[int]bool { return codec.Entries(d, codec.Map(d, quotedInt, codec.Bool[bool]), 2, 2) })
	even := shown(func(d decoder) int {
		return codec.Convert(d, codec.Int[int], func(n int) (int, error) {
			if n%2 != 0 {
				return 0, errors.New("it is odd")
			}
			return n / 2, nil
		})
	})
	for _, test := range []struct {
		read       func(string) string
		text, want string
	}{
		{shown(codec.Int[int64]), `9007199254740993`, "9007199254740993"},
		{shown(codec.Int[int8]), `128`, "want an integer from -128 to 127, got 128"},
		{shown(codec.Int[uint64]), `-1`, "want an integer from 0 to 18446744073709551615, got -1"},
		{shown(codec.Float32[float32]), `1e39`, "want a number between ±3.4e+38, got 1e39"},
		{shown(codec.Any), `[9007199254740993,9007199254740992]`, "[9007199254740993 9.007199254740992e+15]"},
		{shown(codec.Any), `{"a":{"b":1,"b":2}}`, "a.b: repeated key; send it once"},
		{bigInt, `"1e30"`, "1" + strings.Repeat("0", 30)},
		{bigInt, `1e9999`, "want an integer of at most 10000 digits, written out in full, got 1e9999"},
		{shown(codec.Bytes), `"aGk="`, "[104 105]"},
		{shown(codec.Bytes), `"hi!"`, `want a base64 string, got "hi!"`},
		{shown(codec.Time), `"2026-03-14t15:00:00z"`, "2026-03-14 15:00:00 +0000 UTC"},
		{shown(codec.Time), `"2026-03-14T5:00:00Z"`, `want an RFC 3339 time such as "2026-03-14T15:00:00Z", got "2026-03-14T5:00:00Z"`},
		{shown(codec.Duration), `90`, `want a duration with a unit, such as "90s" or "1h30m", got 90`},
		{shown(codec.Text[netip.Addr]), `"::1"`, "::1"},
		{shown(codec.Unmarshal[[]int]), `["a"]`, "want a valid value, got an array; a JSON string does not fit the schema there"},
		{even, `4`, "2"},
		{even, `3`, "want a valid value, got 3; it is odd"},
		{pair, `[1]`, "want exactly 2 items, got 1"},
		{pair, `1`, "want an array, got 1"},
		{byNumber, `{"0":true, "-1": false}`, "map[-1:false 0:true]"},
		{byNumber, `{"0":true}`, "want exactly 2 entries, got 1"},
		{byNumber, `{"x":true,"0":true}`, `x: want an integer in a string as the key, got "x"`},
		{shown(readExpr), `{"of":{"op":"leaf"},"op":"not"}`, "2"},
		{shown(readExpr), `{"op":"not","of":` + wrap(`{"op":"leaf"}`) + `}`, "2"},
		{shown(readExpr), `{"op":"not","of":{}}`, `of.op: required but missing; want one of "not", "leaf"`},
		{shown(readExpr), `{"op":"not"}`, `of: required but missing; want an object`},
		{shown(readExpr), `{"op":"Leaf","x":1}`, `op: want one of "not", "leaf", got "Leaf"; did you mean "leaf"?`},
		{shown(readExpr), `{"op":"leaf","op":"not"}`, `op: repeated key; send it once`},
	} {
		if got := test.read(test.text); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestFormats(t *testing.T) {
	for name, texts := range map[string][2]string{
		"date":      {"2026-02-28", "2026-02-30"},
		"date-time": {"2026-03-14T15:00:00.5+01:00", "2026-03-14T15:00:00+24:00"},
		"email":     {"a.b@example.com", "A <a@example.com>"},
		"hostname":  {"a-b.example.com", "a_b.example.com"},
		"ipv4":      {"192.0.2.1", "::1"},
		"ipv6":      {"2001:db8::1", "fe80::1%eth0"},
		"uri":       {"mailto:a@example.com", "/page"},
		"uuid":      {"123e4567-E89B-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-42661417400g"},
	} {
		read := shown(func(d *codec.Decoder) string { return codec.Format(d, codec.String[string](d), name) })
		if good, bad := read(wrap(texts[0])), read(wrap(texts[1])); good != texts[0] || !strings.HasPrefix(bad, "want ") {
			t.Errorf("%s: got %q and %q", name, good, bad)
		}
	}
}
