package cli_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/generator/cli"
)

// These tests make the manual's pages of commands from what the commands print. UPDATE=1 writes the pages.

func TestToolgenPageIsCurrent(t *testing.T) {
	const intro = "`toolgen help directives` prints the [reference of directives](directives.md). " +
		"The package [toolcli](../../runtime/toolcli/toolcli.go) gives your own program `list`, `schema`, `call` and `serve`."
	checkPage(t, "commands.md", "toolgen", intro, func(args []string) string {
		var help strings.Builder
		if code := cli.Run(t.Context(), args, nil, &help, t.Output()); code != 0 {
			t.Fatalf("toolgen %s: exit code %d", args, code)
		}
		return help.String()
	})
}

func TestToolrunPageIsCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("builds toolrun")
	}
	// The test cannot import toolrun. Reading the folders of its commands ends a cached result when they change.
	if err := fs.WalkDir(os.DirFS("../../runtime/ext/host"), ".", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	toolrun := filepath.Join(t.TempDir(), "toolrun.exe")
	output(t, "go", "build", "-C", "../../runtime/ext/cmd/toolrun", "-buildvcs=false", "-o", toolrun)

	const intro = "[The guide](../guides/toolrun.md) shows how to install and use toolrun, and [tools.yaml](tools-yaml.md) describes its file."
	checkPage(t, "toolrun.md", "toolrun", intro, func(args []string) string { return output(t, toolrun, args...) })
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return string(out)
}

// checkPage compares a page with the help of the program and of all its commands.
func checkPage(t *testing.T, file, program, intro string, run func(args []string) string) {
	t.Helper()
	p := page{program: program, run: run}
	p.add(nil)
	want := fmt.Sprintf("# The %s command\n\n<!-- Made from the command's help by `make generate`. -->\n\n"+
		"This page is what `%[1]s help COMMAND` prints. %s\n\n| Command | Purpose |\n|---|---|\n%s%s", program, intro, &p.index, &p.sections)

	path := filepath.Join("../../docs/reference", file)
	if os.Getenv("UPDATE") == "1" {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run: make generate (-want +got)\n%s", path, diff)
	}
	if strings.Contains(want, "PROGRAM") {
		t.Error("an example lacks the program's name")
	}
}

type page struct {
	program         string
	run             func(args []string) string
	index, sections strings.Builder
}

var (
	commandList = regexp.MustCompile(`(?m)^(?:Available Commands|Additional help topics):\n(?:  .*\n)+`)
	// A help topic is listed with the program's name before it.
	commandRow = regexp.MustCompile(`(?m)^  (?:(tool\w+) )?(\S+) +(.*)`)
	// These lines would be the same in each section.
	repeated = regexp.MustCompile(`(?m)^(?:Global Flags:\n(?:  .*\n)+|  -h, --help .*\n|Use ".* --help" for more .*\n)`)
	noFlags  = regexp.MustCompile(`(?m)^Flags:\n(?:\n|\z)`)
	gaps     = regexp.MustCompile(`\n{3,}`)
)

// add gives the command at path a section, and then each of its subcommands a row and a section.
func (p *page) add(path []string) {
	help := p.run(append([]string{"help"}, path...))
	text := noFlags.ReplaceAllString(repeated.ReplaceAllString(commandList.ReplaceAllString(help, ""), ""), "")
	fmt.Fprintf(&p.sections, "\n## %s\n\n```text\n%s\n```\n", p.title(path), strings.TrimSpace(gaps.ReplaceAllString(text, "\n\n")))

	for _, row := range commandRow.FindAllStringSubmatch(strings.Join(commandList.FindAllString(help, -1), ""), -1) {
		isTopic, name, purpose := row[1] != "", row[2], row[3]
		child := append(slices.Clip(path), name)
		words := strings.Join(child, " ")
		if isTopic {
			words = "help " + words
		}
		switch name {
		case "help", "directives": // the first lines of the page cover these
		case "completion": // cobra writes its help
			fmt.Fprintf(&p.index, "| `completion SHELL` | Print a completion script for bash, zsh, fish or powershell |\n")
		default:
			fmt.Fprintf(&p.index, "| [`%s`](#%s) | %s |\n", words, strings.ReplaceAll(p.title(child), " ", "-"), purpose)
			p.add(child)
		}
	}
}

func (p *page) title(path []string) string {
	return strings.Join(append([]string{p.program}, path...), " ")
}
