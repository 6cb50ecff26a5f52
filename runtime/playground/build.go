package playground

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A build is a good [Build], whose calls are recorded.
type build struct {
	number  int
	at      time.Time
	set     *runtime.Toolset
	tools   []*runtime.Tool // with resources and prompts
	byName  map[string]*runtime.Tool
	origins map[string]Origin

	users   sync.WaitGroup
	retired bool // under the server's lock
}

// rebuild loads a build and shows it, unless ctx has ended by then.
func (s *Server) rebuild(ctx context.Context) {
	s.change(func() { s.building = true })
	start := time.Now()
	loaded := s.config.Load(ctx, outputWriter{s})
	var b *build
	if loaded.Tools != nil {
		var err error
		if b, err = s.adopt(ctx, loaded); err != nil {
			loaded.Problems = append(loaded.Problems, Problem{Message: err.Error(), Warning: b != nil})
		}
		if b == nil || ctx.Err() != nil {
			s.close(loaded.Tools)
		}
	}
	if ctx.Err() != nil {
		return
	}
	problems := showProblems(loaded.Problems)
	s.change(func() {
		if s.building, s.failed, s.problems = false, b == nil, problems; b != nil {
			b.number, b.at = s.version, time.Now()
			s.replace(b)
		}
	})
	for _, p := range problems {
		fmt.Fprintln(s.config.Log, strings.TrimPrefix(p.String()+": "+p.Message, ": "))
	}
	if b != nil {
		runtime.ListsChanged()
		fmt.Fprintf(s.config.Log, "Built in %v.\n", b.at.Sub(start).Round(time.Millisecond))
	}
}

// adopt returns a build and an error if only some of its sources fail.
func (s *Server) adopt(ctx context.Context, loaded Build) (*build, error) {
	ctx = runtime.AsOperator(ctx)
	b := &build{origins: loaded.Origins, byName: map[string]*runtime.Tool{}}
	options := []runtime.Option{
		runtime.Sources(loaded.Tools), runtime.TextLimit(loaded.Tools.TextLimit()), runtime.PauseLifetime(time.Hour),
		runtime.Logger(slog.New(attemptCounter{slog.DiscardHandler, s})), runtime.Use(s.recorder(b)),
	}
	if st, name := store.Of(loaded.Tools); st != nil {
		options = append(options, st.Keep(name))
	}
	others, err := toolsOf(ctx, loaded.Tools.Resources(), loaded.Tools.Prompts())
	if err != nil {
		return nil, err
	}
	if b.set, err = runtime.NewToolset(others, options...); err != nil {
		return nil, err
	}
	b.tools, err = toolsOf(ctx, b.set, b.set.Resources(), b.set.Prompts())
	for _, tool := range b.tools {
		b.byName[tool.Name] = tool
	}
	return b, err
}

func toolsOf(ctx context.Context, sets ...*runtime.Toolset) (all []*runtime.Tool, err error) {
	for _, set := range sets {
		if set != nil {
			tools, failure := set.Tools(ctx)
			all, err = append(all, tools...), errors.Join(err, failure)
		}
	}
	return all, err
}

// holder returns the toolset that runs what has that name.
func (b *build) holder(name string) *runtime.Toolset {
	switch tool := b.byName[name]; {
	case tool == nil || tool.ForModel():
		return b.set
	case tool.Prompt:
		return b.set.Prompts()
	}
	return b.set.Resources()
}

// replace makes next the current build, which may be nil. The caller holds the lock.
func (s *Server) replace(next *build) {
	if old := s.current; old != nil {
		old.retired = true
		s.work.Go(func() {
			old.users.Wait()
			s.close(old.set)
		})
	}
	s.current = next
}

func (s *Server) close(set *runtime.Toolset) {
	if err := set.Close(); err != nil {
		fmt.Fprintln(s.config.Log, "Closing a build failed:", runtime.MaskCredentials(err.Error()))
	}
}

// acquire returns the current build, which stays open until release is called. It is nil before the first good one.
func (s *Server) acquire() (b *build, release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return nil, func() {}
	}
	s.current.users.Add(1)
	return s.current, s.current.users.Done
}

// Tools returns the tools of the last good build, or nil. Their calls appear on the page. The build stays open until release is called.
func (s *Server) Tools() (set *runtime.Toolset, release func()) {
	b, release := s.acquire()
	if b == nil {
		return nil, release
	}
	return b.set, release
}

// A shownProblem has the lines around it, as they were when it was found.
type shownProblem struct {
	Problem
	Lines []sourceLine `json:"lines,omitempty"`
}

type sourceLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Marked is the rest of the line from the problem's column.
	Marked string `json:"marked,omitempty"`
}

func showProblems(problems []Problem) []shownProblem {
	const most, around, longest = 200, 2, 400
	if more := len(problems) - most; more > 0 {
		problems = append(problems[:most:most], Problem{Message: fmt.Sprintf("%d more are not shown", more), Warning: true})
	}
	shown, files := make([]shownProblem, len(problems)), map[string][]string{}
	for i, p := range problems {
		p.Message = runtime.MaskCredentials(p.Message)
		if shown[i].Problem = p; p.Line == 0 {
			continue
		}
		if files[p.File] == nil {
			content, _ := os.ReadFile(p.File) // the message stands without its lines
			files[p.File] = strings.Split(strings.TrimRight(string(content), "\r\n"), "\n")
		}
		lines := files[p.File]
		for n := max(1, p.Line-around); n <= min(len(lines), p.Line+around) && p.Line <= len(lines); n++ {
			text := strings.TrimSuffix(lines[n-1], "\r")
			line := sourceLine{Number: n, Text: clip.Text(runtime.MaskCredentials(text), longest)}
			if n == p.Line && line.Text == text && p.Column > 0 && p.Column <= len(text) {
				line.Text, line.Marked = text[:p.Column-1], text[p.Column-1:]
			}
			shown[i].Lines = append(shown[i].Lines, line)
		}
	}
	return shown
}
