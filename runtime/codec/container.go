package codec

import (
	"slices"
	"strconv"
)

// Slice reads an array. An empty one gives an empty slice, not nil.
func Slice[T any](d *Decoder, read func(*Decoder) T) []T {
	wrapped, ok := d.open('[', "an array")
	if !ok {
		return nil
	}
	items := []T{}
	for i := 0; d.in.More(']', i == 0); i++ {
		if i == cap(items) {
			items = slices.Grow(items, growth(i))
		}
		count := d.count
		items = append(items, read(d))
		if d.count != count {
			d.locate(count, "["+strconv.Itoa(i)+"]")
		}
	}
	if wrapped {
		d.pop()
	}
	return items
}

// growth is the room to add to a full slice of n items: fewer steps than append takes while it is small.
func growth(n int) int {
	if n < 256 {
		return max(4, 3*n)
	}
	return n / 2
}

// Array reads an array of exactly n items. It always returns n, so the result converts to a Go array.
func Array[T any](d *Decoder, n int, read func(*Decoder) T) []T {
	items := Slice(d, read)
	if len(items) != n {
		Items(d, items, n, n)
		return make([]T, n)
	}
	return items
}

// Map reads an object whose keys are data. readKey meets each key as a JSON string.
func Map[K comparable, V any](d *Decoder, readKey func(*Decoder) K, read func(*Decoder) V) map[K]V {
	wrapped, ok := d.open('{', "an object")
	if !ok {
		return nil
	}
	entries := map[K]V{}
	for first := true; d.in.More('}', first) && d.in.AtKey(); first = false {
		count, atKey := d.count, d.in
		key := readKey(d)
		if _, repeated := entries[key]; repeated && d.count == count {
			d.record(mistake{claim: "repeated key", advice: "send it once"})
		} else if d.count != count && count < len(d.mistakes) {
			d.mistakes[count].claim += " as the key"
		}
		d.refused = false
		d.in.Colon()
		entries[key] = read(d)
		if d.count != count {
			d.locate(count, keyStep(atKey.ReadString()))
		}
	}
	if wrapped {
		d.pop()
	}
	return entries
}
