// Package vettool is toolgen as the -vettool of go vet.
//
// x/tools' unitchecker speaks the same protocol, but does not serve. It type-checks each package and all that it imports,
// of which the analyzer needs nothing. And it lets the go command cache each verdict, which would then outlive
// a change to the comment of an imported type.
package vettool

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen-dev/toolgen/generator/analyzer"
	"github.com/toolgen-dev/toolgen/generator/internal/vetpass"
)

// IsCalled reports whether a command line is one of the three that go vet uses.
func IsCalled(args []string) bool {
	return slices.Equal(args, []string{"-V=full"}) || slices.Equal(args, []string{"-flags"}) ||
		len(args) > 0 && filepath.IsAbs(args[len(args)-1]) && filepath.Base(args[len(args)-1]) == "vet.cfg"
}

// A unit is a package, as go vet describes it. The fields are those of unitchecker.Config.
type unit struct {
	ID                    string
	GoFiles, IgnoredFiles []string
	VetxOnly              bool // it is only a dependency of those to be vetted

	VetxOutput, Stdout, FixArchive string // the files to write
}

type options struct {
	json, fix, diff bool
	tags            string
}

// Run does what go vet asks, and returns the exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	var o options
	flags := flag.NewFlagSet("toolgen", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.BoolVar(&o.json, "json", false, "print JSON")
	flags.BoolVar(&o.fix, "fix", false, "apply the suggested fixes")
	flags.BoolVar(&o.diff, "diff", false, "with -fix, print a diff and change nothing")
	flags.StringVar(&o.tags, "tags", "", "build tags")

	var err error
	switch args[0] {
	case "-V=full":
		err = printVersion(stdout)
	case "-flags": // those that go vet is to pass on as the user gave them
		_, err = fmt.Fprintln(stdout, `[{"Name": "json", "Bool": true}, {"Name": "tags"}]`)
	default:
		if err = flags.Parse(args); err == nil {
			err = o.vet(args[len(args)-1], stdout)
		}
	}
	if err != nil {
		fmt.Fprintln(stderr, "toolgen:", err)
		return 1
	}
	return 0
}

// printVersion names this binary in the go command's cache.
func printVersion(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "toolgen version devel buildID=%x\n", sha256.Sum256(binary))
	return err
}

func (o options) vet(configPath string, stdout io.Writer) (err error) {
	var u unit
	config, err := os.ReadFile(configPath)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(config, &u); err != nil {
		return fmt.Errorf("read %s: %w", configPath, err)
	}
	var found []analysis.Diagnostic
	pass, err := u.parse(func(d analysis.Diagnostic) { found = append(found, d) })
	if err != nil {
		return err
	}
	if !vetpass.Concerns(pass) {
		// The go command caches a verdict only if it comes with this file.
		return errors.Join(os.WriteFile(u.VetxOutput, nil, 0o666), writeArchive(u.FixArchive, nil))
	}
	if u.VetxOnly {
		return nil
	}
	if _, err := analyzer.New(strings.Fields(strings.ReplaceAll(o.tags, ",", " "))...).Run(pass); err != nil {
		return err
	}
	if u.Stdout != "" {
		file, createErr := os.Create(u.Stdout)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		stdout = file
	}
	if o.fix {
		return o.mend(u, pass.Fset, found, stdout)
	}
	return printJSON(stdout, u.ID, pass.Fset, found)
}

// parse returns a pass with syntax alone. The generator reports the syntax errors of a package that has tools.
func (u unit) parse(report func(analysis.Diagnostic)) (*analysis.Pass, error) {
	pass := &analysis.Pass{Fset: token.NewFileSet(), IgnoredFiles: u.IgnoredFiles, ReadFile: os.ReadFile, Report: report}
	for _, path := range u.GoFiles {
		file, err := parser.ParseFile(pass.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if file == nil {
			return nil, err
		}
		pass.Files = append(pass.Files, file)
	}
	return pass, nil
}
