package conform_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

var schema, _ = jsontree.ParseSchema([]byte(`{"type":"object","$defs":{"ring":{"$ref":"#/$defs/ring"},"fork":{"anyOf":[{"$ref":"#/$defs/fork"},{"type":"integer"}]}},
	"properties":{"n":{"type":"integer","default":1},"self":{"$ref":"#"},"ring":{"$ref":"#/$defs/ring"},"fork":{"$ref":"#/$defs/fork"},
		"page":{"type":"object","default":{},"properties":{"size":{"type":"integer","default":5}}},
		"list":{"type":"array","items":{"$ref":"#"}},"key":{"writeOnly":true}}}`))

func TestDefaultsAreSpelledOutAtEveryLevel(t *testing.T) {
	got, err := conform.Arguments(schema, []byte(`{"list":[{"page":{"size":0},"n":null}],"fork":"2","ring":"3"}`), conform.Options{Defaults: true})
	if want := `{"n":1,"ring":"3","fork":2,"page":{"size":5},"list":[{"n":1,"page":{"size":0}}]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

// The plain form is JSON, and is its own plain form, or what a person approved would differ from what runs.
func FuzzThePlainFormIsFinal(f *testing.F) {
	for _, seed := range []string{``, `"{}"`, `{"z":1.50,"self":"{\"n\":\"1e2\"}","key":[1]}`, `{"list":[{"n":null},"{}"],"fork":-0.0}`, `{"a":"\ud800`} {
		f.Add([]byte(seed), true, false)
	}
	f.Fuzz(func(t *testing.T, args []byte, defaults, equate bool) {
		if masked, _ := conform.Mask(schema, args); !json.Valid(masked) {
			t.Errorf("masked as %s", masked)
		}
		opts := conform.Options{Defaults: defaults, Equate: equate}
		plain, err := conform.Arguments(schema, args, opts)
		if err != nil {
			return
		}
		if again, err := conform.Arguments(schema, plain, opts); err != nil || !json.Valid(plain) || !bytes.Equal(again, plain) {
			t.Errorf("got %s, then %s, %v", plain, again, err)
		}
	})
}

func TestWhatIsStoredFollowsNoAnchor(t *testing.T) {
	anchored, _ := jsontree.ParseSchema([]byte(`{"properties":{"n":{"$ref":"#n"}},"$defs":{"n":{"$anchor":"n","type":"integer"}}}`))
	args := []byte(`{"n":"1"}`)
	if meaning, err := conform.MeaningOf(anchored, args); err != nil || len(meaning.Given) > 0 {
		t.Errorf("the meaning is %v, %v", meaning, err)
	}
	if key, err := conform.Arguments(anchored, args, conform.Options{Equate: true}); err != nil || string(key) != string(args) {
		t.Errorf("the cache's form is %s, %v", key, err)
	}
}

func TestWordsForNullAndBooleans(t *testing.T) {
	schema, _ := jsontree.ParseSchema([]byte(`{"required":["must"],"properties":{"must":{"type":["integer","null"]},
		"n":{"type":"integer","default":1},"text":{"type":["string","null"]},"any":{},"list":{"type":"array","items":{"type":"boolean"}}}}`))
	for args, want := range map[string]string{
		`{"must":"null","n":"None","list":"NULL"}`:  `{"must":null,"n":1}`,
		`{"n":"","text":"null","any":"None"}`:       `{"n":"","text":"null","any":"None"}`,
		`{"any":"True","list":["True","null","1"]}`: `{"n":1,"any":"True","list":[true,"null","1"]}`,
	} {
		if got, err := conform.Arguments(schema, []byte(args), conform.Options{Defaults: true}); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", args, got, err, want)
		}
		if got, err := conform.Arguments(schema, []byte(args), conform.Options{Strict: true}); err != nil || string(got) != args {
			t.Errorf("%s: when strict, got %s, %v", args, got, err)
		}
	}
}
