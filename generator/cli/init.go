package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

const initHelp = `Add a first tool to the package in a folder, "." by default.

  toolgen init
  toolgen init internal/tools

It writes tools.go, with a small tool and the go:generate line, and
tools_test.go, with a test that fails when the generated code is stale. Then it
prints the next steps.

The folder is created if necessary. No existing file changes: if a name is taken,
the new file gets a number. A package that already has tools is refused.`

const firstTool = `// %[1]s returns a greeting for a person.
//
// Args:
//   - name: Whom to greet.
//
//toolgen:tool readonly
//toolgen:param name minlen=1
func %[1]s(name string) string {
	return "Hello, " + name + "!"
}
`

const firstTest = `package %s

import (
	"testing"

	%q
)

// This fails if a tool has changed since the last go generate.
func %s(t *testing.T) {
	tooltest.Current(t)
}
`

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "init [folder]",
		Short:             "Add a first tool and the go:generate line to a package",
		Long:              initHelp,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := filepath.Abs(append(args, ".")[0])
			if err != nil {
				return err
			}
			s, err := a.survey(cmd.Context(), dir)
			if err != nil {
				return err
			}
			return s.start(cmd)
		},
	}
}

// A site is the package that init adds to, which may have no files yet.
type site struct {
	*ir.Package
	generates bool   // a file has the go:generate line
	tests     []byte // the text of its test files
}

var generateLine = regexp.MustCompile(`(?m)^//go:generate .*\btoolgen\b`)

func (a *app) survey(ctx context.Context, dir string) (site, error) {
	if module, err := exec.CommandContext(ctx, "go", "env", "GOMOD", "GOWORK").Output(); err != nil {
		return site{}, fmt.Errorf("go env: %w", err)
	} else if found := string(bytes.TrimSpace(module)); found == "" || found == os.DevNull {
		return site{}, errors.New(`this folder is in no Go module; run "go mod init" first`)
	}
	sources, _ := fs.Glob(os.DirFS(dir), "[^._]*.go") // the pattern is sound
	s := site{Package: &ir.Package{Dir: dir}}
	for _, name := range sources {
		source, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return site{}, err
		}
		s.generates = s.generates || generateLine.Match(source)
		if strings.HasSuffix(name, "_test.go") {
			s.tests = append(s.tests, source...)
		}
	}
	if sources != nil {
		packages, err := a.analyze(ctx, []string{dir})
		if err != nil {
			return site{}, err
		}
		s.Package = packages[0]
	}
	if len(s.Tools) > 0 {
		return site{}, fmt.Errorf("package %s has tools already, such as %s", s.Name, s.Tools[0].Name)
	}
	if s.Name == "" {
		s.Name = packageName(dir)
	}
	return s, nil
}

// packageName makes a name of the folder's.
func packageName(dir string) string {
	name := strings.NewReplacer("-", "", ".", "", " ", "").Replace(strings.ToLower(filepath.Base(dir)))
	if !token.IsIdentifier(name) || name == "_" {
		return "tools"
	}
	return name
}

func (s site) start(cmd *cobra.Command) error {
	function := unused("Greet", func(name string) bool { return s.Scope[name].IsValid() || s.Scope[name+"Tool"].IsValid() })
	test := unused("TestToolsAreCurrent", func(name string) bool { return bytes.Contains(s.tests, []byte(name)) })
	path, testPath := s.unusedFile(".go"), s.unusedFile("_test.go")
	toolgen := project.Invocation(cmd.Context(), "")

	source := fmt.Sprintf("package %s\n\n", s.Name)
	if !s.generates {
		source += fmt.Sprintf("//go:generate %s\n\n", toolgen)
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(path, fmt.Appendf([]byte(source), firstTool, function), 0o666); err != nil {
		return err
	}
	if err := os.WriteFile(testPath, fmt.Appendf(nil, firstTest, s.Name, ir.RuntimePath+"/tooltest", test), 0o666); err != nil {
		return err
	}
	s.advise(cmd, relative(path)+" and "+relative(testPath), toolgen, spell.Snake(function))
	return nil
}

func (s site) unusedFile(suffix string) string {
	return unused(filepath.Join(s.Dir, "tools"), func(stem string) bool {
		_, err := os.Lstat(stem + suffix)
		return err == nil
	}) + suffix
}

func (s site) advise(cmd *cobra.Command, written, toolgen, tool string) {
	var target, flag string
	if dir := filepath.ToSlash(relative(s.Dir)); dir != "." {
		if filepath.IsLocal(dir) {
			dir = "./" + dir
		}
		target, flag = " "+spell.ShellWord(dir), " -p "+spell.ShellWord(dir)
	}
	cmd.PrintErrf("Wrote %s. Next:\n\n\tgo generate%s\n\tgo mod tidy\n\t%s call%s %s name=World\n", written, target, toolgen, flag, tool)
}

// unused returns name, with a number after it if it is taken.
func unused(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = fmt.Sprint(name, n)
	}
	return candidate
}
