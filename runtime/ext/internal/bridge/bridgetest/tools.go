package bridgetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

//go:generate toolgen

// A Desk has the suite's tools, and notes what they write.
type Desk struct {
	mu     sync.Mutex
	writes []string
}

func (d *Desk) write(format string, args ...any) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.writes = append(d.writes, fmt.Sprintf(format, args...))
	return d.writes[len(d.writes)-1]
}

// Writes returns what the tools have written, in order.
func (d *Desk) Writes() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.writes)
}

// A Clerk is a value that the host provides.
type Clerk string

// Book books nights in a city.
//
//toolgen:tool
//toolgen:param nights min=1 max=14
//toolgen:param clerk inject
func (d *Desk) Book(ctx context.Context, clerk Clerk, city string, nights int) string {
	return d.write("%s booked %d in %s for %s", clerk, nights, city, runtime.UserOf(ctx))
}

// Pay pays an invoice.
//
//toolgen:tool approval
//toolgen:param clerk inject
func (d *Desk) Pay(clerk Clerk, invoice int64) string {
	return d.write("%s paid %d", clerk, invoice)
}

// Unlock opens a door.
//
//toolgen:tool
//toolgen:param pin ask secret
func (d *Desk) Unlock(door, pin string) string {
	return d.write("opened %s with %s", door, pin)
}

// Move moves house, and asks twice on the way.
//
//toolgen:tool
func (d *Desk) Move(ctx *runtime.Context) (string, error) {
	state, decisions := ctx.Resumed()
	if state != nil && !decisions[0].Approve {
		return "stayed", nil
	}
	done := d.write("%s", []string{"packed", "drove", "unpacked"}[len(state)])
	if len(state) == 2 {
		return done, nil
	}
	return "", runtime.Suspend(append(state, '.'), runtime.Request{ID: done, Tool: "go_on", Args: []byte("{}"), Approval: true})
}

// Step does one step of several, after a wait.
//
//toolgen:tool sequential
func (d *Desk) Step(name string, wait time.Duration) string {
	time.Sleep(wait)
	return d.write("%s", name)
}

// Audit reads the books.
//
//toolgen:tool requires=audit
func (d *Desk) Audit() string { return d.write("audited") }

// Login signs in.
//
//toolgen:tool
//toolgen:param password secret
func Login(password string) error { return errors.New("the server refused " + password) }

// Hang never ends in time.
//
//toolgen:tool timeout=10ms
func Hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

// Crash panics.
//
//toolgen:tool
func Crash() { panic("a detail for the host") }

// ErrFire is the error of Burn.
var ErrFire = errors.New("the database is on fire")

// Burn ends the run.
//
//toolgen:tool
func Burn() error { return runtime.Fatal(ErrFire) }

// PNG is the image in the result of Draw.
const PNG = "\x89PNG\r\n\x1a\npixels"

// Draw draws a chart.
//
//toolgen:tool
func Draw() runtime.Result {
	return runtime.TextResult("A chart.",
		runtime.Media{MIMEType: "image/png", Data: []byte(PNG)},
		runtime.Media{MIMEType: "application/zip", Name: "data.zip", Data: []byte("PK")})
}

// A Node is a part of a tree.
type Node struct {
	Name     string `json:"name"`
	Children []Node `json:"children,omitempty"`
}

// Count counts the nodes of a tree.
//
//toolgen:tool
//toolgen:param tree nested
func Count(tree Node) int {
	count := 1
	for _, child := range tree.Children {
		count += Count(child)
	}
	return count
}
