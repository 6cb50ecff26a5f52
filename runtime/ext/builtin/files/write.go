package files

import (
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/plaintext"
)

const maxEditBytes = 16 << 20

// writing keeps an edit from undoing another write. It is shared because each configured tool has a Files of its own.
var writing sync.Mutex

type written struct {
	// In bytes.
	Size int `json:"size"`
	// Whether the file existed.
	Replaced bool `json:"replaced"`
}

// writeFile creates a file, with any folders that it needs, or replaces all of its content.
//
// Args:
//   - path: The file, relative to the root folder.
//   - content: The whole text of the file.
//
//toolgen:tool destructive idempotent sequential constructor=WriteFileTool
func (f *Files) writeFile(path, content string) (written, error) {
	writing.Lock()
	defer writing.Unlock()
	replaced, err := f.dir.WriteFile(path, []byte(content))
	return written{len(content), replaced}, err
}

type edited struct {
	Replacements int `json:"replacements"`
}

// editFile replaces a piece of text in a file, and leaves the rest as it is. Read the file first.
//
// Args:
//   - path: The file, relative to the root folder.
//   - before: The exact text to replace, indentation included. It must occur once, so add the lines around it if need be.
//   - after: What takes its place. Empty deletes it.
//   - replaceAll: Replace every occurrence.
//
//toolgen:tool destructive sequential constructor=EditFileTool
//toolgen:param before name=old minlen=1
//toolgen:param after name=new
//toolgen:param replaceAll optional
func (f *Files) editFile(path, before, after string, replaceAll bool) (edited, error) {
	writing.Lock()
	defer writing.Unlock()
	data, err := f.dir.ReadFile(path, maxEditBytes)
	if err != nil {
		return edited{}, err
	}
	var count int
	data, err = plaintext.Edit(data, func(text string) (changed string, err error) {
		changed, count, err = replace(text, plaintext.WithLineFeeds(before), plaintext.WithLineFeeds(after), replaceAll)
		return changed, err
	})
	if err != nil {
		return edited{}, runtime.Hint(fmt.Errorf("%q was not changed: %w", path, err))
	}
	_, err = f.dir.WriteFile(path, data)
	return edited{count}, err
}

// replace matches as if text had LF line ends, as before and after do, but keeps the ends that it has.
func replace(text, before, after string, all bool) (changed string, count int, err error) {
	plain := plaintext.WithLineFeeds(text)
	first, last := strings.Index(plain, before), strings.LastIndex(plain, before)
	switch {
	case first < 0:
		return "", 0, absent(plain, before)
	case first != last && !all:
		line := func(i int) int { return 1 + strings.Count(plain[:i], "\n") }
		return "", 0, fmt.Errorf("old occurs more than once, first on line %d and last on line %d; add the text around it, or set replace_all",
			line(first), line(last))
	}
	after = strings.ReplaceAll(after, "\n", lineEnd(text, advance(text, first)))
	count = strings.Count(plain, before)
	if len(plain)+count*(len(after)-len(before)) > maxEditBytes {
		return "", 0, fmt.Errorf("it would grow past the limit of %d bytes", maxEditBytes)
	}
	var out strings.Builder
	for range count {
		i := strings.Index(plain, before)
		out.WriteString(text[:advance(text, i)])
		out.WriteString(after)
		text, plain = text[advance(text, i+len(before)):], plain[i+len(before):]
	}
	return out.String() + text, count, nil
}

// advance returns the offset in text that lies n bytes in, where CRLF counts as one.
func advance(text string, n int) (offset int) {
	for range n {
		if strings.HasPrefix(text[offset:], "\r\n") {
			offset++
		}
		offset++
	}
	return offset
}

// lineEnd returns the end of the line at offset or, if that has none, of the first line.
func lineEnd(text string, offset int) string {
	for _, rest := range []string{text[offset:], text} {
		if i := strings.IndexAny(rest, "\r\n"); i >= 0 {
			return rest[i : i+advance(rest[i:], 1)]
		}
	}
	return "\n"
}

// absent names the differences that are hard to see.
func absent(text, before string) error {
	advice := "read the file again, and copy the text exactly"
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	switch {
	case strings.Contains(norm.NFC.String(text), norm.NFC.String(before)):
		advice = "the file spells its accents with other characters, so choose a piece without accents, or copy it exactly"
	case squeeze(before) != "" && strings.Contains(squeeze(text), squeeze(before)):
		advice = "only the white space differs, so check tabs, no-break spaces and spaces at the ends of lines"
	}
	return fmt.Errorf("old does not occur in it; %s", advice)
}
