package cli

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile gives the file at path, which held before, a new text in one step. The file keeps its mode, and a link to it stays one.
// A new file is its owner's alone, as an entry may hold keys.
func replaceFile(path string, before, after []byte) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() || mode&0o200 == 0 {
			return errors.New("it is read-only, or no plain file")
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".toolgen-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(after)
	if err := errors.Join(err, staged.Chmod(mode), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	if now, _ := os.ReadFile(path); !bytes.Equal(now, before) { // a running client writes its own file
		return errors.New("another program has just changed it; try again")
	}
	return os.Rename(staged.Name(), path)
}

// followLinks returns the file that path leads to, which need not exist.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // it is no link
	}
	if filepath.IsAbs(target) {
		return followLinks(target)
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	return followLinks(dir + string(filepath.Separator) + target) // Join would drop a .. that follows a link
}
