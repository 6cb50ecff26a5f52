package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

// A serverEntry tells a client how to start toolgen serve. It relies on neither the client's working folder nor its PATH.
type serverEntry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`

	name, dir string
}

// buildVariables decide what the go command builds and where it finds modules. GOPROXY is not one, as it may hold a password.
var buildVariables = []string{"CGO_ENABLED", "GOCACHE", "GOENV", "GOEXPERIMENT", "GOFLAGS", "GOMODCACHE", "GOPATH", "GOPRIVATE", "GOTOOLCHAIN", "GOWORK"}

// notInName is what some client refuses in a server's name.
var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (in *installation) entry(ctx context.Context, serveFlags []string) (e serverEntry, err error) {
	if notInName.MatchString(in.name) {
		return e, fmt.Errorf("a server's name must be letters, digits, _ and -; got %q", in.name)
	}
	if err := in.checkServeFlags(serveFlags); err != nil {
		return e, err
	}
	c, err := in.catalog(ctx, []string{in.pattern})
	if err != nil {
		return e, err
	}
	if len(c.included) == 0 {
		return e, fmt.Errorf("%q has no tools; -p names their package", in.pattern)
	}
	if e.dir, err = os.Getwd(); err != nil {
		return e, err
	}
	folder, serve := e.dir, []string{"serve"}
	if !strings.Contains(in.pattern, "...") {
		folder = c.included[0].pkg.Dir
	}
	if in.pattern != "." {
		serve = append(serve, "-p", in.pattern)
	}
	if len(in.tags) > 0 {
		serve = append(serve, "--tags", strings.Join(in.tags, ","))
	}
	e.name = cmp.Or(strings.Trim(notInName.ReplaceAllString(filepath.Base(folder), "-"), "-"), "toolgen")
	if err := e.setCommand(ctx, append(serve, serveFlags...)); err != nil {
		return e, err
	}
	// Three of the clients would put a variable's value there, and none has a way to escape it.
	for _, word := range slices.Concat([]string{e.Command, e.dir}, slices.Collect(maps.Values(e.Env))) {
		if strings.Contains(word, "${") {
			return e, fmt.Errorf("a client would read the ${ in %q as a variable; move it to another path", word)
		}
	}
	return e, e.addVariables(in.env)
}

func (in *installation) checkServeFlags(flags []string) error {
	serve := in.serveCommand()
	if err := serve.ParseFlags(flags); err != nil {
		return fmt.Errorf("after --: %w", err)
	}
	if serve.Flags().NArg() > 0 || serve.Flags().Changed("http") || serve.Flags().Changed("package") {
		return errors.New("only flags of serve go after --, and neither --http nor -p")
	}
	return nil
}

// setCommand uses the module's own toolgen if it has one, and otherwise this program.
func (e *serverEntry) setCommand(ctx context.Context, serve []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	builtByGo := strings.Contains(self, "go-build") // by go run or go tool, in a folder that does not last
	path, goCommand := lastingPath(builtByGo)
	e.Env = map[string]string{"PATH": path}
	for _, name := range buildVariables {
		if value := os.Getenv(name); value != "" {
			e.Env[name] = value
		}
	}
	switch {
	case project.Invocation(ctx, "") != "toolgen" && goCommand != "":
		e.Command, e.Args = goCommand, append([]string{"-C", e.dir, "tool", "toolgen"}, serve...)
	case builtByGo:
		return fmt.Errorf("this toolgen is a temporary build, which a client could not start; first run: go get -tool %s", project.CommandPath)
	default:
		e.Command, e.Args = self, append([]string{"-C", e.dir}, serve...)
	}
	return nil
}

// lastingPath returns the absolute folders of PATH, and the go command there. "go tool" puts the folder of
// its own release first, which an upgrade removes, so that is left out if a later one has the command too.
func lastingPath(builtByGo bool) (path, goCommand string) {
	var dirs, commands []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
			if command, err := exec.LookPath(filepath.Join(dir, "go")); err == nil {
				commands = append(commands, command)
			}
		}
	}
	if builtByGo && len(commands) > 1 && filepath.Dir(commands[0]) == dirs[0] {
		dirs, commands = dirs[1:], commands[1:]
	}
	return strings.Join(dirs, string(filepath.ListSeparator)), cmp.Or(commands...)
}

func (e *serverEntry) addVariables(settings []string) error {
	for _, setting := range settings {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			value, found = os.LookupEnv(name)
		}
		if name == "" || !found {
			return fmt.Errorf("--env %s names no variable that is set; write NAME=VALUE", name)
		}
		e.Env[name] = value
	}
	return nil
}
