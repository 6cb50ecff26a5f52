package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

// formats holds the writer for each value of check's --format.
var formats = map[string]func(*cobra.Command, report) error{
	"text":   writeText,
	"json":   writeJSON,
	"github": writeGitHub,
}

func writeText(cmd *cobra.Command, r report) error {
	if len(r.mistakes) > 0 {
		return r.mistakes
	}
	for _, c := range r.changes {
		if _, err := cmd.OutOrStdout().Write(patch(c)); err != nil {
			return err
		}
	}
	for _, c := range r.changes {
		cmd.PrintErrln(c.Message(relative(c.Path), r.fix))
	}
	return nil
}

// patch returns the change as a patch in the form that git writes.
func patch(c project.Change) []byte {
	name := filepath.ToSlash(relative(c.Path))
	from, to := "a/"+name, "b/"+name
	switch c.State {
	case project.Missing:
		from = "/dev/null"
	case project.Orphaned:
		to = "/dev/null"
	}
	_, text, _ := bytes.Cut(diff.Diff(from, c.Have, to, c.Want), []byte("\n")) // without the "diff" line
	return text
}

// firstLine returns where a stale file begins to differ.
func firstLine(c project.Change) int {
	if c.State != project.Stale {
		return 1
	}
	same := 0
	for same < min(len(c.Have), len(c.Want)) && c.Have[same] == c.Want[same] {
		same++
	}
	return 1 + bytes.Count(c.Have[:same], []byte("\n"))
}

// A problem is a mistake or a change, for a program to read.
type problem struct {
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Diff    string `json:"diff,omitempty"`
}

// problems spells each file's path with spell.
func (r report) problems(spell func(path string) string) []problem {
	problems := []problem{}
	for _, d := range r.mistakes {
		problems = append(problems, problem{"mistake", filepath.ToSlash(spell(d.Pos.Filename)), d.Pos.Line, d.Pos.Column, d.Message, ""})
	}
	for _, c := range r.changes {
		message := c.Message(filepath.Base(c.Path), r.fix)
		problems = append(problems, problem{string(c.State), filepath.ToSlash(spell(c.Path)), firstLine(c), 1, message, string(patch(c))})
	}
	return problems
}

func writeJSON(cmd *cobra.Command, r report) error {
	return printJSON(cmd.OutOrStdout(), struct {
		Version  int       `json:"version"`
		Problems []problem `json:"problems"`
		Fix      string    `json:"fix,omitempty"`
	}{1, r.problems(relative), r.fix})
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// The escapes of GitHub's workflow commands, without which a message could end its line and begin another command.
var (
	githubText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func writeGitHub(cmd *cobra.Command, r report) error {
	for _, p := range r.problems(inWorkspace) {
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "::error file=%s,line=%d,col=%d,title=toolgen::%s\n",
			githubProperty.Replace(p.File), p.Line, p.Column, githubText.Replace(p.Message))
		if err != nil {
			return err
		}
	}
	return nil
}

// inWorkspace spells path from the repository's root, where GitHub looks for it whichever folder the step runs in.
func inWorkspace(path string) string {
	if rel, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return relative(path)
}
