// Package released uses every directive and type rule of one release, and holds that release's output.
// Once the release is tagged, nothing here changes.
//
//toolgen:defaults func=Functions retry_interval=1ms
package released

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Book reserves a table.
//
// Args:
//   - guestName: Who comes.
//   - seats: How many come.
//   - email: Where to confirm.
//   - size: Which table.
//   - circle: Its top.
//   - wishes: What else is wanted.
//
//toolgen:tool name=reserve title="Reserve a table" doc=go require_descriptions idempotent timeout=1m
//toolgen:param guestName minlen=1 maxlen=9 pattern=^[A-Z]
//toolgen:param seats name=places min=1 max=8 default=2
//toolgen:param email format=email required
//toolgen:param size open optional
//toolgen:param wishes enum=window,quiet
//toolgen:example {"guest_name": "A", "email": "a@example.com"}
func Book(guestName string, seats int, email *string, size Size, circle *Circle, wishes ...string) (places int, note string, err error) {
	return seats, fmt.Sprintln(guestName, *email, size, circle, wishes), nil
}

// Measure gives a circle's width.
//
// Args:
//
//	circle: What to measure.
//
//toolgen:tool doc=google readonly cache cache_dir=.cache
//toolgen:param circle nested
func Measure(circle Circle) int { return 2 * circle.Radius }

// Login signs in.
//
// Parameters
// ----------
// name : str
//
//	Who signs in.
//
//toolgen:tool doc=numpy guard=strong
//toolgen:param password ask secret
func Login(name, password string) string { return name + "/" + password }

func strong(password string) error {
	if len(password) < 4 {
		return errors.New(password + " is too short")
	}
	return nil
}

// Confirm asks the user for a code.
//
// :param code: The code.
//
//toolgen:tool doc=sphinx ask
func Confirm(code int) int { return code }

// Locate asks the device where it is.
//
//toolgen:tool external
func Locate() (lat, lon float64) { panic("the host does this") }

//toolgen:tool description="Shows a dot." constructor=NewPicture show_result stop retry_on=transient doc=auto
func picture() runtime.Result { return runtime.TextResult("a dot") }

// Flaky works at the third attempt.
//
//toolgen:tool retries=2 retry_on=any retry_interval=2ms
func Flaky(ctx *runtime.Context) (int, error) {
	if ctx.Attempt < 3 {
		return 0, errors.New("not yet")
	}
	return ctx.Attempt, nil
}

// A User is who the host acts for.
type User string

// A Tenant is whom the user works for.
type Tenant struct{ Name string }

// Bill charges the user.
//
//toolgen:tool approval
//toolgen:param user inject
//toolgen:param tenant inject
func Bill(user User, tenant *Tenant) error {
	return fmt.Errorf("%s of %s cannot pay", user, tenant.Name)
}

// Store keeps notes, and a log of its hooks.
//
//toolgen:defaults prefix=notes_ retries=0
type Store struct{ notes, log []string }

// NewStore returns an empty store.
//
//toolgen:provide
func NewStore() *Store { return &Store{} }

// Add adds a note.
//
//toolgen:tool before=announce after=report sequential
//toolgen:param user inject
func (s *Store) Add(
	user User,
	text string, // What to note.
) int {
	s.notes = append(s.notes, string(user)+": "+text)
	return len(s.notes)
}

func (s *Store) announce(_ context.Context, user User) error {
	s.log = append(s.log, "before "+string(user))
	return nil
}

func (s *Store) report(text string, result runtime.Result, err error) {
	s.log = append(s.log, fmt.Sprint("after ", text, " ", result.Text(), " ", err))
}

// Drop removes the oldest notes.
//
//toolgen:tool approval=many destructive timeout=none
func (s *Store) Drop(count int) { s.notes = s.notes[min(count, len(s.notes)):] }

func many(count int) bool { return count > 1 }

// A Searcher finds notes.
type Searcher interface {
	// Search looks for a word.
	//
	//toolgen:tool cache=10m cache_shared
	Search(ctx context.Context, word string) ([]string, error)
}

// Search makes a Store a Searcher.
func (s *Store) Search(_ context.Context, word string) (found []string, _ error) {
	for _, note := range s.notes {
		if strings.Contains(note, word) {
			found = append(found, note)
		}
	}
	return found, nil
}
