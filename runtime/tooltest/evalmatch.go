package tooltest

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A want is a call that a case expects, with those arguments that matter.
type want struct {
	tool string
	args *jsontree.Value
}

// want refuses what no model could get right, before one is paid to try.
func (v *evaluation) want(call runtime.Call) (want, error) {
	if v.tools[call.Name] == nil {
		return want{}, fmt.Errorf("the caller has no tool named %q; %s", call.Name, nearest.Advice(call.Name, v.names))
	}
	args, err := jsontree.Parse(cmp.Or(strings.TrimSpace(string(call.Args)), "{}"))
	if err != nil || args.Kind != jsontree.Object {
		return want{}, fmt.Errorf(`the arguments of %s are not a JSON object; write them as in %[1]s {"key": "value"}`, call.Name)
	}
	if err := checkKeys(expand(v.schemas[call.Name]), args); err != nil {
		return want{}, fmt.Errorf("%s: %w", call.Name, err)
	}
	return want{call.Name, args}, nil
}

func checkKeys(p place, value *jsontree.Value) error {
	for _, item := range value.Items {
		if err := checkKeys(p.items(), item); err != nil {
			return err
		}
	}
	for _, member := range value.Members {
		inner := p.property(member.Key)
		if keys := p.keys(); inner == nil && keys != nil {
			return fmt.Errorf("it has no argument %q; %s", member.Key, nearest.KeyAdvice(member.Key, keys))
		}
		if err := checkKeys(inner, member.Value); err != nil {
			return err
		}
	}
	return nil
}

func (v *evaluation) describe(w want) string {
	if len(w.args.Members) == 0 {
		return w.tool
	}
	return w.tool + " " + string(v.maskArgs(v.tools[w.tool], w.args.Append(nil)))
}

// judge reports whether a reply has the wanted calls and no others. Its reasons are what the calls alone do not make plain.
func (v *evaluation) judge(wants []want, r reply) (right bool, reasons []string) {
	right = r.Fault == "" && len(r.Calls) == len(wants)
	for _, call := range r.Calls {
		if call.Refused != "" {
			right, reasons = false, append(reasons, "refused: "+call.Refused)
		}
	}
	if reasons != nil {
		return false, reasons
	}
	paired := pair(len(wants), len(r.Calls), func(w, c int) bool {
		return wants[w].tool == r.Calls[c].Tool && v.difference(wants[w], r.Calls[c]) == ""
	})
	for w, wanted := range wants {
		if slices.Contains(paired, w) {
			continue
		}
		right = false
		for c, call := range r.Calls {
			if paired[c] < 0 && call.Tool == wanted.tool {
				paired[c], reasons = w, append(reasons, v.difference(wanted, call))
				break
			}
		}
	}
	return right, reasons
}

// pair returns for each call the want that it meets, or -1. A want gives up its call to another if it can have a different one.
func pair(wants, calls int, meets func(want, call int) bool) []int {
	paired := slices.Repeat([]int{-1}, calls)
	var seat func(want int, tried []bool) bool
	seat = func(want int, tried []bool) bool {
		for call := range calls {
			if tried[call] || !meets(want, call) {
				continue
			}
			if tried[call] = true; paired[call] < 0 || seat(paired[call], tried) {
				paired[call] = want
				return true
			}
		}
		return false
	}
	for want := range wants {
		seat(want, make([]bool, calls))
	}
	return paired
}

// difference names the first argument in which a call is not as wanted, or returns "".
func (v *evaluation) difference(w want, call madeCall) string {
	got, _ := jsontree.Parse(string(call.Args)) // nil differs from any object
	if path, differs := v.differs(expand(v.schemas[w.tool]), w.args, got); differs {
		return "wrong: " + cmp.Or(strings.TrimPrefix(path, "."), "the arguments")
	}
	return ""
}

