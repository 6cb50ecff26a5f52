package adapter

import (
	"bytes"
	"encoding/json"
)

// Fields is a JSON object whose values stay as they came, since servers add their own and want them back.
// Its methods read a value that is missing, or of another type, as empty.
type Fields map[string]json.RawMessage

// ReadFields returns the object in text.
func ReadFields(text []byte) Fields {
	var object Fields
	if json.Unmarshal(text, &object) != nil || object == nil {
		return Fields{}
	}
	return object
}

// Text returns the string under key.
func (f Fields) Text(key string) (text string) {
	_ = json.Unmarshal(f[key], &text) // anything else reads as empty
	return text
}

// Object returns the object under key.
func (f Fields) Object(key string) Fields { return ReadFields(f[key]) }

// Objects returns the list of objects under key.
func (f Fields) Objects(key string) (objects []Fields) {
	_ = json.Unmarshal(f[key], &objects) // anything else reads as empty
	for i := range objects {
		if objects[i] == nil {
			objects[i] = Fields{}
		}
	}
	return objects
}

// Has reports whether the value under key is more than null or "".
func (f Fields) Has(key string) bool {
	value := string(f[key])
	return value != "" && value != "null" && value != `""`
}

// Set reports whether it changed anything. The value is a string, or made of JSON that has been read.
func (f Fields) Set(key string, value any) bool {
	old := f[key]
	if text, ok := value.(string); ok && len(old) > 0 && old[0] == '"' && f.Text(key) == text {
		return false
	}
	f[key], _ = json.Marshal(value)
	return !bytes.Equal(old, f[key])
}

// JSON returns the object's text.
func (f Fields) JSON() json.RawMessage {
	text, _ := json.Marshal(f) // every value is JSON
	return text
}
