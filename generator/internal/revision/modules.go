package revision

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// reconnect lets the copy find the local modules that the revision does not hold:
// those beside the repository or in a submodule, and those of a workspace that is not committed.
func (c *Copy) reconnect(ctx context.Context) error {
	files, err := run(ctx, nil, "go", "env", "GOMOD", "GOWORK")
	if err != nil {
		return err
	}
	mod, work, _ := strings.Cut(files, "\n")
	if err := c.reconnectModule(filepath.Dir(mod)); err != nil {
		return err
	}
	if work == "" || work == "off" {
		c.Env = []string{"GOWORK=off"}
		return nil
	}
	return c.reconnectWorkspace(work)
}

// find returns the folder that the copy should use for a module which a file in dir names by path.
func (c *Copy) find(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if copied := c.Locate(path); copied != "" && exists(filepath.Join(copied, "go.mod")) {
		return copied
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// reconnectModule leaves a vendored module alone: it holds all that it needs, and its go.mod must match that.
func (c *Copy) reconnectModule(dir string) error {
	copied := c.Locate(dir)
	path := filepath.Join(copied, "go.mod")
	if copied == "" || !exists(path) || exists(filepath.Join(copied, "vendor", "modules.txt")) {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(c.Name(path), data, nil)
	if err != nil {
		return err
	}
	if err := c.redirect(dir, file.Replace, file.AddReplace); err != nil {
		return err
	}
	return os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}

func (c *Copy) redirect(dir string, replaces []*modfile.Replace, set func(oldPath, oldVersion, newPath, newVersion string) error) error {
	for _, r := range replaces {
		if !modfile.IsDirectoryPath(r.New.Path) {
			continue
		}
		if err := set(r.Old.Path, r.Old.Version, c.find(dir, r.New.Path), ""); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) reconnectWorkspace(work string) error {
	dir, source := filepath.Dir(work), work
	if copied := c.Locate(work); copied != "" && exists(copied) {
		if source = copied; exists(filepath.Join(filepath.Dir(copied), "vendor", "modules.txt")) {
			c.Env = []string{"GOWORK=" + copied}
			return nil
		}
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	file, err := modfile.ParseWork(source, data, nil)
	if err != nil {
		return err
	}
	var uses []*modfile.Use
	for _, use := range file.Use {
		uses = append(uses, &modfile.Use{Path: c.find(dir, use.Path)})
		if err := c.reconnectModule(filepath.Join(dir, use.Path)); err != nil {
			return err
		}
	}
	file.SetUse(uses)
	if err := c.redirect(dir, file.Replace, file.AddReplace); err != nil {
		return err
	}
	file.Cleanup()
	work = filepath.Join(c.temp, "go.work")
	c.Env = []string{"GOWORK=" + work}
	return os.WriteFile(work, modfile.Format(file.Syntax), 0o666)
}
