package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
	"github.com/toolgen-dev/toolgen/generator/internal/relay"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/playground"
)

const devHelp = `

Each save writes the generated code and builds the package. Toolgen watches the
packages, their embedded files and go.mod. It also watches what they import from
your module, your workspace or a replaced folder. Receivers and injected values
come from functions marked //toolgen:provide; see "toolgen call --help".`

func (a *app) devCommand() *cobra.Command {
	var pattern string
	cmd := playground.Command(func(cmd *cobra.Command) (playground.Config, error) {
		b := &devBuilder{app: a, pattern: pattern, sources: newSourceFiles(pattern, a.tags)}
		if err := b.sources.refresh(cmd.Context()); err != nil {
			return playground.Config{}, err
		}
		call := append(strings.Fields(project.Invocation(cmd.Context(), "")), "call")
		if a.tags != nil {
			call = append(call, "--tags", strings.Join(a.tags, ","))
		}
		if pattern != "." {
			call = append(call, "-p", pattern)
		}
		return playground.Config{Subject: b.sources.subject(), Load: b.load, Files: b.sources.list, CallCommand: call}, nil
	})
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("dev takes no arguments; for a package, write -p %s", spell.ShellWord(args[0]))
		}
		return nil
	}
	cmd.Long += devHelp
	cmd.Flags().StringVarP(&pattern, "package", "p", ".", "the `package` of the tools, or a pattern")
	_ = cmd.MarkFlagDirname("package") // the flag exists
	return cmd
}

// A devBuilder makes the playground's builds, one at a time.
type devBuilder struct {
	*app
	pattern string
	sources *sourceFiles
	running processes // of the last good build
}

func (b *devBuilder) load(ctx context.Context, output io.Writer) playground.Build {
	var refreshing sync.WaitGroup
	defer refreshing.Wait()
	refreshing.Go(func() { _ = b.sources.refresh(ctx) }) // the build meets the same error, and reports it

	var build playground.Build
	var printed lastLines
	if err := b.build(ctx, io.MultiWriter(&printed, output), &build); err != nil {
		build.Problems = append(problemsOf(err), build.Problems...)
		// A program that ends as it starts, such as by a panic in init, gives its reason only in what it prints.
		if text := printed.String(); text != "" {
			build.Problems[0].Message += "\n\nWhile starting, the tools printed:\n" + text
		}
	}
	return build
}

// lastLines keeps the end of what is written to it. It drops whole lines, as half a credential would not be masked.
type lastLines struct {
	mu   sync.Mutex
	kept []byte
}

func (l *lastLines) Write(p []byte) (int, error) {
	const most = 8 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.kept = append(l.kept, p...); len(l.kept) > most; {
		_, l.kept, _ = bytes.Cut(l.kept, []byte("\n"))
	}
	return len(p), nil
}

func (l *lastLines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(bytes.TrimSpace(l.kept))
}

func (b *devBuilder) build(ctx context.Context, output io.Writer, build *playground.Build) error {
	packages, err := b.analyze(ctx, []string{b.pattern})
	if err != nil {
		return err
	}
	for _, pkg := range packages {
		for _, w := range pkg.Warnings {
			build.Problems = append(build.Problems, playground.Problem{Position: position(w.Pos), Message: w.Message, Warning: true})
		}
	}
	changes, err := project.Changes(packages)
	if err != nil {
		return err
	}
	if err := apply(changes); err != nil {
		return err
	}
	c, err := b.catalogOf(ctx, packages)
	if err != nil {
		return err
	}
	for _, e := range c.excluded {
		if c.byName[e.Name] == nil {
			build.Problems = append(build.Problems, playground.Problem{Position: e.position(), Message: e.whyExcluded(), Warning: true})
		}
	}
	set, running, err := c.openAll(ctx, relay.Config{UpToDate: true, Output: output, Attempts: playground.ReportAttempts, Replaces: b.running})
	if err != nil {
		return err
	}
	b.running, build.Tools, build.Origins = running, set, map[string]playground.Origin{}
	for i, definition := range c.definitions() {
		e := c.included[i]
		build.Origins[e.Name] = playground.Origin{Position: e.position(), Definition: definition, Constructor: e.constructor()}
	}
	return nil
}

func position(p token.Position) playground.Position {
	return playground.Position{File: relative(p.Filename), Line: p.Line, Column: p.Column}
}

func (e entry) position() playground.Position { return position(e.pkg.Fset.Position(e.Pos)) }

// constructor returns the Go expression for the tool, in its own package. A receiver is left for the test to make.
func (e entry) constructor() string {
	switch recv := e.Receiver; {
	case recv == nil:
		return e.Constructor + "()"
	case recv.Used != nil:
		return e.Constructor + "(receiver)"
	case recv.Interface:
		return ""
	default:
		return fmt.Sprintf("new(%s).%s()", recv.Type.Obj().Name(), e.Constructor)
	}
}

var compileError = regexp.MustCompile(`^(\S.*?\.(?:go|mod|work)):(\d+)(?::(\d+))?: (.*)`)

// problemsOf splits an error into the generator's mistakes, or the errors that the go command has printed.
func problemsOf(err error) (problems []playground.Problem) {
	if mistakes, ok := errors.AsType[diag.Mistakes](err); ok {
		for _, d := range mistakes {
			problems = append(problems, playground.Problem{Position: position(d.Pos), Message: d.Message})
		}
		return problems
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if m := compileError.FindStringSubmatch(line); m != nil {
			at := token.Position{Filename: filepath.Clean(m[1])}
			at.Line, _ = strconv.Atoi(m[2])   // the pattern takes only digits
			at.Column, _ = strconv.Atoi(m[3]) // or none
			problems = append(problems, playground.Problem{Position: position(at), Message: m[4]})
		} else if problems != nil && !strings.HasPrefix(line, "# ") {
			problems[len(problems)-1].Message += "\n" + line
		}
	}
	if problems == nil {
		return []playground.Problem{{Message: err.Error()}}
	}
	return problems
}
