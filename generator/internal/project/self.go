package project

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// The import paths of toolgen's module and of its command.
var (
	ModulePath  = path.Dir(ir.RuntimePath)
	CommandPath = ModulePath + "/cmd/toolgen"
)

// Invocation returns how to run toolgen in dir: through the go command if the module has it as a tool.
func Invocation(ctx context.Context, dir string) string {
	list := exec.CommandContext(ctx, "go", "list", "-e", "-find", "tool")
	list.Dir = dir
	tools, _ := list.Output() // with no module, there are none
	if slices.Contains(strings.Fields(string(tools)), CommandPath) {
		return "go tool toolgen"
	}
	return "toolgen"
}
