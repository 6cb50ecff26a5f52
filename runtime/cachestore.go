package runtime

import (
	"bytes"
	"container/list"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"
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
var processCache = &memoryCache{room: 32 << 20, byKey: map[string]*list.Element{}}

// A memoryCache drops the entries used longest ago when it runs out of room.
type memoryCache struct {
	mu    sync.Mutex
	room  int // in bytes
	byKey map[string]*list.Element
	byUse list.List // of memoryEntry, the latest first
}

type memoryEntry struct {
	key  string
	data []byte
}

func (e memoryEntry) size() int {
	const bookkeeping = 160
	return len(e.key) + cap(e.data) + bookkeeping
}

func (m *memoryCache) Get(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	element := m.byKey[key]
	if element == nil {
		return nil, nil
	}
	m.byUse.MoveToFront(element)
	return element.Value.(memoryEntry).data, nil
}

func (m *memoryCache) Set(_ context.Context, key string, data []byte, _ time.Duration) error {
	const largest = 8 << 20 // a larger entry would push too many others out
	m.mu.Lock()
	defer m.mu.Unlock()
	if old := m.byKey[key]; old != nil {
		m.drop(old)
	}
	entry := memoryEntry{key, data}
	if entry.size() > largest {
		return nil
	}
	m.byKey[key] = m.byUse.PushFront(entry)
	for m.room -= entry.size(); m.room < 0; {
		m.drop(m.byUse.Back())
	}
	return nil
}

func (m *memoryCache) drop(element *list.Element) {
	entry := m.byUse.Remove(element).(memoryEntry)
	delete(m.byKey, entry.key)
	m.room += entry.size()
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
