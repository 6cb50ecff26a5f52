package toolsfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// This file gives the commands the file's tools and agents with its store.

// NamesStore reports whether the file has the key store.
func (f *File) NamesStore() bool { return f.store.named }

// ExistingStore is [File.Store] for a command that starts no work. If there is none yet, it returns an empty one and creates nothing.
func (f *File) ExistingStore(ctx context.Context) (*store.Store, error) {
	if f.store.server == nil {
		if _, err := os.Stat(f.env.State("")); errors.Is(err, fs.ErrNotExist) {
			return store.InMemory(store.Config{}), nil
		}
	}
	return f.Store(ctx)
}

// OptionalStore is [File.Store] for a command that can do without. It returns nil
// if the file says nothing of a store, and its folder has none and cannot be written.
func (f *File) OptionalStore(ctx context.Context) (*store.Store, error) {
	st, err := f.Store(ctx)
	if readOnly := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS); readOnly && !f.store.named && f.env.StateDir == "" {
		return nil, nil
	}
	return st, err
}

// name tells the work of this file from that of others in its folder, which have the same store.
func (f *File) name() string { return filepath.Base(f.env.File) }

// Keep returns a toolset whose batches st keeps. It has the file's own tools, and those of the servers that may have one that fits pattern, and of more.
func (f *File) Keep(st *store.Store, pattern string, more ...runtime.Source) (*runtime.Toolset, error) {
	_, groups := f.matching(pattern)
	return runtime.NewToolset(f.tools, runtime.Sources(slices.Concat(groups, more)...), st.Keep(f.name()), runtime.PauseLifetime(f.store.ExpireAfter))
}

// MayPause reports whether one of the file's tools may. A server's are not known before it has started, and so they may.
func (f *File) MayPause() bool {
	return len(f.groups) > 0 || slices.ContainsFunc(f.tools, (*runtime.Tool).MayPause)
}

// KeptAgent is [File.Agent] with its runs in st, which may be nil.
func (f *File) KeptAgent(st *store.Store, name string) (*agent.Agent, error) {
	spec, model, err := f.findAgent(name)
	if err != nil {
		return nil, err
	}
	return f.newAgent(spec, model, st)
}

// fileClaim is the claim by which a requester says which file they used. Two files may have agents of one name and different tools.
const fileClaim = "toolrun_file"

// Claim returns a context whose stored work goes on only with a file of this one's name.
func (f *File) Claim(ctx context.Context) context.Context {
	who := runtime.CallerOf(ctx)
	who.Claims = maps.Collect(maps.All(who.Claims))
	who.Claims[fileClaim] = f.name()
	return runtime.WithCaller(ctx, who)
}

func (f *File) checkClaim(ctx context.Context) (context.Context, error) {
	if name, claimed := runtime.CallerOf(ctx).Claims[fileClaim]; claimed && name != f.name() {
		return nil, fmt.Errorf("the work began with the file %q; name that with -f", name)
	}
	if f.restore != nil {
		ctx = f.restore(ctx)
	}
	return ctx, nil
}

// OnRestore has restore add to the context in which stored work goes on. Call it before the store is opened.
func (f *File) OnRestore(restore func(context.Context) context.Context) { f.restore = restore }

// Prepare makes the file's store able to go on with work of that name. Work of a kind that toolrun does not have is left to its own program.
func (f *File) Prepare(ctx context.Context, work string) error {
	st, err := f.Store(ctx)
	if err != nil {
		return err
	}
	switch kind, name, _ := strings.Cut(work, " "); {
	case kind == "toolset" && name == f.name():
		_, err = f.Keep(st, "*")
	case kind == "agent":
		if _, _, unknown := f.findAgent(name); unknown == nil {
			_, err = f.KeptAgent(st, name)
		}
	}
	return err
}
