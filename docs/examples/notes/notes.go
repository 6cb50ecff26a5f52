// Package notes shows tools that are methods, with a value for each request, a guard and approval.
package notes

import (
	"errors"
	"slices"
	"strings"
	"sync"
)

//go:generate go tool toolgen

// User is who a request is for.
type User string

// Store keeps each user's notes.
//
//toolgen:defaults prefix=notes_ timeout=2s
type Store struct {
	mu    sync.Mutex
	notes map[User][]string
}

// NewStore returns an empty store.
//
//toolgen:provide
func NewStore() *Store { return &Store{notes: map[User][]string{}} }

// Guest is the user of "toolgen call".
//
//toolgen:provide
func Guest() User { return "guest" }

// Add saves a note, and returns how many there are.
//
//toolgen:tool guard=notBlank
//toolgen:param user inject
func (s *Store) Add(
	user User,
	text string, // What to remember.
) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes[user] = append(s.notes[user], text)
	return len(s.notes[user])
}

func notBlank(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the note is blank")
	}
	return nil
}

// Remove deletes the notes that contain a word, or all of them.
//
//toolgen:tool destructive approval=removesAll
//toolgen:param user inject
//toolgen:param word optional
func (s *Store) Remove(user User, word string) (removed, left int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.notes[user])
	s.notes[user] = slices.DeleteFunc(s.notes[user], func(note string) bool { return strings.Contains(note, word) })
	return before - len(s.notes[user]), len(s.notes[user])
}

func removesAll(word string) bool { return word == "" }
