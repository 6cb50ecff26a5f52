// Package diag collects the mistakes found in a run, each at its position in the user's source.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A Diagnostic is one mistake and where it is.
type Diagnostic struct {
	Pos     token.Position
	Message string
	Fix     Fix // zero unless the message says exactly what to write
}

// A Fix replaces Old, where it first stands as a whole word between a diagnostic's position and the end of that line.
type Fix struct{ Old, New string }

// String formats d as compilers do: "file:line:col: message".
func (d Diagnostic) String() string {
	return d.Pos.String() + ": " + d.Message
}

// Mistakes is the error for one or more diagnostics. Its text has one on each line.
type Mistakes []Diagnostic

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, d := range m {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// A List gathers diagnostics. It is not safe for concurrent use.
type List struct {
	fset  *token.FileSet
	found []Diagnostic
}

// NewList returns an empty list whose positions belong to fset.
func NewList(fset *token.FileSet) *List {
	return &List{fset: fset}
}

// Fresh returns an empty list for the same files.
func (l *List) Fresh() *List { return NewList(l.fset) }

// Addf records a mistake at pos.
func (l *List) Addf(pos token.Pos, format string, args ...any) {
	l.Add(Diagnostic{Pos: l.fset.Position(pos), Message: fmt.Sprintf(format, args...)})
}

// Add records a mistake whose position is already resolved.
func (l *List) Add(d Diagnostic) {
	l.found = append(l.found, d)
}

// Offer gives a fix to the mistake that was recorded last. With no remedy, it does nothing.
func (l *List) Offer(written, remedy string) {
	if remedy != "" {
		l.found[len(l.found)-1].Fix = Fix{written, remedy}
	}
}

// Revise lets change rewrite the mistakes that were recorded after the first n.
func (l *List) Revise(n int, change func(*Diagnostic)) {
	for i := n; i < len(l.found); i++ {
		change(&l.found[i])
	}
}

// Len counts the mistakes recorded so far, repeats included.
func (l *List) Len() int {
	return len(l.found)
}

// Err returns the sorted diagnostics as [Mistakes], or nil if there are none.
func (l *List) Err() error {
	if len(l.found) == 0 {
		return nil
	}
	return Mistakes(l.Sorted())
}

// Sorted returns the mistakes in source order. One that was found twice, as
// happens when two tools share a type, is returned once.
func (l *List) Sorted() []Diagnostic {
	sorted := slices.SortedFunc(slices.Values(l.found), func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.Filename, b.Pos.Filename),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(sorted)
}
