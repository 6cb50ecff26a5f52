package project

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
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

// Remedy returns the command that generates for the patterns in dir.
func Remedy(ctx context.Context, dir string, tags, patterns []string) string {
	words := []string{Invocation(ctx, dir)}
	if len(tags) > 0 {
		words = append(words, "--tags", spell.ShellWord(strings.Join(tags, ",")))
	}
	for _, pattern := range patterns {
		words = append(words, spell.ShellWord(pattern))
	}
	return strings.Join(words, " ")
}
