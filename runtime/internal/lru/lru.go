// Package lru keeps values in memory within a bound.
package lru

import (
	"container/list"
	"sync"
)

// A Cache drops the values used longest ago when it runs out of room. It is safe for concurrent use.
type Cache[V any] struct {
	// Room bounds the bytes of all values, and Largest those of one, which would otherwise push too many others out.
	Room, Largest int

	mu    sync.Mutex
	taken int
	byKey map[string]*list.Element
	byUse list.List // of entry[V], the latest first
}

type entry[V any] struct {
	key   string
	value V
	size  int
}

// Get returns the zero V if there is none under key.
func (c *Cache[V]) Get(key string) (value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byKey[key]
	if element == nil {
		return value
	}
	c.byUse.MoveToFront(element)
	return element.Value.(entry[V]).value
}

// Set stores a value of so many bytes, in place of any before it.
func (c *Cache[V]) Set(key string, value V, bytes int) {
	const bookkeeping = 160
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.byKey[key]; old != nil {
		c.drop(old)
	}
	size := len(key) + bytes + bookkeeping
	if size > c.Largest {
		return
	}
	if c.byKey == nil {
		c.byKey = map[string]*list.Element{}
	}
	c.byKey[key] = c.byUse.PushFront(entry[V]{key, value, size})
	for c.taken += size; c.taken > c.Room; {
		c.drop(c.byUse.Back())
	}
}

// Clear drops every value.
func (c *Cache[V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taken, c.byKey = 0, nil
	c.byUse.Init()
}

func (c *Cache[V]) drop(element *list.Element) {
	dropped := c.byUse.Remove(element).(entry[V])
	delete(c.byKey, dropped.key)
	c.taken -= dropped.size
}
