package lock

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A fileStore is a folder with a file for each lease, named by the digest of its key so that no key is a path.
type fileStore string

type lease struct {
	Version int       `json:"version"`
	Key     string    `json:"key"` // For a person who looks into the folder.
	Holder  string    `json:"holder"`
	Expires time.Time `json:"expires"`
}

func (dir fileStore) swap(ctx context.Context, key, from, next string, ttl time.Duration) (bool, time.Duration, error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return false, 0, fmt.Errorf("cannot make the folder for locks: %w", err)
	}
	// The system drops this lock when its process dies, so a kill cannot block the folder.
	guard := flock.New(filepath.Join(string(dir), "guard"))
	if _, err := guard.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return false, 0, fmt.Errorf("cannot lock the folder for locks: %w", err)
	}
	defer guard.Close()

	path := filepath.Join(string(dir), digest(key)+".json")
	holder, left, err := readLease(path)
	if err != nil || holder != from {
		return false, left, err
	}
	if next != nobody {
		err = dir.write(path, lease{leaseVersion, key, next, time.Now().Add(ttl).UTC()})
		return err == nil, ttl, err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, left, err
	}
	return true, 0, nil
}

// readLease refuses a file that it cannot understand, as its lock may well be held.
func readLease(path string) (holder string, left time.Duration, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nobody, 0, nil
	}
	if err != nil {
		return nobody, 0, err
	}
	var l lease
	err = json.Unmarshal(data, &l)
	switch left = time.Until(l.Expires); {
	case l.Version > leaseVersion:
		return nobody, 0, laterRelease("the lock file "+path, l.Version)
	case err != nil, l.Version != leaseVersion, l.Holder == nobody, l.Expires.IsZero():
		return nobody, 0, fmt.Errorf("the lock file %s is damaged; the user can delete it to free the lock", path)
	case left <= 0:
		return nobody, 0, nil
	}
	return l.Holder, left, nil
}

// write replaces a lease in one step. Under the guard, one name serves for every draft.
func (dir fileStore) write(path string, l lease) error {
	draft, err := os.OpenFile(filepath.Join(string(dir), "draft"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(draft).Encode(l), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func (fileStore) Close() error { return nil }
