package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// never is the time of a row for which nothing is due.
const never = math.MaxInt64

var (
	errLeaseLost = errors.New("another process has taken the work over")
	errReleased  = errors.New("the work is no longer held")
)

func isHeld(record *workRecord, row *table.Row) bool {
	return record.Holder != "" && now().UnixMicro() < row.At && !hasDied(record.Holder)
}

// hold takes the lease of a piece of work, and waits for it while check allows. Ended work must not pass check.
func (s *Store) hold(ctx context.Context, id string, check func(record *workRecord, row *table.Row, held bool) error) (*Job, error) {
	for wait := time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		record, row, err := get[workRecord](ctx, s, table.Work, id)
		if err != nil {
			return nil, err
		}
		held := isHeld(&record, row)
		if err := check(&record, row, held); err != nil {
			return nil, err
		}
		if !held {
			if j, err := s.take(ctx, record, row); !errors.Is(err, table.ErrConflict) {
				return j, err
			}
		}
		select {
		case <-time.After(wait + mathrand.N(wait)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *Store) take(ctx context.Context, record workRecord, row *table.Row) (*Job, error) {
	j := s.newJob(ctx, row.Key, record)
	err := s.tables.Commit(ctx, table.Write{Op: table.Replace, Table: table.Work, Row: j.row(string(Running), j.leaseEnd()), IfTag: row.Tag})
	if err != nil {
		j.cancel(err)
		return nil, err
	}
	j.changed = false
	j.leased()
	for step, err := range s.scan(ctx, table.Steps, table.Query{Prefix: j.id + "/"}) {
		if err != nil {
			return nil, errors.Join(err, j.release(row.State, row.At))
		}
		j.steps[strings.TrimPrefix(step.Key, j.id+"/")] = step.Data
	}
	return j, nil
}

func (j *Job) leaseEnd() int64 { return now().Add(j.store.config.Lease).UnixMicro() }

func (j *Job) row(state string, at int64) table.Row {
	return table.Row{Key: j.id, Scope: keyPart(j.record.Requester.Scope), State: state, At: at, Tag: j.tag, Data: encode(j.record)}
}

// leased notes that the lease has just been written.
func (j *Job) leased() {
	if j.renewed = time.Now(); !j.stored {
		j.stored, j.renewal = true, time.AfterFunc(time.Duration(never), j.renew)
	}
	j.renewal.Reset(j.store.config.Lease / 3)
}

// renew ends the job's context once another process may have the work.
func (j *Job) renew() {
	j.committing.Lock()
	defer j.committing.Unlock()
	if j.renewal == nil {
		return
	}
	lease := j.store.config.Lease
	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.ctx), lease)
	defer cancel()
	switch err := j.store.tables.Commit(ctx, j.touch()); {
	case err == nil:
		j.leased()
	case errors.Is(err, table.ErrConflict):
		j.lose(errLeaseLost)
	case time.Since(j.renewed) >= lease:
		j.lose(fmt.Errorf("renew the lease: %w", err))
	default:
		j.renewal.Reset(lease / 10)
	}
}

func (j *Job) touch() table.Write {
	return table.Write{Op: table.Touch, Table: table.Work, Row: table.Row{Key: j.id, At: j.leaseEnd()}, IfTag: j.tag}
}

func (j *Job) lose(cause error) {
	j.halt(cause)
	j.cancel(cause)
}

func (j *Job) halt(cause error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.halted == nil {
		j.halted = cause
	}
}

// Commit stores what has been recorded so far, and makes the decisions final. If it fails, no further call starts.
func (j *Job) Commit() error {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.mu.Lock()
	head, idle := j.touch(), len(j.pending) == 0 && !j.changed // concurrent calls share a commit
	if j.changed {
		head.Op, head.Row = table.Replace, j.row(string(Running), j.leaseEnd())
	}
	j.mu.Unlock()
	if idle {
		return nil
	}
	err := j.commit(head)
	if err == nil {
		j.leased()
	}
	return err
}

// commitPatience bounds a commit, which does not end with the caller's context: what has happened must be recorded.
const commitPatience = time.Minute

// commit needs the lock committing. What it fails to store stays for the next.
func (j *Job) commit(head table.Write) error {
	if errors.Is(context.Cause(j.ctx), errReleased) { // an abandoned function's late word
		return errReleased
	}
	if !j.stored {
		head.Op = table.Insert
	}
	j.mu.Lock()
	tag := j.tag
	if j.before != nil && head.Op == table.Replace && head.Row.Tag == tag {
		// A commit that reports a failure may have been made. With a new tag, its decisions cannot then be half taken back.
		tag = rand.Text()
		head.Row.Tag = tag
	}
	writes := slices.Concat([]table.Write{head}, j.pending)
	message := j.message
	j.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.ctx), commitPatience)
	defer cancel()
	switch err := j.store.tables.Commit(ctx, writes...); {
	case errors.Is(err, table.ErrConflict) && !j.stored:
		j.lose(ErrDecided)
		return ErrDecided
	case errors.Is(err, table.ErrConflict):
		j.lose(errLeaseLost)
		return errLeaseLost
	case err != nil:
		j.halt(err)
		return err
	}
	if message != nil {
		j.store.reviseIfPassed(ctx, *message)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.message == message {
		j.message = nil
	}
	j.pending, j.before, j.adopted = j.pending[len(writes)-1:], nil, ""
	if head.Op != table.Touch {
		j.tag, j.changed = tag, string(head.Row.Data) != string(encode(j.record))
	}
	return nil
}

// release commits, and gives the lease up.
func (j *Job) release(state string, at int64) error {
	j.committing.Lock()
	defer j.committing.Unlock()
	return j.letGo(state, at)
}

// letGo is release with the lock committing held.
func (j *Job) letGo(state string, at int64) error {
	defer j.abandon()
	j.mu.Lock()
	j.record.Holder = ""
	head := table.Write{Op: table.Replace, Table: table.Work, Row: j.row(state, at), IfTag: j.tag}
	j.mu.Unlock()
	head.Row.Tag = rand.Text()
	return j.commit(head)
}

// abandon lets go of the job without a commit.
func (j *Job) abandon() {
	if j.renewal != nil {
		j.renewal.Stop()
		j.renewal = nil
	}
	j.halt(errReleased)
	j.cancel(errReleased)
}
