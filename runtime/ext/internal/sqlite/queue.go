package sqlite

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/gofrs/flock"
)

// patience bounds the wait behind another process, which may have been stopped. SQLite's own lock then decides.
const patience = 30 * time.Second

// A queue lets a file's writers take turns. Left to SQLite they poll, the longer the more seldom, so one may never get in.
//
// It is the database's connector and its driver, which is how [Transact] finds it.
type queue struct {
	sqlite driver.Driver
	uri    string
	// writing is full while a transaction of this database is under way, or is the next to begin.
	writing chan struct{}
	// nextPath names a file that is locked by the process whose turn is next. A process that has just
	// written cannot begin again without that lock, and the system frees it if its holder dies.
	nextPath string
}

func (q *queue) Driver() driver.Driver { return q }

func (q *queue) Open(name string) (driver.Conn, error) { return q.sqlite.Open(name) }

func (q *queue) Connect(context.Context) (driver.Conn, error) { return q.sqlite.Open(q.uri) }

// awaitNext waits until no other process is ahead. Call giveWay once the transaction has begun.
// Order is all that depends on the lock, so where it cannot be had, as in a read-only folder, the writer goes on without.
func (q *queue) awaitNext(ctx context.Context) (giveWay func()) {
	next := flock.New(q.nextPath)
	giveWay = func() { _ = next.Close() }
	if locked, err := next.TryLock(); locked || err != nil {
		return giveWay
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	locked := make(chan struct{})
	go func() {
		_ = next.Lock()
		select {
		case locked <- struct{}{}:
		case <-ctx.Done():
			_ = next.Close()
		}
	}()
	select {
	case <-locked:
		return giveWay
	case <-ctx.Done():
		return func() {}
	}
}
