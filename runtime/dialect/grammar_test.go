package dialect_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// sentFor returns what a dialect sends for an argument of the schema x.
func sentFor(t *testing.T, d dialect.Dialect, x string, strict bool) *jsontree.Value {
	subject := tool("t", taking(x))
	subject.Config.Strict = &strict
	_, schema := open(t, lower(t, d, subject).Definitions[0])
	return schema.Get("properties").Get("x")
}

func matching(pattern string) string { return fmt.Sprintf(`{"type":"string","pattern":%q}`, pattern) }

func TestPatternsAreSentAsAGrammarTakesThem(t *testing.T) {
	for pattern, want := range map[string]string{ // "" is in words
		`^[a-z0-9-]{3,}\.(com|org)$`: `^[a-z0-9-]{3,}\.(com|org)$`,
		`^\d{3}-\w+$`:                `^[0-9]{3}-[0-9A-Z_a-z]+$`,
		`^(?:a\/)+?[\-x]v\.?$`:       `^(a/)+[\x2dx]v[.]?$`,
		`a`:                          "", `^a`: "", `^a|b$`: "", `^$`: "", `^.+$`: "", `^[^/]$`: "", `^\s$`: "", `^\S$`: "", `^"$`: "",
		`^(?!a)b$`: "", `^\ba$`: "", `^(a*)*$`: "", `^\p{L}$`: "", `^a{0}$`: "", `^((a|bc)+d){1000}$`: "",
	} {
		for _, strict := range []bool{false, true} {
			sent := sentFor(t, dialect.OpenAI, matching(pattern), strict)
			if want != "" && !sent.Get("pattern").Is(want) ||
				want == "" && (sent.Get("pattern") != nil || !sent.Get("description").Is("Must match the pattern "+pattern)) {
				t.Errorf("%s: got %s, want %q", pattern, sent, want)
			}
		}
	}
	for _, d := range []dialect.Dialect{dialect.OpenAIStrict, dialect.OpenAIResponses, dialect.Anthropic} {
		if sent := sentFor(t, d, matching(`\d`), true); !sent.Get("pattern").Is(`\d`) {
			t.Errorf("%s enforces any pattern, and got %s", d, sent)
		}
	}
}

func randomPattern(random *rand.Rand, depth int) (pattern string) {
	pick := func(words string) string {
		all := strings.Split(words, " ")
		return all[random.IntN(len(all))]
	}
	for range 1 + random.IntN(3) {
		atom := pick(`a b ab 1 - ] } é \. \- \/ \$ \^ \[ \d \w [ab] [Aa] [a-] [\w-.] [\]^] [+-/]`)
		if depth > 0 && random.IntN(3) == 0 {
			atom = pick(`( (?: (?i:`) + randomPattern(random, depth-1) + pick(`) ) |) |a) |\d1)`)
		}
		pattern += atom + pick(`     ? * + +? {2} {0,2} {1,} {,1}`)
	}
	return pattern
}

func TestRewrittenPatternMeansTheSame(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(3, 4)), []rune(`aaabbA11-]}é./$^[_,`)
	matched := 0
	for range 500 {
		pattern := "^" + randomPattern(random, 1) + "$"
		sent := sentFor(t, dialect.OpenAI, matching(pattern), false).Get("pattern")
		if sent == nil {
			continue
		}
		own, rewritten := regexp.MustCompile(pattern), regexp.MustCompile(sent.Text)
		for range 200 {
			text := make([]rune, random.IntN(5))
			for i := range text {
				text[i] = letters[random.IntN(len(letters))]
			}
			if matches := own.MatchString(string(text)); matches != rewritten.MatchString(string(text)) {
				t.Fatalf("%s and %s differ on %q", own, rewritten, string(text))
			} else if matches {
				matched++
			}
		}
	}
	if matched < 1000 {
		t.Errorf("only %d texts matched", matched)
	}
}

func TestWhatAGrammarCannotCountIsInWords(t *testing.T) {
	for x, want := range map[string]string{
		`{"type":"string","minLength":1999,"maxLength":2000}`:           `{"type":"string","description":"Length in characters: at most 2000.","minLength":1999}`,
		`{"type":"array","items":{"type":"null"},"maxItems":500}`:       `{"type":"array","description":"Number of items: at most 500.","items":{"type":"null"}}`,
		`{"type":"integer","minimum":0,"maximum":18446744073709551615}`: `{"type":"integer","description":"At most 18446744073709551615.","minimum":0}`,
		`{"type":"integer","exclusiveMinimum":1,"exclusiveMaximum":2}`:  `{"type":"integer","description":"Less than 2.","exclusiveMinimum":1}`,
		`{"type":"number","maximum":1e38}`:                              `{"type":"number","maximum":1e38}`,
		`{"default":[{"$ref":"a"}]}`:                                    `{"description":"Default: [{\"$ref\":\"a\"}]."}`,
	} {
		if got := sentFor(t, dialect.OpenAI, x, false).String(); got != want {
			t.Errorf("%s:\n got %s\nwant %s", x, got, want)
		}
	}
}

func TestNamesThatAGrammarWouldConfuseAreChanged(t *testing.T) {
	const schema = `{"properties":{"$ref":{"$ref":"#/$defs/Node"}},"$defs":{"Node":{"type":"array","items":{"$ref":"#/$defs/Node"}}}}`
	set := lower(t, dialect.OpenAI, tool("a", schema), tool("b", schema))
	for i, name := range []string{"Node", "Node_1"} {
		sent := accepted(t, dialect.OpenAI, set.Definitions[i])
		if !sent.Get("properties").Get("_ref").Get("$ref").Is("#/$defs/" + name) {
			t.Errorf("got %s, want a reference to %s", sent, name)
		}
	}
	if call := set.Restore(runtime.Call{Name: "b", Args: []byte(`{"_ref":[]}`)}); string(call.Args) != `{"$ref":[]}` {
		t.Errorf("the tool gets %s", call.Args)
	}
}
