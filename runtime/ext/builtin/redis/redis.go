// Package redis has the tool redis, for one Redis or Valkey server. The same client can hold the runtime's cached
// results and its claims on paused batches, so that several hosts share them.
//
// The tool reaches every key of the database, except those that begin with "toolgen:", where locks, claims and cached
// results live. To narrow it further, give it a user with an ACL. A result holds at most 1,000 items and 64 KiB of
// values. No more than that is read of a string, but the items of a list, set or hash are read whole before they are
// cut. incr, rpush and publish are never sent twice.
//
// A cached result is stored under "toolgen:cache:1:" and a claim under "toolgen:claim:". A result that a later release
// stored is a miss, and its claim holds. A claim lasts only as long as the server remembers it: turn on persistence, and keep the eviction policy
// at noeviction, or a batch could be resumed twice. Cluster and Sentinel are not supported.
package redis

//go:generate toolgen

import (
	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/redisconn"
)

// Config says where a Redis server is.
type Config struct {
	// The Redis server as a URL, such as "redis://user:password@host:6379/0", in place of host and port.
	// Use rediss:// for TLS.
	URL string `json:"url,omitempty"` //toolgen:field secret
	// The Redis server's name or address; localhost by default.
	Host string `json:"host,omitempty"`
	// The Redis server's port; 6379 by default.
	Port int `json:"port,omitempty"` //toolgen:field min=1 max=65535
	// The number of the Redis database.
	DB int `json:"db,omitempty"` //toolgen:field min=0
	// The Redis user, if it is not the default one.
	Username string `json:"username,omitempty"`
	// The Redis user's password.
	Password string `json:"password,omitempty"` //toolgen:field secret
}

// A Client has the tool redis, a cache and a claim store. It connects on first use.
type Client struct {
	db *goredis.Client
}

// New returns a client of the configured server.
func New(config Config) (*Client, error) {
	db, err := redisconn.Open(redisconn.Config(config))
	if err != nil {
		return nil, err
	}
	return &Client{db}, nil
}

// Close ends the connections.
func (c *Client) Close() error { return c.db.Close() }
