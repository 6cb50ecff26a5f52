package clip

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// Result is [Text] for what a model reads of a call. A JSON object or array stays valid, and has a note wherever it lacks something.
// Advice, if there is any, says how to read on, and each note ends with it and the place to read on from.
func Result(text string, limit int, advice string) string {
	if limit == 0 || len(text) <= limit {
		return text
	}
	page, _ := Page(text, "", 0, limit, advice) // every text has a start
	return page
}

// Page is [Result] for the part of text at a JSON pointer, from its item, key or byte of that offset on.
func Page(text, path string, offset, limit int, advice string) (string, error) {
	text, note := withoutPartNote(text)
	page, err := cutter{advice}.page(text, path, offset, max(limit-len(note), (limit+1)/2))
	if err != nil {
		return "", err
	}
	return page + note, nil
}

const partNoteStart = "\n[this is only a part: "

// PartNote returns the line that follows a result of which the tool itself has left something out. Every [Page] ends with it.
func PartNote(missing string) string { return partNoteStart + missing + "]" }

// withoutPartNote takes that line off a result, which it would keep from being JSON.
func withoutPartNote(text string) (result, note string) {
	const longest = 500
	from := max(0, len(text)-longest)
	if i := strings.LastIndex(text[from:], partNoteStart); i >= 0 && strings.HasSuffix(text, "]") {
		return text[:from+i], text[from+i:]
	}
	return text, ""
}

func (c cutter) page(text, path string, offset, limit int) (string, error) {
	value := strings.TrimSpace(text)
	if !isContainer(value) || scan.Valid(value, 0) != nil {
		switch {
		case path != "" && path != "/":
			return "", errors.New("the result is text and has no paths; give only an offset, in bytes")
		case offset == 0 && len(text) > limit && isContainer(value) && json.Valid([]byte(value)): // it nests too deep to walk
			return c.quoted(text, "", limit), nil
		}
		return c.plain(text, "", offset, limit)
	}
	if path != "" && path[0] != '/' {
		path = "/" + path
	}
	part, err := follow(value, path)
	if err != nil && path == "/" { // which models write for the whole
		path, err = "", nil
	} else {
		value = part
	}
	switch {
	case err != nil:
		return "", err
	case value[0] == '"':
		return c.plain(unquote(value), path, offset, limit)
	case !isContainer(value):
		return c.plain(value, path, offset, limit)
	case offset == 0 && len(value) <= limit:
		return value, nil
	}
	page, count := c.container(value, path, offset, limit, 0)
	if offset < 0 || offset > 0 && offset >= count {
		return "", fmt.Errorf("the offset %d is outside the %d %s there", offset, count, unitOf(value))
	}
	return page, nil
}

func isContainer(value string) bool { return value != "" && (value[0] == '{' || value[0] == '[') }

func unitOf(container string) string {
	if container[0] == '[' {
		return "items"
	}
	return "keys"
}

func unquote(value string) string { return (&scan.Scanner{Text: value}).ReadString() }

func quote(text string) string { return string(scan.AppendString(nil, text)) }

// A member is a key of an object or an index of an array, with its value as JSON.
type member struct{ key, value string }

// members calls visit with each member of a valid container, and returns how many there are. An array's have no keys.
func members(container string, visit func(int, member)) (count int) {
	in := scan.Scanner{Text: container}
	closing := in.Peek() + 2 // as ']' follows '[', and '}' follows '{'
	for in.Open(); in.More(closing, count == 0); count++ {
		var m member
		if closing == '}' {
			m.key = in.Key()
		}
		in.Peek()
		m.value = in.Skip()
		visit(count, m)
	}
	return count
}

var (
	escapeStep   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")
)

// follow returns the value at a JSON pointer.
func follow(value, path string) (string, error) {
	for _, step := range strings.Split(path, "/")[1:] {
		if !isContainer(value) {
			return "", fmt.Errorf("the path goes on with %.100q past a value that has no parts", step)
		}
		const mostKeys = 20
		var found string
		var keys []string
		key, isArray := unescapeStep.Replace(step), value[0] == '['
		index, notIndex := strconv.Atoi(step)
		count := members(value, func(i int, m member) {
			if isArray && notIndex == nil && i == index || !isArray && m.key == key {
				found = m.value
			} else if !isArray && i < mostKeys {
				keys = append(keys, fmt.Sprintf("%.100q", m.key))
			}
		})
		switch {
		case found != "":
			value = found
		case isArray:
			return "", fmt.Errorf("the path has %.100q where there is a list of %d items, counted from 0", step, count)
		default:
			return "", fmt.Errorf("the path has %.100q where there are %d keys, such as %s", step, count, strings.Join(keys, ", "))
		}
	}
	return value, nil
}

type cutter struct{ advice string }

// note says that all from an offset on is left out of the value at path.
func (c cutter) note(from, count int, unit, path string) string {
	note := fmt.Sprintf("[cut here: %d of %d %s are left out", count-from, count, unit)
	switch {
	case c.advice == "":
		return note + "]"
	case path == "":
		return fmt.Sprintf("%s; %s and offset %d]", note, c.advice, from)
	}
	return fmt.Sprintf("%s; %s, path %s and offset %d]", note, c.advice, path, from)
}

// noteRoom is the most that a note takes, with its punctuation.
func (c cutter) noteRoom(path string) int {
	const words = 80
	if c.advice == "" {
		return words
	}
	return words + len(c.advice) + len(quote(path)) + 30
}

// plain returns limit bytes of text, and then a note if there are more.
func (c cutter) plain(text, path string, offset, limit int) (string, error) {
	if offset < 0 || offset > 0 && offset >= len(text) {
		return "", fmt.Errorf("the offset %d is outside the %d bytes there", offset, len(text))
	}
	if offset = runeStart(text, offset); len(text)-offset <= limit {
		return text[offset:], nil
	}
	end := max(offset, runeStart(text, offset+limit))
	return text[offset:end] + "\n" + c.note(end, len(text), "bytes", path), nil
}

// runeStart returns the start of the character that has the byte at i.
func runeStart(text string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// quoted returns a JSON string with the start of text and a note.
func (c cutter) quoted(text, path string, room int) string {
	room = max(0, room-c.noteRoom(path))
	end := runeStart(text, min(room, len(text)))
	for size := len(quote(text[:end])); end > 0 && size > room; size = len(quote(text[:end])) {
		end = runeStart(text, int(int64(end)*int64(room)/int64(size)))
	}
	if end == len(text) { // it was only spelled at length
		return quote(text)
	}
	return quote(text[:end] + c.note(end, len(text), "bytes", path))
}

// maxDepth bounds how often one byte is scanned.
const maxDepth = 12

// value returns a value within room, or else only a note.
func (c cutter) value(value, path string, room, depth int) string {
	switch {
	case len(value) <= room:
		return value
	case value[0] == '"':
		return c.quoted(unquote(value), path, room)
	case isContainer(value) && depth < maxDepth && room >= 2*c.noteRoom(path):
		cut, _ := c.container(value, path, 0, room, depth+1)
		return cut
	}
	return quote(c.note(0, len(value), "bytes", path))
}
