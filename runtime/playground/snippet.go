package playground

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

var plainWord = regexp.MustCompile(`^[\w./,:@+-]+$`)

// command returns the line by which a POSIX shell makes the call.
func command(start []string, name, args string) string {
	if start == nil {
		return ""
	}
	words := append(append([]string{}, start...), name, args)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

const (
	testOfSuccess = `func Test%s(t *testing.T) {
	got := tooltest.Call[json.RawMessage](t, %s)
	if want := %s; string(got) != want {
		t.Errorf("got %%s, want %%s", got, want)
	}
}
`
	testOfFailure = `func Test%s(t *testing.T) {
	tooltest.Fail(t, runtime.%s, %s)
}
`
)

// goTest returns a test which expects the call to end as it did, given the same decisions.
func (c *call) goTest(v callView, mask func(string) string) string {
	if c.origin.Constructor == "" || !c.ended() || c.state == cancelled || c.state == string(runtime.Pending) {
		return ""
	}
	arguments := c.origin.Constructor + ", " + literal(v.Args)
	if c.decisions != nil {
		arguments += ",\n\t\ttooltest.Decide(t"
		for _, d := range c.decisions {
			arguments += ", " + c.decisionLiteral(d, mask)
		}
		arguments += ")"
	}
	if c.state == succeeded {
		return fmt.Sprintf(testOfSuccess, exported(c.name), arguments, literal(v.JSON))
	}
	return fmt.Sprintf(testOfFailure, exported(c.name), exported(c.state), arguments)
}

func (c *call) decisionLiteral(d runtime.Decision, mask func(string) string) string {
	var fields []string
	add := func(has bool, field string) {
		if has {
			fields = append(fields, field)
		}
	}
	add(d.Approve, "Approve: true")
	add(d.Args != nil, "Args: []byte("+literal(c.maskArgs(d.Args, mask))+")")
	add(d.Input != nil, "Input: []byte("+literal(string(secret.InJSON(d.Input, mask)))+")")
	add(d.Deny, "Deny: true")
	add(d.Reason != "", "Reason: "+strconv.Quote(mask(d.Reason)))
	add(d.Failure != "", "Failure: "+strconv.Quote(mask(d.Failure)))
	if d.Result != nil {
		add(true, "Result: &runtime.Result{JSON: []byte("+literal(maskJSON(maskResult(c.tool.OutputSchema, d.Result.JSON), mask))+")}")
	}
	return "runtime.Decision{" + strings.Join(fields, ", ") + "}"
}

func literal(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

var wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)

// exported turns get_weather into GetWeather.
func exported(name string) (identifier string) {
	for _, word := range wordPattern.FindAllString(name, -1) {
		identifier += strings.ToUpper(word[:1]) + word[1:]
	}
	return identifier
}
