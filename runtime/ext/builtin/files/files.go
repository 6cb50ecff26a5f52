// Package files has the tools read_file, write_file, edit_file, list_dir and glob.
//
// A symbolic link is followed only if it is relative and stays under root_dir; listings show links and do not enter
// them. Hard links and mounts under the root are ordinary files. Nothing is written to a path in protect, or to a .git,
// whose settings name programs that git runs. toolrun also protects tools.yaml and state_dir. All of these can still be
// read, so keep credentials out of the root.
//
// A write goes to a temporary file that then takes the old one's place, so a crash leaves the old content or the new,
// and perhaps a .toolgen-*.tmp beside it that can be deleted. The permissions are kept; the owner and other hard links
// are not.
//
// Text is UTF-8, or UTF-16 with a byte-order mark. read_file shows every line end as LF, and edit_file matches any and
// keeps the file's own. read_file returns at most 50,000 bytes a call, and cuts a line that is longer. edit_file takes
// files of up to 16 MiB. list_dir and glob return at most 1,000 paths, and enter a .git only when asked for by name.
package files

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
)

//go:generate go tool toolgen

// Config configures the file tools.
type Config struct {
	// The folder that every path stays under, symbolic links included. By default that of tools.yaml, or in Go the
	// working directory.
	RootDir string `json:"root_dir,omitempty"`
	// Files and folders that can be read but not written. They are resolved as root_dir is, not from it.
	Protect []string `json:"protect,omitempty"`
}

// A Files has the file tools of one root folder.
type Files struct {
	dir *rootdir.Dir
}

// New returns the file tools.
func New(config Config) (*Files, error) {
	dir, err := rootdir.New(config.RootDir, config.Protect...)
	if err != nil {
		return nil, err
	}
	return &Files{dir}, nil
}
