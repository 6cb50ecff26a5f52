package clip

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestSmallValuesSurviveBesideALongList(t *testing.T) {
	text := `{"rows":[` + strings.Repeat(`{"name":"abcdefghijklmnopqrstuvwxyz"},`, 99) + `{}],"next":"page-2"}`
	want := `{"rows":[` + strings.Repeat(`{"name":"abcdefghijklmnopqrstuvwxyz"},`, 3) + `"[cut here: 97 of 100 items are left out]"],"next":"page-2"}`
	if got := Result(text, 300, ""); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPathsAndOffsets(t *testing.T) {
	const text = ` {"a/b": [1, {"c": "héllo"}], "d": null} `
	for _, c := range []struct {
		text, path string
		offset     int
		want       string
	}{
		{text, "/a~1b/1/c", 2, "éllo"},
		{text, "a~1b", 1, `[{"c": "héllo"}]`},
		{text, "/", 1, `{"d":null}`},
		{text, "/d", 0, "null"},
		{text, "/e", 0, `the path has "e" where there are 2 keys, such as "a/b", "d"`},
		{text, "/a~1b/2", 0, `the path has "2" where there is a list of 2 items, counted from 0`},
		{text, "/d/e", 0, `the path goes on with "e" past a value that has no parts`},
		{text, "", 2, "the offset 2 is outside the 2 keys there"},
		{"{plain", "/", 1, "plain"},
		{`{"": 1}`, "/", 0, "1"},
		{text + PartNote("of 9"), "/d", 0, "null\n[this is only a part: of 9]"},
		{"{plain", "", 6, "the offset 6 is outside the 6 bytes there"},
		{"{plain", "/a", 0, "the result is text and has no paths; give only an offset, in bytes"},
	} {
		got, err := Page(c.text, c.path, c.offset, 1000, "")
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q from %d: got %s", c.path, c.offset, got)
		}
	}
}

func TestANoteGivesOnlyAPlaceThatCanBeRead(t *testing.T) {
	long := strings.Repeat("x", 5000)
	if got, err := Page(`{"a":"`+long+`"}`, "/", 0, 1000, "read on"); err != nil || !strings.Contains(got, "read on, path /a and offset") {
		t.Errorf("from the path /, got %s, %v", got, err)
	}
	if got := Result(`{"`+long+`":1}`, 1000, "read on"); strings.Contains(got, "read on") {
		t.Errorf("no offset leads into a key, but got %s", got)
	}
}

func TestOddJSONStaysValidAndShort(t *testing.T) {
	long := strings.Repeat("7", 50_000)
	for name, text := range map[string]string{
		"deep": strings.Repeat("[", 200) + long + strings.Repeat("]", 200), "too deep": strings.Repeat("[", 5000) + strings.Repeat("]", 5000),
		"key": `{"` + long + `":"` + long + `"}`, "escapes": `["` + strings.Repeat(`\u0000`, 9000) + `"]`, "spaces": "[1" + strings.Repeat(" ", 9000) + "]",
	} {
		for _, limit := range []int{1, 1000} {
			if got := Result(text, limit, "read on"); !json.Valid([]byte(got)) || len(got) > max(limit, 600) {
				t.Errorf("%s, within %d: got %d bytes: %.700s", name, limit, len(got), got)
			}
		}
	}
}

func randomValue(r *rand.Rand, depth int) any {
	size := r.IntN(1 + r.IntN(16))
	switch kind := r.IntN(4); {
	case depth == 0 || kind == 0 && depth < 3:
		return strings.Repeat("é\"\n<x", size*r.IntN(size+1))
	case kind == 1 && depth < 3:
		return float64(size)
	case kind == 2:
		items := []any{}
		for range size {
			items = append(items, randomValue(r, depth-1))
		}
		return items
	}
	keys := map[string]any{}
	for i := range size {
		keys[fmt.Sprint("k/~", i)] = randomValue(r, depth-1)
	}
	return keys
}

var notePattern = regexp.MustCompile(`\n?\[cut here: [^;]*; more(?:, path (\S+))? and offset (\d+)\]$`)

// rebuild returns the value at a path by following the notes alone.
func rebuild(t *testing.T, text, path string, offset, limit int, isString bool) any {
	page, err := Page(text, path, offset, limit, "more")
	if err != nil {
		t.Fatal(err)
	}
	var mend func(value any) any
	next := func(value any) (note []string, from int) {
		words, _ := value.(string)
		if note = notePattern.FindStringSubmatch(words); note != nil {
			from, _ = strconv.Atoi(note[2])
		}
		return note, from
	}
	mend = func(value any) any {
		switch v := value.(type) {
		case string:
			if note, from := next(v); note != nil {
				whole, _ := follow(text, note[1])
				if whole[0] != '"' {
					return rebuild(t, text, note[1], from, limit, false)
				}
				start := strings.TrimSuffix(v, note[0])
				if !isString && note[0][0] == '\n' { // the line break is the value's own
					start += "\n"
				}
				return start + rebuild(t, text, note[1], from, limit, true).(string)
			}
		case []any:
			for i, item := range v {
				if note, from := next(item); note != nil && strings.Contains(note[0], " items ") {
					return append(v[:i], rebuild(t, text, note[1], from, limit, false).([]any)...)
				}
				v[i] = mend(item)
			}
		case map[string]any:
			note, from := next(v["..."])
			delete(v, "...")
			for key, member := range v {
				v[key] = mend(member)
			}
			if note != nil {
				for key, member := range rebuild(t, text, note[1], from, limit, false).(map[string]any) {
					v[key] = member
				}
			}
		}
		return value
	}
	if isString {
		return mend(page)
	}
	var value any
	if err := json.Unmarshal([]byte(page), &value); err != nil || len(page) > limit {
		t.Fatalf("%v, in %d bytes of %d: %s", err, len(page), limit, page)
	}
	return mend(value)
}

func TestTheNotesLeadToAllThatWasCut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		want := randomValue(r, 3)
		text, _ := json.Marshal(want)
		if got := rebuild(t, string(text), "", 0, 600+r.IntN(4000), false); !reflect.DeepEqual(want, got) {
			t.Fatalf("%s came back as %v", text, got)
		}
	}
}
