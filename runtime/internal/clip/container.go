package clip

import (
	"slices"
	"strconv"
	"strings"
)

// container returns the members of an object or array that fit in room, from an offset on, and how many it has in all.
// It gives at least one, if only as a note, so that whoever reads on gets further.
func (c cutter) container(value, path string, offset, room, depth int) (cut string, count int) {
	room -= c.noteRoom(path)
	take := c.items
	if value[0] == '{' {
		take = c.keys
	}
	parts, count := take(value, path, offset, room, depth)
	if end := offset + len(parts); end < count {
		note := quote(c.note(end, count, unitOf(value), path))
		if value[0] == '{' {
			note = `"...":` + note
		}
		parts = append(parts, note)
	}
	return value[:1] + strings.Join(parts, ",") + value[len(value)-1:], count
}

// items takes whole items. It cuts only the last, and only if most of the room would otherwise go unused.
func (c cutter) items(array, path string, offset, room, depth int) (parts []string, count int) {
	left, full := room, false
	count = members(array, func(i int, m member) {
		if i < offset || full {
			return
		}
		if full = len(m.value) >= left; !full {
			parts, left = append(parts, m.value), left-len(m.value)-1
		} else if parts == nil || left > room/2 && left > 2*c.noteRoom(path) {
			parts = append(parts, c.value(m.value, path+"/"+strconv.Itoa(i), max(left, c.noteRoom("")), depth))
		}
	})
	return parts, count
}

// keys shares the room out, so that small values such as a total or a cursor survive beside a long list.
func (c cutter) keys(object, path string, offset, room, depth int) (parts []string, count int) {
	var taken []member
	var sizes []int
	least, left, full := max(2*c.noteRoom(path), room/16), room, false // a value no larger than least is whole or left out
	count = members(object, func(i int, m member) {
		if i < offset || full {
			return
		}
		key := len(quote(m.key)) + len(":,")
		if left -= key + min(len(m.value), least); left >= 0 || taken == nil {
			taken, sizes, room = append(taken, m), append(sizes, len(m.value)), room-key
		}
		full = left < 0
	})
	share := max(Share(sizes, room), c.noteRoom(""))
	for _, m := range taken {
		if len(m.key) > least { // no note could give its path
			parts = append(parts, cutter{}.quoted(m.key, "", least)+":"+cutter{}.value(m.value, "", max(least, share), depth))
			continue
		}
		parts = append(parts, quote(m.key)+":"+c.value(m.value, path+"/"+escapeStep.Replace(m.key), share, depth))
	}
	return parts, count
}

// Share returns the size to which the largest of some things must be cut, for all of them to fit in room.
func Share(sizes []int, room int) int {
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return slices.Max(append(sizes, 0))
}
