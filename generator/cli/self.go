package cli

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

var (
	modulePath  = path.Dir(ir.RuntimePath)
	commandPath = modulePath + "/cmd/toolgen"
)

// invocation returns how to run toolgen here: through the go command if the module has it as a tool.
func invocation(ctx context.Context) string {
	tools, _ := exec.CommandContext(ctx, "go", "list", "-e", "-find", "tool").Output() // with no module, there are none
	if slices.Contains(strings.Fields(string(tools)), commandPath) {
		return "go tool toolgen"
	}
	return "toolgen"
}
