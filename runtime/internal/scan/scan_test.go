package scan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

func TestErrorsNameThePlace(t *testing.T) {
	const cutOff = "the JSON is cut off before its end; send it again in full"
	for text, want := range map[string]string{
		`{"a" 1}`:    `the JSON is broken at byte 6: want ':', got '1'`,
		`{"a":1,}`:   `the JSON is broken at byte 8: want a key in double quotes, got '}'`,
		`{'a':1}`:    `the JSON is broken at byte 2: want a key in double quotes, got '\''`,
		`[1 2]`:      `the JSON is broken at byte 4: want ',' or ']', got '2'`,
		`[1,]`:       `the JSON is broken at byte 4: want a value, got ']'`,
		`[01]`:       `the JSON is broken at byte 3: want ',' or ']', got '1'`,
		`[1.e2]`:     `the JSON is broken at byte 4: want a digit, got 'e'`,
		`[True]`:     `the JSON is broken at byte 2: want a value, got 'T'`,
		`[nul]`:      `the JSON is broken at byte 5: want null, got ']'`,
		`{} é`:       `the JSON is broken at byte 4: want nothing more, got 'é'`,
		"{}\x00":     `the JSON is broken at byte 3: want nothing more, got '\x00'`,
		"\"a\nb\"":   `the JSON is broken at byte 3: want an escape such as \n in place of a control character, got '\n'`,
		`"\x41"`:     `the JSON is broken at byte 3: want an escape that JSON knows, got 'x'`,
		`"\u12g4"`:   `the JSON is broken at byte 6: want a hexadecimal digit, got 'g'`,
		``:           cutOff,
		`{"a":"b\`:   cutOff,
		`{"a":"\u00`: cutOff,
	} {
		if err := scan.Valid(text, 0); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	const text = `{"a": [true, false, null, -1.5e+3, "é\n\u00e9"], "b": {}}`
	for n := range len(text) {
		if err := scan.Valid(text[:n], 0); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("%q: got %v", text[:n], err)
		}
	}
}

func TestDepth(t *testing.T) {
	deepest := strings.Repeat("[", scan.MaxDepth) + strings.Repeat("]", scan.MaxDepth)
	if err := scan.Valid(deepest, 0); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := scan.Valid(deepest, 1); !errors.Is(err, scan.ErrTooDeep) {
		t.Errorf("past the limit: got %v", err)
	}
	if err := scan.Valid("["+strings.Repeat("[],", 2*scan.MaxDepth)+"[]]", 0); err != nil {
		t.Errorf("siblings count as levels: %v", err)
	}
}

func TestPlainStopsAtEverySpecialByteInEveryPlace(t *testing.T) {
	const size = 20
	for c := range 256 {
		special := c < ' ' || c == '"' || c == '\\' || c >= 0x80
		for at := range size {
			text := []byte(strings.Repeat(" !#]", size/4))
			text[at] = byte(c)
			want := size
			if special {
				want = at
			}
			if got := scan.Plain(string(text), 0); got != want {
				t.Fatalf("%q: got %d, want %d", text, got, want)
			}
		}
	}
}

func TestInteger(t *testing.T) {
	for number, want := range map[string]string{
		"3": "3", "3.0": "3", "3e0": "3", "30e-1": "3", "0.03E+2": "3", "-1.50e1": "-15", "1e4": "10000",
		"-0": "0", "0e99999999999999999999": "0", "0.0e-5": "0",
		"3.5": "", "31e-1": "", "1e5": "", "100000": "", "1e99999999999999999999": "", "1e-99999999999999999999": "",
	} {
		if got, ok := scan.Integer(number, 5); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", number, got, ok, want)
		}
	}
}

func TestLookaheadSparesASecondScan(t *testing.T) {
	inner := `["` + strings.Repeat("a", 200) + `"]`
	s := scan.Scanner{Text: "[[" + inner + "]]"}
	ahead := s.Lookahead()
	ahead.Skip()
	// Damage that only a second scan of the inner array would meet.
	s.Text = strings.Replace(s.Text, "a", "\n", 1)
	if s.Skip(); s.Err != nil || s.Pos != len(s.Text) || s.Depth != 0 {
		t.Errorf("stopped at byte %d, depth %d: %v", s.Pos, s.Depth, s.Err)
	}
}
