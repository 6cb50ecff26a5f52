package rootdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// WriteFile replaces or creates a file in one step, so that a crash leaves the old content or the new.
// It makes parent folders, keeps an existing file's mode, and writes through a link rather than over it.
func (d *Dir) WriteFile(name string, data []byte) (replaced bool, err error) {
	if name != "" && os.IsPathSeparator(name[len(name)-1]) {
		return false, runtime.Hint(fmt.Errorf("%q names a folder; give the path of a file, whose folders are made with it", name))
	}
	root, rel, err := d.enter(name)
	if err != nil {
		return false, err
	}
	defer root.Close()
	old, err := root.Stat(rel)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, Explain(name, err)
	}
	if old != nil {
		if err := regular(name, old); err != nil {
			return false, err
		}
		// A rename would get past the file's own permissions.
		if old.Mode().Perm()&0o200 == 0 {
			return false, fmt.Errorf("%q is read-only", name)
		}
	}
	target, err := d.target(rel)
	if err != nil {
		return false, Explain(name, err)
	}
	if err := root.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return false, Explain(name, err)
	}
	return old != nil, Explain(name, replace(root, target, data, old))
}

var (
	errProtected = errors.New("this path belongs to the host's configuration or state, and tools may not write to it")
	errGit       = errors.New("tools may not write to .git, as git runs the programs that are named there")
	errDangling  = errors.New("this path goes through a symbolic link to something that does not exist")
)

// target returns the path from the root, free of links, that a write to rel may go to.
func (d *Dir) target(rel string) (string, error) {
	root, err := filepath.EvalSymlinks(d.path)
	if err != nil {
		return "", err
	}
	path, err := resolve(filepath.Join(root, rel))
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(d.protected, func(p string) bool { return covers(p, path) }) {
		return "", errProtected
	}
	target, err := filepath.Rel(root, path)
	if err != nil {
		return "", err
	}
	// Windows drops dots and spaces from the end of a name.
	isGit := func(part string) bool { return strings.EqualFold(strings.TrimRight(part, ". "), ".git") }
	if slices.ContainsFunc(strings.Split(rel+"/"+filepath.ToSlash(target), "/"), isGit) {
		return "", errGit
	}
	return target, nil
}

// resolve is [filepath.EvalSymlinks] for a path whose end need not exist yet.
func resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errDangling
	}
	parent, err := resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// covers reports whether path is protected or lies under it. Case is ignored, as many file systems ignore it.
func covers(protected, path string) bool {
	if resolved, err := resolve(protected); err == nil {
		protected = resolved
	}
	_, ok := under(strings.ToLower(protected), strings.ToLower(path))
	return ok
}

func replace(root *os.Root, target string, data []byte, old fs.FileInfo) error {
	perm := fs.FileMode(0o666)
	if old != nil {
		perm = old.Mode().Perm()
	}
	temp := filepath.Join(filepath.Dir(target), ".toolgen-"+rand.Text()+".tmp")
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && old != nil {
		err = f.Chmod(perm) // the umask may have narrowed it
	}
	if err = cmp.Or(err, f.Sync(), f.Close()); err == nil {
		err = root.Rename(temp, target)
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	return err
}
