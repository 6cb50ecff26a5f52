package dev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
	"github.com/toolgen-dev/toolgen/runtime/playground"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A version is the file as one save left it. It stays open until the playground has closed it and its users are done.
type version struct {
	*toolsfile.File
	store  *store.Store
	agents map[string]*agent.Agent
	users  sync.WaitGroup
}

// onClose is a source of no tools, which learns when its toolset is closed.
type onClose func()

func (onClose) Tools(context.Context) ([]*runtime.Tool, error) { return nil, nil }

func (closed onClose) Close() error {
	closed()
	return nil
}

func (d *desk) load(ctx context.Context, output io.Writer) playground.Build {
	f, err := toolsfile.Load(d.path)
	if err != nil {
		return playground.Build{Problems: d.problems(err)}
	}
	v := &version{File: f, agents: map[string]*agent.Agent{}}
	current, retire := context.WithCancel(runtime.AsOperator(context.WithoutCancel(ctx)))
	set, err := d.open(ctx, v, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.versions = slices.DeleteFunc(d.versions, func(other *version) bool { return other == v })
		retire()
	})
	if err != nil {
		retire()
		return playground.Build{Problems: []playground.Problem{{Message: f.Redact(errors.Join(err, f.Close()).Error())}}}
	}
	d.mu.Lock()
	d.versions = append(d.versions, v)
	d.mu.Unlock()
	d.work.Go(func() {
		v.store.Serve(current)
		v.users.Wait()
		if err := f.Close(); err != nil {
			fmt.Fprintln(output, "Closing the file failed:", runtime.MaskCredentials(f.Redact(err.Error())))
		}
	})
	origins := map[string]playground.Origin{}
	for name, line := range f.Lines() {
		origins[name] = playground.Origin{Position: playground.Position{File: d.path, Line: line}}
	}
	return playground.Build{Tools: set, Origins: origins}
}

// open gives the file's store its agents and its toolset, so that a decision can go on with any of them.
func (d *desk) open(ctx context.Context, v *version, closed onClose) (_ *runtime.Toolset, err error) {
	v.OnRestore(d.listen)
	if v.store, err = v.Store(ctx); err != nil {
		return nil, err
	}
	for _, name := range v.AgentNames() {
		if v.agents[name], err = v.KeptAgent(v.store, name); err != nil {
			return nil, err
		}
	}
	return v.Keep(v.store, "*", closed)
}

// acquire returns the last good version, or nil. The caller ends their use with users.Done.
func (d *desk) acquire() *version {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.versions) == 0 {
		return nil
	}
	v := d.versions[len(d.versions)-1]
	v.users.Add(1)
	return v
}

// background runs work after the request that holds v has ended.
func (d *desk) background(v *version, work func()) {
	v.users.Add(1)
	d.work.Go(func() {
		defer v.users.Done()
		work()
	})
}

var positioned = regexp.MustCompile(`^:(\d+):(\d+): (.*)`)

// problems returns one for each line of a file's error.
func (d *desk) problems(err error) (problems []playground.Problem) {
	if errors.Is(err, fs.ErrNotExist) {
		return []playground.Problem{{Message: fmt.Sprintf("there is no file %s; write one with init, or name another with -f", d.path)}}
	}
	content, _ := os.ReadFile(d.path) // without it, only the columns are lost
	source := strings.Split(string(content), "\n")
	for text := range strings.SplitSeq(err.Error(), "\n") {
		p := playground.Problem{Message: text}
		if parts := positioned.FindStringSubmatch(strings.TrimPrefix(text, d.path)); parts != nil {
			p.File, p.Message = d.path, parts[3]
			p.Line, _ = strconv.Atoi(parts[1]) // the pattern admits only digits
			column, _ := strconv.Atoi(parts[2])
			if p.Line > 0 && p.Line <= len(source) && column > 0 { // YAML counts characters, and the playground bytes
				line := []rune(source[p.Line-1])
				p.Column = len(string(line[:min(column-1, len(line))])) + 1
			}
		}
		problems = append(problems, p)
	}
	return problems
}
