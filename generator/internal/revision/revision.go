// Package revision copies a git revision's files to where the go command can read them.
package revision

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Copy is a revision of the repository that holds the working directory.
type Copy struct {
	// Dir stands for the working directory. It does not exist if the revision lacks it.
	Dir string
	// Env is for the go command.
	Env []string

	root, original string // the copy's top folder, and the work tree's
	temp           string
}

// Checkout copies ref to a temporary folder. It changes neither the work tree nor the index.
func Checkout(ctx context.Context, ref string) (*Copy, error) {
	places, err := run(ctx, nil, "git", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	tree, err := run(ctx, nil, "git", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("git knows no revision %q; a shallow clone may have to fetch it first", ref)
	}
	temp, err := os.MkdirTemp("", "toolgen-")
	if err != nil {
		return nil, err
	}
	original, prefix, _ := strings.Cut(places, "\n")
	c := &Copy{root: filepath.Join(temp, "tree"), original: filepath.FromSlash(original), temp: temp}
	c.Dir = filepath.Join(c.root, prefix)
	if err = c.extract(ctx, tree); err == nil {
		err = c.reconnect(ctx)
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

// extract goes through an index of its own. git archive would leave out what is marked export-ignore.
func (c *Copy) extract(ctx context.Context, tree string) error {
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(c.temp, "index"), "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err := run(ctx, env, "git", "-C", c.original, "-c", "core.splitIndex=false", "read-tree", tree); err != nil {
		return err
	}
	_, err := run(ctx, env, "git", "-C", c.original, "checkout-index", "--all", "--prefix="+filepath.ToSlash(c.root)+"/")
	return err
}

// Remove deletes the copy.
func (c *Copy) Remove() { _ = os.RemoveAll(c.temp) }

// Locate returns the copy of an absolute path, or "" if that is outside the repository.
func (c *Copy) Locate(path string) string {
	resolved, _ := filepath.EvalSymlinks(path) // as git's own paths are
	rel, err := filepath.Rel(c.original, cmp.Or(resolved, path))
	if err != nil || !filepath.IsLocal(rel) {
		return ""
	}
	return filepath.Join(c.root, rel)
}

// Name returns a path in the copy as git would name it after "revision:".
func (c *Copy) Name(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, c.root+string(filepath.Separator)))
}

func run(ctx context.Context, env []string, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %s", program, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
