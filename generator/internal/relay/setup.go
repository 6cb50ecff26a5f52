package relay

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A setupWriter writes the statements that hand the tools, their receivers and their injected values to the driver.
// They stand in the user's package, so all their names have a prefix. They spell no imported type, and so need no imports.
type setupWriter struct {
	Config
	code      strings.Builder
	variables map[string]string // by the type of their value
	perCall   [][2]string       // the names of a tool and of a provider that runs for each of its calls
}

func writeSetup(cfg Config) (string, error) {
	w := &setupWriter{Config: cfg, variables: map[string]string{}}
	if cfg.Attempts != nil {
		w.line("toolgenRelay.CountAttempts()")
	}
	var errs []error
	for _, tool := range cfg.Tools {
		errs = append(errs, w.addTool(tool))
	}
	return w.code.String(), errors.Join(errs...)
}

func (w *setupWriter) line(format string, args ...any) {
	fmt.Fprintf(&w.code, "\t"+format+"\n", args...)
}

func (w *setupWriter) addTool(tool *ir.Tool) error {
	var errs []error
	for _, p := range tool.Params {
		if p.Optional && !w.providedPerCall(tool, p.Go) {
			w.provided(p.Go)
		}
	}
	names, provided := tool.Provided()
	for i, t := range provided {
		if !w.providedPerCall(tool, t) && w.provided(t) == "" {
			errs = append(errs, w.missing(tool, "its parameter "+names[i], t))
		}
	}
	recv := tool.Receiver
	if recv == nil {
		w.line("toolgenRelay.Add(%q, %s())", tool.Name, tool.Constructor)
		return errors.Join(errs...)
	}
	switch variable := w.receiver(recv); {
	case variable == "" && recv.Pointer:
		errs = append(errs, w.missing(tool, "its receiver", types.NewPointer(recv.Type)))
	case variable == "":
		errs = append(errs, w.missing(tool, "its receiver", recv.Type))
	case recv.Used != nil:
		if recv.Pointer && variable == w.variables[typeKey(recv.Type)] {
			variable = "&" + variable
		}
		w.line("toolgenRelay.Add(%q, %s(%s))", tool.Name, tool.Constructor, variable)
	case recv.Interface:
		w.line("toolgenRelay.Add(%q, %s(%s)...)", tool.Name, recv.List, variable)
	default:
		w.line("toolgenRelay.Add(%q, %s.%s())", tool.Name, variable, tool.Constructor)
	}
	return errors.Join(errs...)
}

// receiver returns the variable whose methods to use, or "". A variable has both kinds of method.
func (w *setupWriter) receiver(recv *ir.Receiver) string {
	if !recv.Interface {
		if variable := w.provided(types.NewPointer(recv.Type)); variable != "" {
			return variable
		}
	}
	if variable := w.provided(recv.Type); variable != "" {
		return variable
	}
	if fields, ok := recv.Type.Underlying().(*types.Struct); ok && fields.NumFields() == 0 && recv.Used == nil {
		return "new(" + recv.Type.Obj().Name() + ")"
	}
	return ""
}

// provided returns the variable that holds the value of type t, or "" if nothing provides one.
// A provider is called once, and only if a tool needs it.
func (w *setupWriter) provided(t types.Type) string {
	key := typeKey(t)
	if variable := w.variables[key]; variable != "" {
		return variable
	}
	provider := w.provider(t)
	if provider == nil || provider.TakesCaller {
		return ""
	}
	variable := fmt.Sprint("toolgenValue", len(w.variables))
	w.variables[key] = variable
	call := provider.Name + "()"
	if provider.TakesContext {
		call = provider.Name + "(toolgenRelay.Context())"
	}
	if provider.HasError {
		w.line("%s, toolgenErr := %s", variable, call)
		w.line("toolgenRelay.Check(%q, toolgenErr)", "the provider "+provider.Name+" failed")
	} else {
		w.line("%s := %s", variable, call)
	}
	w.line("toolgenDriver.Provide(toolgenRelay, %s)", variable)
	return variable
}

// providedPerCall reports whether the provider of t takes the caller, and if so has it run for each call of the tool.
func (w *setupWriter) providedPerCall(tool *ir.Tool, t types.Type) bool {
	provider := w.provider(t)
	if provider == nil || !provider.TakesCaller {
		return false
	}
	if pair := [2]string{tool.Name, provider.Name}; !slices.Contains(w.perCall, pair) {
		w.perCall = append(w.perCall, pair)
		args, failure := "toolgenCall.Caller", ", nil"
		if provider.TakesContext {
			args = "toolgenCall.Context, " + args
		}
		w.line("toolgenRelay.PerCall(%q, %q, func(toolgenCall *toolgenDriver.Call) error {", tool.Name, provider.Name)
		if provider.HasError {
			w.line("\ttoolgenValue, toolgenErr := %s(%s)", provider.Name, args)
			failure = ", toolgenErr"
		} else {
			w.line("\ttoolgenValue := %s(%s)", provider.Name, args)
		}
		w.line("\treturn toolgenDriver.ProvideToCall(toolgenCall, toolgenValue%s)", failure)
		w.line("})")
	}
	return true
}

func (w *setupWriter) provider(t types.Type) *ir.Provider {
	for _, p := range w.Package.Providers {
		if typeKey(p.Type) == typeKey(t) && w.Build.Includes(p.Source) {
			return p
		}
	}
	return nil
}

// typeKey compares types that may come from the separate type checks of two build constraints.
func typeKey(t types.Type) string {
	if elem, ok := ir.Deref(t); ok {
		return "*" + typeKey(elem)
	}
	return types.Unalias(t).String()
}

func (w *setupWriter) missing(tool *ir.Tool, what string, t types.Type) error {
	spelled := types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == w.Package.Path {
			return ""
		}
		return pkg.Name()
	})
	need := fmt.Sprintf("%s needs a value of type %s for %s", tool.Name, spelled, what)
	if p := providerOf(w.Package, t); p != nil {
		return fmt.Errorf("%s, and %s provides one only in builds for %s", need, p.Name, p.When())
	}
	for _, pkg := range w.Build.packages {
		if p := providerOf(pkg, t); p != nil {
			need += fmt.Sprintf(", and %s.%s provides one only to the tools of its own package", pkg.Name, p.Name)
			break
		}
	}
	return fmt.Errorf("%s; add a function to package %s that returns one:\n\n\t//toolgen:provide\n\tfunc provide%s(ctx context.Context) (%s, error)",
		need, w.Package.Name, lastName.FindString(strings.Split(spelled, "[")[0]), spelled)
}

var lastName = regexp.MustCompile(`[\pL\pN_]*$`)

func providerOf(pkg *ir.Package, t types.Type) *ir.Provider {
	for _, p := range pkg.Providers {
		if typeKey(p.Type) == typeKey(t) {
			return p
		}
	}
	return nil
}
