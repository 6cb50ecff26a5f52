// Package forge has what the GitHub and GitLab tools share: following pages, and bounding a diff.
package forge

import (
	"fmt"
	"iter"
	"strings"
)

// PageSize is the most that either service puts on a page.
const PageSize = 100

// Pages yields a list's items from offset on, and fetches a page only when it gets there. Pages count from 1, and next
// is 0 after the last. An error is the last thing yielded.
func Pages[T any](offset int, fetch func(page int) (items []*T, next int, err error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		// A server may be set to give shorter pages, so the page of an offset cannot be worked out.
		for page, skip := 1, offset; ; {
			items, next, err := fetch(page)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items {
				if item == nil {
					continue
				}
				if skip--; skip < 0 && !yield(item, nil) {
					return
				}
			}
			if next <= page || len(items) == 0 {
				return
			}
			page = next
		}
	}
}

// Take converts the first items, up to limit, and reports whether there are more.
func Take[T, R any](items iter.Seq2[*T, error], limit int, convert func(*T) R) (taken []R, more bool, err error) {
	for item, err := range items {
		if err != nil {
			return nil, false, err
		}
		if len(taken) == limit {
			return taken, true, nil
		}
		taken = append(taken, convert(item))
	}
	return taken, false, nil
}

// A File is one changed file.
type File struct {
	Path string `json:"path"`
	// The path before a rename.
	OldPath string `json:"old_path,omitempty"`
	// Such as added, modified, renamed or removed.
	Status string `json:"status"`
	// A unified diff. The service gives none for a file that is binary, very large or only renamed.
	Diff string `json:"diff,omitempty"`
	// Set if the diff is cut short, or left out for its size.
	Truncated bool `json:"truncated,omitempty"`
}

// Changes is a proposed change, with some or all of its files.
type Changes struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	State       string `json:"state"`
	// The newest commit, to give when approving.
	SHA string `json:"sha"`
	// Set if there are more files: the offset that gives them.
	NextOffset int `json:"next_offset,omitempty"`
	// Says what else is missing from this result.
	Notes []string `json:"notes,omitempty"`
	Files []File   `json:"files"`
}

// Together, these keep a result with its JSON escapes near what a toolset lets a model read by default.
const (
	maxFileBytes        = 60_000
	maxDescriptionBytes = 8_000
	fileOverhead        = 60 // a file's keys and status
)

// Describe sets the description, or as much of it as fits.
func (c *Changes) Describe(description string) {
	var long bool
	if c.Description, long = cut(description, maxDescriptionBytes); long {
		c.Notes = append(c.Notes, fmt.Sprintf("The description is cut to %d of its %d bytes.", len(c.Description), len(description)))
	}
}

// AddFiles adds up to limit files, which begin at offset. A file that does not fit is left for the next call, so a diff
// is cut only if it is too long by itself.
func AddFiles[T any](c *Changes, files iter.Seq2[*T, error], offset, limit int, convert func(*T) File) error {
	room := maxFileBytes
	for item, err := range files {
		if err != nil {
			return err
		}
		file := convert(item)
		room -= fileOverhead + len(file.Path) + len(file.OldPath) + len(file.Diff)
		if len(c.Files) == limit || len(c.Files) > 0 && room < 0 {
			c.NextOffset = offset + len(c.Files)
			break
		}
		if diff, long := cut(file.Diff, maxFileBytes); long {
			file.Diff, file.Truncated = diff, true
		}
		c.Files = append(c.Files, file)
	}
	return nil
}

func cut(text string, limit int) (kept string, long bool) {
	if len(text) <= limit {
		return text, false
	}
	return strings.ToValidUTF8(text[:limit], ""), true
}
