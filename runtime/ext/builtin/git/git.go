// Package git has the tool git, which reads a repository through the git program, 2.24 or later.
//
// No argument can become an option: a ref may not begin with a dash, and a path is taken literally. The configured
// folder must be in a work tree. If it lies below the top, files and changes outside it are left out.
//
// Nothing is written, not even the index, and nothing is fetched. Hooks, the file system monitor, external diff programs,
// text converters and signature checks are turned off. The clean filters in git's own configuration, such as that of Git
// LFS, still run, so do not point the tool at a .git folder that you do not trust. Whatever was ever committed can be
// read, deleted files included, except under a name that is private to the file tools, such as .env or tools.yaml.
//
// A list has at most 1,000 items, and a result about 50,000 bytes.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/child"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

//go:generate toolgen

const maxOutputBytes = 50_000

// Config configures git.
type Config struct {
	// The repository's folder. By default that of tools.yaml, or in Go the working directory.
	Path string `json:"path,omitempty"`
	// Private files or folders, such as .env, that the tool may reach all the same. They are named from path.
	AllowFiles []string `json:"allow_files,omitempty"`
}

// A Repo has the tool git, for one repository.
type Repo struct {
	dir *rootdir.Dir
}

// New returns the repository at the configured path, which is not looked at until the first call.
func New(config Config) (*Repo, error) {
	dir, err := rootdir.New(config.Path, config.AllowFiles...)
	if err != nil {
		return nil, err
	}
	return &Repo{dir}, nil
}

type action string

const (
	actionStatus  action = "status"   // The current branch, and the files that are changed or new.
	actionLog     action = "log"      // Commits, the newest first.
	actionDiff    action = "diff"     // Changes that are not staged. With ref, all changes since it, or those in a range.
	actionShow    action = "show"     // A commit and its changes. With a ref such as HEAD:README.md, that file as it was.
	actionBranch  action = "branch"   // Local and remote branches.
	actionLsFiles action = "ls_files" // Tracked files, now or at ref.
)

type request struct {
	Action action `json:"action"`
	// A branch, tag or commit, such as HEAD~2. For log and diff also a range, such as main..topic.
	//
	//toolgen:field maxlen=1000
	Ref string `json:"ref,omitempty"`
	// Only this file or folder, relative to the repository's folder.
	Path string `json:"path,omitempty"`
	// The most items of a list: by default 20 commits, or 200 of anything else.
	//
	//toolgen:field min=1 max=1000
	Limit int `json:"limit,omitempty"`
}

// Reads a git repository: its status, history, changes, branches and files. It changes nothing.
//
//toolgen:tool readonly idempotent constructor=GitTool
func (r *Repo) git(ctx context.Context, req request) (report, error) {
	if err := checkRef(req); err != nil {
		return report{}, runtime.Hint(err)
	}
	var err error
	if req.Path, err = r.dir.Rel(req.Path); err != nil {
		return report{}, err
	}
	prefix, err := r.prefix(ctx)
	if err != nil {
		return report{}, err
	}
	filter, err := r.dir.Filter()
	if err != nil {
		return report{}, err
	}
	switch req.Action {
	case actionStatus:
		return r.status(ctx, filter, req, prefix)
	case actionLog:
		return r.log(ctx, req, prefix)
	case actionDiff:
		return r.diff(ctx, filter, req)
	case actionShow:
		return r.show(ctx, filter, req, prefix)
	case actionBranch:
		return r.branches(ctx, req)
	default:
		return r.files(ctx, filter, req)
	}
}

func checkRef(req request) error {
	switch {
	case req.Ref == "":
	case req.Action == actionStatus || req.Action == actionBranch:
		return fmt.Errorf("%s takes no ref", req.Action)
	case strings.ContainsAny(req.Ref[:1], "-:") || strings.ContainsFunc(req.Ref, unicode.IsControl):
		return fmt.Errorf("%q is not a ref; give a branch, tag or commit, and no options", req.Ref)
	case req.Action != actionShow && strings.Contains(req.Ref, ":"):
		return errors.New("only show takes a ref with a colon; give the file as path")
	}
	return nil
}

// prefix returns the folder's path from the top of the work tree. Without this check, diff would compare any two files.
func (r *Repo) prefix(ctx context.Context) (string, error) {
	if _, err := os.Stat(r.dir.Path()); err != nil {
		return "", fmt.Errorf("the configured path cannot be opened: %w", err)
	}
	out, err := r.run(ctx, "rev-parse", "--is-inside-work-tree", "--show-prefix")
	if err != nil {
		return "", err
	}
	prefix, ok := strings.CutPrefix(string(out.Data), "true\n")
	if !ok {
		return "", errors.New("the configured path is not in a git work tree")
	}
	return strings.TrimSuffix(prefix, "\n"), nil
}

// readOnly keeps git from writing, fetching, and running the programs that a configuration can name.
var readOnly = []string{
	"git", "--no-pager", "--no-optional-locks",
	"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=false",
	"-c", "diff.autoRefreshIndex=false", "-c", "log.showSignature=false", "-c", "i18n.logOutputEncoding=UTF-8",
	"-c", "protocol.allow=never", "-c", "safe.bareRepository=explicit",
}

func (r *Repo) run(ctx context.Context, args ...string) (child.Output, error) {
	return r.runWithLimit(ctx, whole.Bytes(ctx, maxOutputBytes), args...)
}

func (r *Repo) runWithLimit(ctx context.Context, limit int, args ...string) (child.Output, error) {
	exit, err := child.Command{
		Args:  slices.Concat(readOnly, args),
		Dir:   r.dir.Path(),
		Env:   []string{"LC_ALL=C", "GIT_NO_LAZY_FETCH=1"},
		Limit: limit,
	}.Run(ctx)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return child.Output{}, errors.New("git is not installed, or not in PATH")
	case err != nil:
		return child.Output{}, err
	case !exit.State.Success():
		return child.Output{}, explain(exit)
	}
	return exit.Stdout, nil
}

func explain(exit child.Exit) error {
	message := strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr.Data)), "fatal: ")
	for _, sign := range []string{"bad revision", "bad object", "valid object name", "Invalid revision", "does not exist in", "but not in"} {
		if strings.Contains(message, sign) {
			return runtime.Hint(fmt.Errorf("%s; the actions branch, log and ls_files show what exists", message))
		}
	}
	return fmt.Errorf("git ended with %s: %s", exit.State, message)
}
