package adapter

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// A Mended call is one of a reply's, put right.
type Mended struct {
	// Run is the call as the tool takes it.
	Run runtime.Call
	// Back is the call as the provider takes it back: with an id of its own, a valid name, and an object for arguments.
	Back runtime.Call
	// Repeat says that the server has sent this call twice. It neither runs nor goes back.
	Repeat bool
}

// Mend returns each of a reply's calls put right. A call that lacks an id of its own gets one that is made from
// the reply, so that the same reply always gives the same ids.
func Mend(tools *dialect.Set, sent []runtime.Call, reply []byte) []Mended {
	type identity struct{ id, name, args string }
	named := func(call runtime.Call) identity {
		return identity{id: call.ID, name: tools.Restore(runtime.Call{Name: call.Name}).Name}
	}
	sent = slices.Clone(sent)
	given := map[identity]json.RawMessage{} // the first arguments that are whole, or else any that are not empty
	for i, call := range sent {
		sent[i].Args = Arguments(call.Args)
		if key := named(call); call.ID != "" && !isEmpty(sent[i].Args) && !IsObject(given[key]) {
			given[key] = sent[i].Args
		}
	}
	mended := make([]Mended, len(sent))
	seen, taken, digest := map[identity]bool{}, map[string]bool{"": true}, sha256.Sum256(reply)
	for i, call := range sent {
		// A call that was only announced or begun takes the arguments that came later. It keeps its place, which may be signed.
		if other := given[named(call)]; other != nil && (isEmpty(call.Args) || !IsObject(call.Args) && bytes.HasPrefix(other, call.Args)) {
			call.Args = other
		}
		m := &mended[i]
		m.Run, m.Back = tools.Restore(call), call
		m.Back.Name = tools.Translate(runtime.Call{Name: m.Run.Name}).Name
		id, args := call.ID, call.Args
		self := identity{id, m.Run.Name, Canonical(args)}
		if m.Repeat = id != "" && seen[self]; m.Repeat {
			continue
		}
		if taken[id] {
			id = fmt.Sprintf("call_%x_%d", digest[:8], i)
		}
		seen[self], taken[id], m.Run.ID, m.Back.ID = true, true, id, id
		if !IsObject(args) { // the call's outcome says what was wrong with them
			m.Back.Args = json.RawMessage(noArguments)
		}
	}
	return mended
}

const noArguments = "{}"

func isEmpty(args json.RawMessage) bool {
	return len(bytes.TrimSpace(args)) == 0 || Canonical(args) == noArguments
}

// Arguments returns the one object that a server meant by text: it may be encoded again as a string, be sent twice,
// or have {} before or after it. Any other text is returned as it is, for the tool to refuse.
func Arguments(text json.RawMessage) json.RawMessage {
	if IsObject(text) || len(bytes.TrimSpace(text)) == 0 {
		return text
	}
	meant, known := json.RawMessage(noArguments), noArguments
	for values := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := values.Decode(&value); errors.Is(err, io.EOF) {
			return meant
		} else if err != nil {
			return text
		}
		value = unquote(value)
		switch canonical := Canonical(value); {
		case canonical == noArguments || canonical == known || canonical == "null" || canonical == "":
		case known == noArguments && IsObject(value):
			meant, known = value, canonical
		default:
			return text
		}
	}
}

func unquote(value json.RawMessage) json.RawMessage {
	const maxLayers = 4
	for range maxLayers {
		var inner string
		if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &inner) != nil {
			break
		}
		value = json.RawMessage(inner)
	}
	return value
}

// Canonical returns a text that is the same for JSON that differs only in spaces, escapes, the order of keys and the spelling of numbers.
func Canonical(text []byte) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.UseNumber(); !json.Valid(text) || decoder.Decode(&value) != nil {
		return string(text)
	}
	canonical, _ := json.Marshal(plainNumbers(value)) // it has just been read
	return string(canonical)
}

// plainNumbers rewrites each number in value without an exponent or trailing zeros. Only one with an exponent may lose digits.
func plainNumbers(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			v[key] = plainNumbers(member)
		}
	case []any:
		for i, item := range v {
			v[i] = plainNumbers(item)
		}
	case json.Number:
		if strings.ContainsAny(v.String(), "eE") {
			if f, err := v.Float64(); err == nil {
				return json.Number(strconv.FormatFloat(f, 'f', -1, 64))
			}
		} else if strings.Contains(v.String(), ".") {
			return json.Number(strings.TrimSuffix(strings.TrimRight(v.String(), "0"), "."))
		}
	}
	return value
}

// IsObject reports whether text is one JSON object.
func IsObject(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("{")) && bytes.HasSuffix(text, []byte("}")) && json.Valid(text)
}
