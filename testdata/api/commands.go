package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The record of the commands has a line for each command, flag, directive and option. It is read from their help.
type commands struct{ core, ext module }

func (c commands) describe() (string, error) {
	bin, err := os.MkdirTemp("", "api")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(bin)
	help := func(command string) (string, error) {
		words := strings.Fields(command)
		return output(filepath.Join(bin, words[0]), append(words[1:], "--help")...)
	}

	var lines []string
	for name, m := range map[string]module{"toolgen": c.core, "toolrun": c.ext} {
		if _, err := output("go", "build", "-C", m.dir, "-buildvcs=false", "-ldflags=-s -w", "-o", bin, "./cmd/"+name); err != nil {
			return "", err
		}
		found, err := commandLines(name, help)
		if err != nil {
			return "", err
		}
		lines = append(lines, found...)
	}
	directives, err := help("toolgen directives")
	if err != nil {
		return "", err
	}
	lines = append(lines, directiveLines(directives)...)
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n") + "\n", nil
}

func output(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return string(out), nil
}

var (
	commandsSection = regexp.MustCompile(`(?m)^Available Commands:\n(  .*\n)+`)
	commandName     = regexp.MustCompile(`(?m)^  (\S+)`)
	flagsSection    = regexp.MustCompile(`(?m)^(Global )?Flags:\n(  .*\n)+`)
	flagNames       = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
)

// commandLines lists a command, its flags, and the same for the commands under it. Cobra's own are left out.
func commandLines(command string, help func(command string) (string, error)) ([]string, error) {
	text, err := help(command)
	if err != nil {
		return nil, err
	}
	lines := []string{command}
	for _, flag := range flagNames.FindAllStringSubmatch(strings.Join(flagsSection.FindAllString(text, -1), ""), -1) {
		value := ""
		if flag[3] != "" {
			value = " VALUE"
		}
		for _, name := range flag[1:3] {
			if name != "" && flag[2] != "--help" {
				lines = append(lines, command+" "+name+value)
			}
		}
	}
	for _, name := range commandName.FindAllStringSubmatch(commandsSection.FindString(text), -1) {
		if name[1] == "help" || name[1] == "completion" {
			continue
		}
		under, err := commandLines(command+" "+name[1], help)
		if err != nil {
			return nil, err
		}
		lines = append(lines, under...)
	}
	return lines, nil
}

var (
	// A directive, or an option above its indented meaning: "flag", "key=a|b" or "key[=VALUE]".
	directiveOrOption = regexp.MustCompile(`(?m)^(//toolgen:\w+)|^  (\w+)(\[?)(?:=(.*?)\]?)?\n {6}`)
	fixedWord         = regexp.MustCompile(`^[a-z0-9-]+$`)
)

// directiveLines gives each choice of an option a line, so that a new choice is an addition.
func directiveLines(help string) (lines []string) {
	var directive string
	for _, match := range directiveOrOption.FindAllStringSubmatch(help, -1) {
		if match[1] != "" {
			directive = match[1]
			lines = append(lines, directive)
			continue
		}
		option, optional, values := directive+" "+match[2], match[3] != "", match[4]
		if optional || values == "" {
			lines = append(lines, option)
		}
		for _, value := range strings.FieldsFunc(values, func(r rune) bool { return r == '|' }) {
			if !fixedWord.MatchString(value) {
				value = "VALUE"
			}
			lines = append(lines, option+"="+value)
		}
	}
	return lines
}

func (commands) compare(before, after string) (changes, error) {
	return changes{breaks: missing(before, after, "removed"), additions: missing(after, before, "added")}, nil
}

// missing returns the lines of text that other lacks, each with a note.
func missing(text, other, note string) (lines []string) {
	others := slices.Collect(strings.Lines(other))
	for line := range strings.Lines(text) {
		if !slices.Contains(others, line) {
			lines = append(lines, strings.TrimSpace(line)+": "+note)
		}
	}
	return lines
}
