// Package edit works with the arguments that an approver has changed, having seen them with their secrets masked.
package edit

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
)

// Unmask returns edited arguments with the real value wherever the editor has left what was shown.
// Otherwise an approver who changes one argument would run the call with "***" for its secrets.
func Unmask(edited, shown, actual json.RawMessage) json.RawMessage {
	if sameJSON(edited, shown) && actual != nil {
		return actual
	}
	if e, s, a, ok := decodeAll[map[string]json.RawMessage](edited, shown, actual); ok {
		for key := range e {
			e[key] = Unmask(e[key], s[key], a[key])
		}
		return encode(e)
	}
	if e, s, a, ok := decodeAll[[]json.RawMessage](edited, shown, actual); ok && len(e) == len(s) && len(s) == len(a) {
		for i := range e {
			e[i] = Unmask(e[i], s[i], a[i])
		}
		return encode(e)
	}
	return edited
}

func decodeAll[T any](first, second, third json.RawMessage) (a, b, c T, ok bool) {
	ok = json.Unmarshal(first, &a) == nil && json.Unmarshal(second, &b) == nil && json.Unmarshal(third, &c) == nil
	return a, b, c, ok
}

// sameJSON minds neither the order of keys nor how a character is escaped, as an editor may write them anew.
func sameJSON(a, b json.RawMessage) bool {
	var values [2]any
	for i, text := range []json.RawMessage{a, b} {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(values[0], values[1])
}

// Keys names the arguments that differ. It is nil if there is no edit.
func Keys(shown, edited json.RawMessage) (keys []string) {
	var before, after map[string]json.RawMessage
	_ = json.Unmarshal(shown, &before) // they may be hidden altogether
	if json.Unmarshal(edited, &after) != nil || after == nil {
		return nil
	}
	keys = slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	if keys = slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return sameJSON(before[key], after[key]) }); len(keys) == 0 {
		return nil
	}
	return keys
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value) // it was decoded from JSON
	return data
}
