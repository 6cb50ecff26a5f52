package dialect_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

func TestToolNamesComeBack(t *testing.T) {
	long := strings.Repeat("n", 200)
	var tools []*runtime.Tool
	for _, name := range []string{"files.read", "files_read", "files/read", "3d", "天気", "予報", long + "a", long + "b"} {
		tools = append(tools, tool(name, `{}`))
	}
	for d, pattern := range map[dialect.Dialect]string{
		dialect.OpenAI: `^[\w-]{1,64}$`, dialect.Anthropic: `^[\w-]{1,128}$`, dialect.Gemini: `^[A-Za-z_][\w.:-]{0,127}$`,
	} {
		set, accepted := lower(t, d, tools...), regexp.MustCompile(pattern)
		for i, definition := range set.Definitions {
			function, _ := open(t, definition)
			own, sent := tools[i].Name, function.Get("name").Text
			if !accepted.MatchString(sent) || accepted.MatchString(own) && sent != own {
				t.Errorf("%s: %s is sent as %s", d, own, sent)
			}
			if back, out := set.Restore(runtime.Call{Name: sent}), set.Translate(runtime.Call{Name: own}); back.Name != own || out.Name != sent {
				t.Errorf("%s: %s and %s became %s and %s", d, sent, own, back.Name, out.Name)
			}
		}
		if gone := set.Translate(runtime.Call{Name: "a tool that is gone"}); !accepted.MatchString(gone.Name) {
			t.Errorf("%s: got %q", d, gone.Name)
		}
	}
}

func TestPropertyNamesComeBack(t *testing.T) {
	set := lower(t, dialect.Gemini, tool("f", `{"properties":{
		"user-id":{"type":"integer"}, "2fa":{"type":"array","items":{"$ref":"#"}},
		"labels":{"additionalProperties":{"properties":{"user-id":{"type":"string"}}}}, "raw":{}}}`))
	const (
		ours   = `{"user-id":1,"2fa":[{"user-id":2}],"labels":{"user_id":{"user-id":"a"},"user-id":{}},"raw":{"user_id":1.50}}`
		theirs = `{"user_id":1,"_2fa":[{"user_id":2}],"labels":{"user_id":{"user_id":"a"},"user-id":{}},"raw":{"user_id":1.50}}`
	)
	if got := set.Restore(runtime.Call{Name: "f", Args: []byte(theirs)}).Args; string(got) != ours {
		t.Errorf("restored %s", got)
	}
	if got := set.Translate(runtime.Call{Name: "f", Args: []byte(ours)}).Args; string(got) != theirs {
		t.Errorf("translated %s", got)
	}
}

func TestRestore(t *testing.T) {
	f := tool("f", `{"properties":{"id":{"type":"integer"},"mass":{"type":"number"},"note":{"type":["string","null"]},
		"to":{"properties":{"zip code":{"type":"string"}}}}}`)
	const refused = `"The call did not run: an integer near 9007199254740992 is too large to arrive exactly. Send its digits as a string."`
	for _, c := range []struct {
		dialect    dialect.Dialect
		args, want string
	}{
		{dialect.OpenAIStrict, `{"id":9007199254740993,"mass":null,"note":null,"to":{"zip code":null}}`, `{"id":9007199254740993,"to":{}}`},
		{dialect.OpenAIStrict, `{"id":1,"to":{"zip`, `{"id":1,"to":{"zip`},
		{dialect.OpenAI, `{ "note": null }`, `{ "note": null }`},
		{dialect.Anthropic, `{"note":null,"to":"{\"zip_code\":\"1\"}"}`, `{"note":null,"to":"{\"zip code\":\"1\"}"}`},
		{dialect.Gemini, `{"id":9007199254740991,"mass":602200000000000000000}`, `{"id":9007199254740991,"mass":602200000000000000000}`},
		{dialect.Gemini, `{"id":"9007199254740993"}`, `{"id":"9007199254740993"}`},
		{dialect.Gemini, `{"id":9007199254740992}`, refused},
		{dialect.Gemini, `{"undeclared":[9007199254740992]}`, refused},
	} {
		if got := lower(t, c.dialect, f).Restore(runtime.Call{Name: "f", Args: []byte(c.args)}).Args; string(got) != c.want {
			t.Errorf("%s of %s: got %s, want %s", c.dialect, c.args, got, c.want)
		}
	}
}
