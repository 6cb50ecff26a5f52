package analyze

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// literal returns the JSON that an option's value means for t. What is not JSON
// becomes a string, so that the check which follows can say what was wanted.
func literal(t *ir.Type, option directive.Option) json.RawMessage {
	core := t.Core()
	var compact bytes.Buffer
	isJSON := json.Compact(&compact, []byte(option.Value)) == nil
	switch kind := core.JSONType(); {
	case kind == "array" && option.Form == directive.Bare && !strings.HasPrefix(option.Value, "["):
		var items []json.RawMessage
		for item := range strings.SplitSeq(option.Value, ",") {
			items = append(items, literal(core.Elem, directive.Option{Value: item, Form: directive.Quoted}))
		}
		return ir.JSON(items)
	case kind == "string", kind == "" && option.Form == directive.Quoted, !isJSON:
		return ir.JSON(option.Value)
	}
	return compact.Bytes()
}

// scalar returns a bound or an allowed value in a form that is also a Go constant, or nil after a mistake.
func (c *constraints) scalar(t *ir.Type, option directive.Option) json.RawMessage {
	value := literal(t, option)
	if !c.check(t, value, option) {
		return nil
	}
	if t.Kind == ir.Int {
		exact, _ := new(big.Rat).SetString(string(value))
		return json.RawMessage(exact.RatString())
	}
	return value
}

// items splits a list, which is a JSON array or values between commas, into an option for each distinct item.
func (c *constraints) items(list directive.Option) []directive.Option {
	if list.Key == "" {
		return nil
	}
	texts := strings.Split(list.Value, ",")
	if strings.HasPrefix(strings.TrimSpace(list.Value), "[") {
		var values []json.RawMessage
		if err := json.Unmarshal([]byte(list.Value), &values); err != nil || len(values) == 0 {
			c.errorf(list, "%s must be a JSON array with at least one item, as in %[1]s=`[\"a\",\"b\"]`", list.Key)
			return nil
		}
		texts = make([]string, len(values))
		for i, value := range values {
			if json.Unmarshal(value, &texts[i]) != nil || string(value) == "null" {
				texts[i] = string(value)
			}
		}
	} else {
		for i := range texts {
			texts[i] = strings.TrimSpace(texts[i])
		}
		if slices.Contains(texts, "") {
			c.errorf(list, "%s has an empty item; remove the stray comma, or write a JSON array in backquotes", list.Key)
			return nil
		}
	}
	var items []directive.Option
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			items = append(items, directive.Option{Key: list.Key, Value: text, Form: directive.Bare, Pos: list.Pos})
		}
	}
	return items
}

// oneLine puts the decoder's list of mistakes on one line.
func oneLine(err error) string {
	return strings.NewReplacer(":\n- ", ": ", "\n- ", "; ", "\n", "; ").Replace(err.Error())
}
