package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

// These tests make the manual's pages of commands from what the commands print.
// toolgen's is made here too, as the core's tests must not build toolrun.

func TestToolgenPageIsCurrent(t *testing.T) {
	const intro = "`toolgen help directives` prints the [reference of directives](directives.md). " +
		"The package [toolcli](../../runtime/toolcli/toolcli.go) gives your own program `list`, `schema`, `call` and `serve`."
	checkPage(t, "commands.md", "toolgen", intro, func(args []string) string {
		cmd := exec.CommandContext(t.Context(), "go", append([]string{"run", "./cmd/toolgen"}, args...)...)
		cmd.Dir, cmd.Stderr = "../../../..", t.Output()
		help, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", cmd, err)
		}
		return string(help)
	})
}

func TestToolrunPageIsCurrent(t *testing.T) {
	const intro = "[The guide](../guides/toolrun.md) shows how to install and use toolrun, and [tools.yaml](tools-yaml.md) describes its file."
	checkPage(t, "toolrun.md", "toolrun", intro, func(args []string) string {
		var help strings.Builder
		if code := host.Run(t.Context(), args, nil, &help, t.Output()); code != 0 {
			t.Fatalf("toolrun %s: exit code %d", args, code)
		}
		return help.String()
	})
}

// checkPage compares a page with the help of the program and of all its commands.
func checkPage(t *testing.T, file, program, intro string, run func(args []string) string) {
	t.Helper()
	p := page{program: program, run: run}
	p.add(nil)
	want := fmt.Sprintf("# The %s command\n\n<!-- Made from the command's help by `make generate`. -->\n\n"+
		"This page is what `%[1]s help COMMAND` prints. %s\n\n| Command | Purpose |\n|---|---|\n%s%s", program, intro, &p.index, &p.sections)

	checkCurrent(t, "../../../../docs/reference/"+file, []byte(want))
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
