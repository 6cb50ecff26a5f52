package uritemplate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/uritemplate"
)

func Example() {
	template, _ := uritemplate.Parse("notes://tag/{tag}{?limit}")
	fmt.Println(template.Match("notes://tag/to%20do?limit=5"))
	// Output: map[limit:5 tag:to do] true
}

func TestMatch(t *testing.T) {
	for _, c := range []struct{ template, uri, want string }{
		{"a://b.c", "a://b.c", "map[]"},
		{"a://b.c", "a://bxc", ""},
		{"a://{x}", "a://1+1%2F%2541", "map[x:1+1/%41]"},
		{"a://{x}", "a://ü@:,", "map[x:ü@:,]"},
		{"a://{x}", "a://1/2", ""},
		{"a://{x}", "a://", ""},
		{"a://{x}", "a://%zz", ""},
		{"a://{x}", "a://1?y=2", ""},
		{"a://{+x}/raw", "a://1/2/raw", "map[x:1/2]"},
		{"a://{x}.{y}", "a://1.2.3", "map[x:1.2 y:3]"},
		{"a://b{?x,y}", "a://b", "map[]"},
		{"a://b{?x,y}", "a://b?y=2&x=%26", "map[x:& y:2]"},
		{"a://b{?x,y}", "a://b?x=1&x=2", ""},
		{"a://{x}{?y}", "a://1?x=2", ""},
	} {
		template, err := uritemplate.Parse(c.template)
		if err != nil {
			t.Fatal(err)
		}
		if values, ok := template.Match(c.uri); ok != (c.want != "") || ok && fmt.Sprint(values) != c.want {
			t.Errorf("%s on %s: got %v, %v; want %q", c.template, c.uri, values, ok, c.want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"notes/{id}": "scheme", "a://b c": "write %20", "a://100%": "write %25", "a://{x": "never closed", "a://x}": "cannot hold",
		"a://{}": "no variable", "a://{x*}": "{+name}", "a://{x,y}": "no variable", "a://{x}/{x}": "twice",
		"a://{x}{y}": "nothing tells", "a://b{?x}/c": "come last", "a://b?c{?x}": "whole query",
	} {
		if _, err := uritemplate.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
