// Package journal is the contract between a store and the work that it makes survive a crash.
//
// Work that is cut off is done again from its last pause. What the journal has recorded since then, such as
// a model's reply or a call's outcome, is read back and not repeated.
package journal

import (
	"context"
	"time"
)

// A Journal records one piece of work, while this process holds it. It is safe for concurrent use.
type Journal interface {
	// Work returns the work's id.
	Work() string
	// Next returns the key for the next thing to happen at path. Work that is done again gets the same keys.
	Next(path string) string
	// Recall returns what Note was given, or nil.
	Recall(key string) []byte
	// Note adds data to the next commit.
	Note(key string, data []byte)
	// Commit stores all that has been noted, and the decisions that the work was resumed with. If it fails, the work halts.
	Commit() error

	// Start commits that a call's function is about to run, unless the work has halted.
	Start(key string, call Call) error
	// Delegate commits that the started call records its own steps, and so may start again.
	Delegate(key string) error
	// End records a call's outcome, and commits it if the call had started.
	End(key string, call Call, outcome Outcome)
	// Ending returns what is known of a call's end. At most one of its fields is set.
	Ending(key string) Ending
	// Reject halts the work, as the result that a person supplied for a call does not fit.
	Reject(key string, problem error)

	// Show says how a request's arguments may be shown. The first word on them holds.
	Show(tool string, args, masked []byte)
	// Decided returns when the decisions were made that the work was resumed with.
	Decided() time.Time
	// Adopts reports whether the batch was paused without this store, so that another may have claimed it.
	Adopts(batch string) bool
	// Cache returns nil if it has none.
	Cache() Cache

	// Halt keeps further calls from starting, and leaves the work to be continued.
	Halt(cause error)
	// Halted returns why the work is left to be continued, or nil.
	Halted() error
}

// A Scheduler is a journal whose work is done in steps, each of which may be another process's.
type Scheduler interface {
	// Admits reports whether a call with no ending is for this step to make. If not, the batch stops short of it.
	Admits(slot Slot) bool
}

// A Slot is a call's position in its batch.
type Slot struct {
	// Batch is the path of the batch.
	Batch, Key, Tool string
	// Index counts from 0, and Concurrency is how many of the batch's calls may run at once.
	Index, Concurrency int
}

// Cache is the runtime's CacheStore.
type Cache interface {
	Get(ctx context.Context, key string) ([]byte, error)
	Set(ctx context.Context, key string, entry []byte, ttl time.Duration) error
}

// A Call is what a person may read of one.
type Call struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Args are masked. They are set only at the start.
	Args       string `json:"args,omitempty"`
	ApprovedBy string `json:"approved_by,omitempty"`
	// Repeatable says that the call may start again if its outcome is unknown.
	Repeatable bool `json:"repeatable,omitempty"`
}

// An Outcome is how a call ended or paused.
type Outcome struct {
	// Kind and Error are empty for a success.
	Kind, Error string
	// Unknown says that the call may have taken effect despite its error.
	Unknown bool
	// Data is for Ending to give back.
	Data []byte
}

// An Ending is what became of a call in an earlier try at the work.
type Ending struct {
	Data []byte `json:"data,omitempty"`
	// Result or Failure is a person's word on a call whose outcome was unknown.
	Result  string `json:"result,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// A Place is a point in a piece of work. Its path is the same in every try, and across pauses.
type Place struct {
	Journal
	Path string
	// Key is set inside a call, whose one record covers all that its function does.
	Key string
}

type placeKey struct{}

// With returns a context at place.
func With(ctx context.Context, place *Place) context.Context {
	return context.WithValue(ctx, placeKey{}, place)
}

// PlaceOf returns the place of ctx, or nil.
func PlaceOf(ctx context.Context) *Place {
	place, _ := ctx.Value(placeKey{}).(*Place)
	return place
}

// Recording returns the place of ctx if batches and turns are recorded there, and nil otherwise.
func Recording(ctx context.Context) *Place {
	if place := PlaceOf(ctx); place != nil && place.Key == "" {
		return place
	}
	return nil
}

// Below returns the place of one part of what happens at p.
func (p *Place) Below(name string) *Place {
	return &Place{Journal: p.Journal, Path: p.Path + "/" + name}
}
