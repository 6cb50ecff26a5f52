package adaptertest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// JSON is a decoded value. Its methods take a missing one as empty.
type JSON struct{ Value any }

// Object is a value to encode.
type Object = map[string]any

// At returns the value at a path of keys.
func (j JSON) At(path ...string) JSON {
	for _, key := range path {
		object, _ := j.Value.(Object)
		j.Value = object[key]
	}
	return j
}

// Has reports whether an object has a value under key.
func (j JSON) Has(key string) bool { return j.At(key).Value != nil }

// Text returns the string at a path.
func (j JSON) Text(path ...string) string {
	text, _ := j.At(path...).Value.(string)
	return text
}

// List returns the array at a path.
func (j JSON) List(path ...string) (list []JSON) {
	items, _ := j.At(path...).Value.([]any)
	for _, item := range items {
		list = append(list, JSON{item})
	}
	return list
}

// Members returns the object at a path.
func (j JSON) Members(path ...string) map[string]JSON {
	members := map[string]JSON{}
	object, _ := j.At(path...).Value.(Object)
	for key, value := range object {
		members[key] = JSON{value}
	}
	return members
}

// Contains reports whether part is the value or lies anywhere in it.
func (j JSON) Contains(part any) bool {
	contains := func(inner any) bool { return JSON{inner}.Contains(part) }
	object, _ := j.Value.(Object)
	for _, member := range object {
		if contains(member) {
			return true
		}
	}
	items, _ := j.Value.([]any)
	return slices.ContainsFunc(items, contains) || reflect.DeepEqual(j.Value, part)
}

// Schemas returns a schema and all those in it.
func (j JSON) Schemas() []JSON {
	if _, isObject := j.Value.(Object); !isObject {
		return nil
	}
	all := slices.Concat([]JSON{j}, j.At("items").Schemas(), j.At("additionalProperties").Schemas())
	inside := j.List("anyOf")
	for _, keyword := range []string{"properties", "$defs"} {
		for _, member := range j.Members(keyword) {
			inside = append(inside, member)
		}
	}
	for _, inner := range inside {
		all = append(all, inner.Schemas()...)
	}
	return all
}

func (j JSON) String() string { return string(encode(j.Value)) }

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func decode(data []byte) JSON {
	var j JSON
	if err := json.Unmarshal(data, &j.Value); err != nil {
		panic(err)
	}
	return j
}

// Faults are a server's reasons to refuse a request.
type Faults []string

// If adds a fault if it is found.
func (f *Faults) If(found bool, format string, args ...any) {
	if found {
		*f = append(*f, fmt.Sprintf(format, args...))
	}
}
