// Package host is toolrun as a library: it loads a tools.yaml, and runs toolrun's commands over one.
//
// The file's tools come from registry.Default. This package adds the types mcp and openapi to it, and the presets for MCP
// servers. Import the packages of any other types that the file names: runtime/ext/builtin, and your own plugins.
package host

import (
	"context"
	"io"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/command"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/toolsfile"
)

// Run runs the toolrun command in args, which follow the program's name, and returns the exit code.
// Ending ctx stops it cleanly.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return command.Run(ctx, args, stdin, stdout, stderr)
}

// A File is a loaded tools.yaml. It is safe for concurrent use.
// Its toolset and its agents do not keep their calls in the file's store, as toolrun's commands do.
type File struct{ file *toolsfile.File }

// Load reads and checks the file at path. It starts no server and calls no model.
// Its error lists up to 50 mistakes, one a line, as file:line:column: message.
func Load(path string) (*File, error) {
	file, err := toolsfile.Load(path)
	if err != nil {
		return nil, err
	}
	return &File{file}, nil
}

// Toolset returns all the file's tools, its flows among them. They end with the file.
func (f *File) Toolset() *runtime.Toolset { return f.file.Toolset() }

// Agent returns the agent of that name, or for "" the first. A file with a model
// and no agents has one all the same, with every tool. It ends with the file.
func (f *File) Agent(name string) (*agent.Agent, error) { return f.file.Agent(name) }

// Close stops the servers that were started, and closes the stores. Only the first call does anything.
func (f *File) Close() error { return f.file.Close() }
