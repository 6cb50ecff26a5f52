package playground

import (
	"context"
	"maps"
	"os"
	"sync"
	"time"
)

// Files are polled, which works alike on every system, in containers, and with editors that save by renaming.
const (
	pollInterval = 100 * time.Millisecond
	// settleTime lets an editor finish a save, and its formatter too.
	settleTime = 30 * time.Millisecond
)

// follow builds now and after each change, until ctx ends. A change cancels the build that is under way.
func (s *Server) follow(ctx context.Context) {
	for seen := s.snapshot(); ctx.Err() == nil; {
		building, cancel := context.WithCancel(ctx)
		var done sync.WaitGroup
		done.Go(func() {
			defer cancel()
			s.rebuild(building)
		})
		seen = s.awaitChange(ctx, seen)
		cancel()
		done.Wait()
	}
}

// awaitChange returns the files as they are once they differ from seen and have stopped changing.
func (s *Server) awaitChange(ctx context.Context, seen snapshot) snapshot {
	for wait, changed := pollInterval, false; ; {
		select {
		case <-ctx.Done():
			return seen
		case <-time.After(wait):
		}
		start := time.Now()
		switch now := s.snapshot(); {
		case !maps.Equal(now, seen):
			seen, wait, changed = now, settleTime, true
		case changed:
			return now
		default: // a large tree is polled less often, to spare the processor
			wait = min(max(pollInterval, 20*time.Since(start)), 5*pollInterval)
		}
	}
}

// A snapshot has a stamp for each watched file that exists.
type snapshot map[string]stamp

type stamp struct{ modified, size int64 }

func (s *Server) snapshot() snapshot {
	files := snapshot{}
	if s.config.Files == nil {
		return files
	}
	for _, path := range s.config.Files() {
		if info, err := os.Stat(path); err == nil {
			files[path] = stamp{info.ModTime().UnixNano(), info.Size()}
		}
	}
	return files
}
