// Package forge has what the GitHub and GitLab tools share: following pages, and bounding a diff.
package forge

import (
	"iter"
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
