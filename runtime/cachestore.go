package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/lru"
)

// An entry is this header, a digest of the key and the body, and the body as JSON.
const entryHeader = "toolgen cache 1\n"

type entryBody struct {
	Expires time.Time `json:"expires,omitzero"`
	JSON    string    `json:"json"`
	Media   []Media   `json:"media,omitempty"`
}

func encodeEntry(result Result, key string, ttl time.Duration) []byte {
	entry := entryBody{JSON: string(result.JSON), Media: result.Media}
	if ttl > 0 {
		entry.Expires = time.Now().Add(ttl).UTC()
	}
	body, _ := json.Marshal(entry) // it holds nothing that cannot be written
	return append([]byte(entryHeader+digest([]byte(key), body)+"\n"), body...)
}

// decodeEntry takes an entry that is damaged, expired, of another version or under the wrong key as a miss.
func decodeEntry(data []byte, key string) (Result, bool) {
	data, known := bytes.CutPrefix(data, []byte(entryHeader))
	sum, body, _ := bytes.Cut(data, []byte("\n"))
	var entry entryBody
	if !known || string(sum) != digest([]byte(key), body) || json.Unmarshal(body, &entry) != nil || hasPassed(entry.Expires) {
		return Result{}, false
	}
	return Result{JSON: json.RawMessage(entry.JSON), Media: entry.Media}, true
}

// hasPassed reports whether a deadline has come. The zero time never does.
func hasPassed(deadline time.Time) bool {
	return !deadline.IsZero() && !time.Now().Before(deadline)
}

// processCache is the default store, which all tools share so that one bound holds for the process.
var processCache = &memoryCache{lru.Cache[[]byte]{Room: 32 << 20, Largest: 8 << 20}}

type memoryCache struct{ entries lru.Cache[[]byte] }

func (m *memoryCache) Get(_ context.Context, key string) ([]byte, error) {
	return m.entries.Get(key), nil
}

func (m *memoryCache) Set(_ context.Context, key string, data []byte, _ time.Duration) error {
	m.entries.Set(key, data, cap(data))
	return nil
}

// A dirCache keeps each entry in a file that only the user can read.
type dirCache string

func (dir dirCache) Get(_ context.Context, key string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(dir), key))
}

func (dir dirCache) Set(_ context.Context, key string, data []byte, _ time.Duration) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(dir), ".partial-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), filepath.Join(string(dir), key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
