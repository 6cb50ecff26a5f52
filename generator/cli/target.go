package cli

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// A targetList is the value of --target.
type targetList []string

// targetNames returns the values of schema --for. MCP carries every tool.
func targetNames() []string {
	names := []string{"mcp"}
	for _, d := range dialect.All() {
		names = append(names, string(d))
	}
	return names
}

func (t *targetList) Set(value string) error {
	for _, name := range splitList(value) {
		if !slices.Contains(targetNames(), name) {
			return fmt.Errorf("unknown target %q; the targets are %s", name, strings.Join(targetNames(), ", "))
		}
		if name != "mcp" && !slices.Contains(*t, name) {
			*t = append(*t, name)
		}
	}
	return nil
}

func (t *targetList) String() string { return strings.Join(*t, ",") }

func (*targetList) Type() string { return "list" }

func (a *app) withTargets(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Var(&a.targets, "target", "refuse tools that these providers cannot carry:\n"+strings.Join(targetNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("target", cobra.FixedCompletions(targetNames(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// check reports what a target cannot carry.
func (t *targetList) check(pkg *ir.Package, found *diag.List) {
	for _, target := range *t {
		checkTarget(dialect.Dialect(target), pkg, found)
	}
}

// checkTarget takes a package's tools as those of one request.
func checkTarget(target dialect.Dialect, pkg *ir.Package, found *diag.List) {
	var tools []*runtime.Tool
	sources := map[*runtime.Tool]*ir.Tool{}
	for _, source := range pkg.Tools {
		if !source.ForModel() {
			continue
		}
		tool := &runtime.Tool{Name: source.Name, InputSchema: schema.Input(source.Input.Object).JSON(), Config: source.Config}
		tools, sources[tool] = append(tools, tool), source
	}
	set, tooMany := dialect.Lower(target, tools)
	if tooMany != nil {
		found.Addf(pkg.Tools[len(pkg.Tools)-1].Pos, "%v; split the package", tooMany)
	}
	for _, problem := range set.Problems {
		source, subject := sources[problem.Tool], "it"
		if len(problem.Path) > 0 {
			subject = strings.Join(problem.Path, ".")
		}
		found.Addf(locate(source, problem.Path), "%s cannot carry %s: %s %s", target, source.Name, subject, problem.Reason)
	}
}

// locate returns the position of the last field on path that the source declares.
func locate(tool *ir.Tool, path []string) token.Pos {
	pos, types := tool.Pos, []*ir.Type{tool.Input.Object}
	for _, name := range path {
		fields := fieldsNamed(name, types)
		types = nil
		for _, field := range slices.Backward(fields) {
			if types = append(types, field.Type); field.Pos.IsValid() {
				pos = field.Pos
			}
		}
	}
	return pos
}

// fieldsNamed looks in the objects that types are, or hold as items or variants.
func fieldsNamed(name string, types []*ir.Type) (fields []*ir.Field) {
	seen := map[*ir.Type]bool{}
	for i := 0; i < len(types); i++ {
		t := types[i]
		if seen[t] {
			continue
		}
		if seen[t] = true; t.Kind != ir.Object {
			types = append(types, t.Children()...)
		}
		for _, field := range t.Fields {
			if field.Name == name {
				fields = append(fields, field)
			}
		}
	}
	return fields
}