func (v *evaluation) differs(p place, want, got *jsontree.Value) (path string, _ bool) {
	if want.Kind == jsontree.Null {
		isDefault := func(schema *jsontree.Value) bool {
			value := schema.Get("default")
			return value != nil && v.equal(p, value, got)
		}
		return "", got != nil && got.Kind != jsontree.Null && !slices.ContainsFunc(p, isDefault)
	}
	switch {
	case got == nil:
		return "", true
	case got.Is(secret.Hidden) && got.Kind == jsontree.String && p.isSecret():
		return "", false
	case got.Kind != want.Kind || len(got.Items) != len(want.Items):
		return "", true
	}
	for i, item := range want.Items {
		if path, differs := v.differs(p.items(), item, got.Items[i]); differs {
			return fmt.Sprintf("[%d]%s", i, path), true
		}
	}
	for _, member := range want.Members {
		if path, differs := v.differs(p.property(member.Key), member.Value, got.Get(member.Key)); differs {
			return "." + member.Key + path, true
		}
	}
	return "", want.Text != got.Text && !p.meansTheSame(want, got) && v.mask(want.Text) != got.Text
}

// equal is for values in which every key matters.
func (v *evaluation) equal(p place, a, b *jsontree.Value) bool {
	if a.Kind == jsontree.Null {
		return b.Kind == jsontree.Null
	}
	_, differs := v.differs(p, a, b)
	return !differs && len(a.Members) == len(b.Members)
}

// A place is the schemas that may describe one value of the arguments.
type place []*jsontree.Value

// expand follows references and the branches of unions.
func expand(schemas ...*jsontree.Value) (p place) {
	for len(schemas) > 0 {
		schema := schemas[0]
		if schemas = schemas[1:]; schema != nil && !schema.Is("false") && !slices.Contains(p, schema) {
			p = append(p, schema)
			schemas = slices.Concat(schemas, []*jsontree.Value{schema.Ref()}, schema.Get("anyOf").List(), schema.Get("oneOf").List(), schema.Get("allOf").List())
		}
	}
	return p
}

func (p place) inner(of func(schema *jsontree.Value) *jsontree.Value) place {
	var schemas []*jsontree.Value
	for _, schema := range p {
		schemas = append(schemas, of(schema))
	}
	return expand(schemas...)
}

func (p place) items() place {
	return p.inner(func(schema *jsontree.Value) *jsontree.Value { return schema.Get("items") })
}

func (p place) property(key string) place {
	return p.inner(func(schema *jsontree.Value) *jsontree.Value {
		return cmp.Or(schema.Get("properties").Get(key), schema.Get("additionalProperties"))
	})
}

// keys returns those that the schemas list, or nil if patterns allow others.
func (p place) keys() (keys []string) {
	for _, schema := range p {
		if schema.Get("patternProperties") != nil {
			return nil
		}
		for _, property := range schema.Get("properties").Entries() {
			keys = append(keys, property.Key)
		}
	}
	return keys
}

func (p place) isSecret() bool {
	return slices.ContainsFunc(p, func(schema *jsontree.Value) bool {
		return string(conform.MaskValue(schema, []byte(`""`))) != `""`
	})
}

// meansTheSame compares two spellings of a number, an instant or a duration.
func (p place) meansTheSame(a, b *jsontree.Value) bool {
	if a.Kind == jsontree.Number {
		x, isX := new(big.Rat).SetString(a.Text)
		y, isY := new(big.Rat).SetString(b.Text)
		return isX && isY && x.Cmp(y) == 0
	}
	return slices.ContainsFunc(p, func(schema *jsontree.Value) bool {
		switch pattern := schema.Get("pattern"); {
		case schema.Get("format").Is("date-time"):
			x, errX := time.Parse(time.RFC3339, a.Text)
			y, errY := time.Parse(time.RFC3339, b.Text)
			return errX == nil && errY == nil && x.Equal(y)
		case schema.Get("format").Is("uuid"):
			return strings.EqualFold(a.Text, b.Text)
		case pattern != nil && strings.Contains(pattern.Text, "|ms|s|m|h)"): // the units in the pattern of a time.Duration
			x, errX := time.ParseDuration(a.Text)
			y, errY := time.ParseDuration(b.Text)
			return errX == nil && errY == nil && x == y
		}
		return false
	})
}
