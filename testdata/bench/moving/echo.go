package moving

import (
	"context"
	"time"
)

// Binding is how a book is bound.
type Binding string

// The bindings.
const (
	Hard Binding = "hard"
	Soft Binding = "soft"
)

// Sample has a field of each kind that the three libraries read differently.
type Sample struct {
	Title   string        `json:"title"`
	Year    *int          `json:"year"`
	Copies  int           `json:"copies,omitempty"`
	Binding Binding       `json:"binding,omitempty"`
	Keep    time.Duration `json:"keep,omitempty"`
	Tags    []string      `json:"tags"`
}

// Echo returns what it was given.
//
//toolgen:tool
func Echo(_ context.Context, sample Sample) (Sample, error) { return sample, nil }
