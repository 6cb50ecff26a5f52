// Package wait has the tool wait_for, which polls until a URL answers, a file exists or a Redis key is set.
//
// A URL must be public or its host in allow_hosts, as for fetch_url; it is asked with GET, and its body is not read.
// Keys can be waited for only if a Redis server is configured. What waiting cannot mend, such as a refused address or
// login, ends the call at once.
//
// A call waits for an hour at most, and the tool declares a timeout beyond that, so a toolset's default does not cut it
// short. A look at a URL or key that gets no answer is given up after 10 s, and made again.
package wait

//go:generate toolgen

import (
	"context"
	"fmt"
	"net/http"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/netguard"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/redisconn"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/redis"
)

const probeLimit = 10 * time.Second

// Redis says where the server is whose keys can be waited for.
type Redis = redis.Config

// Config configures wait_for.
type Config struct {
	// Hosts that may be reached although they are not public, such as "wiki.internal" or "127.0.0.1:8080".
	AllowHosts []string `json:"allow_hosts,omitempty"`
	// The folder that every path stays under, symbolic links included. By default that of tools.yaml, or in Go the
	// working directory.
	RootDir string `json:"root_dir,omitempty"`
	Redis
}

// A Waiter has the tool wait_for.
type Waiter struct {
	http *http.Client
	root *rootdir.Dir
	db   *goredis.Client // Nil if no server is configured.
}

// New returns the wait_for tool.
func New(config Config) (*Waiter, error) {
	client, err := netguard.Client(config.AllowHosts)
	if err != nil {
		return nil, err
	}
	root, err := rootdir.New(config.RootDir)
	if err != nil {
		return nil, err
	}
	w := &Waiter{http: client, root: root}
	if config.Redis != (Redis{}) {
		if w.db, err = redisconn.Open(redisconn.Config(config.Redis)); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// Close ends the connections.
func (w *Waiter) Close() error {
	w.http.CloseIdleConnections()
	if w.db == nil {
		return nil
	}
	return w.db.Close()
}

type outcome struct {
	State  string        `json:"state"`  // What was seen at last.
	Waited time.Duration `json:"waited"` // How long it took.
	Checks int           `json:"checks"`
}

// waitFor waits until a URL answers, a file exists or a Redis key is set.
// If that does not happen in time, it fails and says what it saw last.
//
// Args:
//   - condition: What kind of thing target is.
//   - target: An http or https URL, a path from the root folder, or a key.
//   - status: For a URL, the HTTP status to wait for. By default any from 200 to 299.
//   - timeout: How long to wait.
//   - pollInterval: The pause between checks.
//
//toolgen:tool readonly idempotent timeout=61m constructor=WaitForTool
//toolgen:param condition enum=url,file,redis_key
//toolgen:param target minlen=1
//toolgen:param status optional min=200 max=599
//toolgen:param timeout min=10ms max=1h default=120s
//toolgen:param pollInterval min=10ms default=1s
func (w *Waiter) waitFor(ctx *runtime.Context, condition, target string, status int, timeout, pollInterval time.Duration) (outcome, error) {
	var check probe
	switch condition {
	case "url":
		check = func(ctx context.Context) (sight, error) { return w.url(ctx, target, status) }
	case "file":
		check = func(context.Context) (sight, error) { return w.file(target) }
	default:
		check = func(ctx context.Context) (sight, error) { return w.key(ctx, target) }
	}
	return poll(ctx, check, timeout, pollInterval)
}

// poll makes its last check at the deadline, so that what happens during the last pause still counts.
func poll(ctx *runtime.Context, check probe, timeout, interval time.Duration) (outcome, error) {
	start := time.Now()
	for checks := 1; ; checks++ {
		seen, err := check.within(ctx, min(max(timeout-time.Since(start), time.Second), probeLimit))
		waited := time.Since(start)
		switch {
		case ctx.Err() != nil:
			return outcome{}, ctx.Err()
		case err != nil:
			return outcome{}, err
		case seen.ready:
			return outcome{seen.state, waited.Round(time.Millisecond), checks}, nil
		case waited >= timeout:
			return outcome{}, fmt.Errorf("gave up after %s: %s; find out why, or wait again with a longer timeout", timeout, seen.state)
		}
		ctx.Progress(waited.Seconds(), timeout.Seconds(), seen.state)
		select {
		case <-ctx.Done():
			return outcome{}, ctx.Err()
		case <-time.After(min(interval, timeout-waited)):
		}
	}
}
