package runtime

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A ClaimStore records which batches have been resumed. It must be safe for concurrent use.
//
// In a database, a claim is an insert under a unique key.
type ClaimStore interface {
	// Claim reports whether it is the first call with this id, among all processes that share the store.
	// The record may be dropped after expires, unless that is the zero time.
	Claim(ctx context.Context, id string, expires time.Time) (first bool, err error)
}

// processClaims is the default store. All toolsets share it, so none can resume what another has.
var processClaims = &memoryClaims{expiry: map[string]time.Time{}}

var processID = sync.OnceValue(rand.Text)

var errOtherProcess = fmt.Errorf("%w: it was paused in another process or under another claim store, so this one cannot know whether it has run; "+
	`give every toolset that may resume it the same store, such as runtime.Claims(runtime.DirClaims("claims"))`, ErrBatchForeign)

type claimedKey struct{}

// Claimed returns a context in which the batches in stored can be resumed with no claim store, whichever process
// paused them. Use it if you make sure yourself that each stored batch is handed out only once, for example by
// deleting its row.
func Claimed(ctx context.Context, stored []byte) context.Context {
	return context.WithValue(ctx, claimedKey{}, stored)
}

// canClaim reports whether the toolset's store would know if b had been resumed.
func (s *Toolset) canClaim(ctx context.Context, b *Batch) bool {
	held, _ := ctx.Value(claimedKey{}).([]byte)
	return s.claims != processClaims || b.process == processID() || bytes.Contains(held, []byte(b.id))
}

// claim uses the batch up.
func (s *Toolset) claim(ctx context.Context, b *Batch) error {
	first, err := s.claims.Claim(ctx, b.id, b.expires)
	if err != nil {
		return maskCredentials(fmt.Errorf("claim the batch: %w", err))
	}
	if !first {
		return ErrBatchResumed
	}
	return nil
}

type memoryClaims struct {
	mu      sync.Mutex
	expiry  map[string]time.Time
	sweepAt int
}

func (m *memoryClaims) Claim(_ context.Context, id string, expires time.Time) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, claimed := m.expiry[id]; claimed {
		return false, nil
	}
	if len(m.expiry) >= m.sweepAt {
		// The margin covers a Resume that has checked the batch's expiry and not yet claimed it.
		stale := time.Now().Add(-time.Hour)
		maps.DeleteFunc(m.expiry, func(_ string, at time.Time) bool { return !at.IsZero() && at.Before(stale) })
		m.sweepAt = 2*len(m.expiry) + 1024
	}
	m.expiry[id] = expires
	return true, nil
}

// DirClaims returns a store that keeps an empty file in dir for each claim, so claims outlive
// the process. Files older than the toolset's [PauseLifetime] may be deleted.
func DirClaims(dir string) ClaimStore { return dirClaims(dir) }

type dirClaims string

func (dir dirClaims) Claim(_ context.Context, id string, _ time.Time) (bool, error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return false, err
	}
	// The digest keeps an id from a forged batch from naming a path.
	file, err := os.OpenFile(filepath.Join(string(dir), "claim1-"+digest([]byte(id))), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return false, errors.Join(err, os.Remove(file.Name()))
	}
	return true, nil
}
