package jsonedit_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/generator/internal/jsonedit"
)

// Each case is the text after s.n has been set to [1], with «» around what was added.
var additions = []string{
	"{«\n  \"s\": {\n    \"n\": [\n      1\n    ]\n  }\n»}\n",
	`{"s":{"a":1«,"n":[1]»}}`,
	`{"s":{"a":1},"s":{«"n":[1]»}} // the last counts`,
	"\ufeff{\r\n\t\"s\": {\r\n\t\t\"a\": 1«,» // why  \r\n\t\t// \"b\": 2«\r\n\t\t\"n\": [\r\n\t\t\t1\r\n\t\t]»\r\n\t}\r\n}",
	"{\n    \"z\": 1e400,\n    \"\\u0073\": {\n        \"a\": {},«\n        \"n\": [\n            1\n        ],»\n\n    },\n}\n",
	"// top\n{\n \"s\": {«\n  \"n\": [\n   1\n  ]\n »}, /* } */\n \"t\": \"//\"\n}",
}

func TestSetOnlyAdds(t *testing.T) {
	for _, marked := range additions {
		d, err := jsonedit.Parse([]byte(original(marked)))
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			err := d.Set([]int{1}, "s", "n")
			if want := strings.NewReplacer("«", "", "»", "").Replace(marked); err != nil || string(d.Bytes()) != want {
				t.Errorf("got  %q, %v\nwant %q", d.Bytes(), err, want)
			}
		}
	}
}

func original(marked string) (text string) {
	for part := range strings.SplitSeq(marked, "»") {
		kept, _, _ := strings.Cut(part, "«")
		text += kept
	}
	return text
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\" 1}": "line 2, column 5", "[]": "not a JSON object", `{"s":[]}`: `"s" is not an object`, "\xff\xfe{\x00}\x00": "UTF-16", "{}{}": "after top-level",
	} {
		d, err := jsonedit.Parse([]byte(text))
		if err == nil {
			err = d.Set(1, "s", "n")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzSet(f *testing.F) {
	for _, marked := range additions {
		f.Add(original(marked))
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := jsonedit.Parse([]byte(text))
		if err != nil || d.Set("new", "s", "n") != nil {
			return
		}
		before, _ := jsonedit.Parse([]byte(text))
		if d.Get("s", "n") != "new" || !reflect.DeepEqual(d.Get("s", "a"), before.Get("s", "a")) {
			t.Errorf("%q became %q", text, d.Bytes())
		}
	})
}
