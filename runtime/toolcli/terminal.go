package toolcli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// A terminal is where a person can be asked.
type terminal struct {
	fd    int
	lines *bufio.Reader
	out   io.Writer
}

// newTerminal returns nil unless in is a terminal. Text that comes down a pipe is nobody's consent.
func newTerminal(in io.Reader, out io.Writer) *terminal {
	file := terminalOf(in)
	if file == nil {
		return nil
	}
	return &terminal{fd: int(file.Fd()), lines: bufio.NewReader(file), out: out}
}

// terminalOf returns a stream that is a terminal, and nil for any other.
func terminalOf(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

func (t *terminal) say(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(t.out, oneLine(line))
	}
}

// ask returns the line that the person types, or with an error nothing.
func (t *terminal) ask(ctx context.Context, prompt string, secret bool) (string, error) {
	read := func() ([]byte, error) { return t.lines.ReadBytes('\n') }
	if secret {
		state, err := term.GetState(t.fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(t.fd, state) }() // an interrupted read would leave the echo off
		read = func() ([]byte, error) { return term.ReadPassword(t.fd) }
	}
	fmt.Fprint(t.out, oneLine(prompt)+" ")
	line, err := interruptible(ctx, read)
	if secret || err != nil {
		fmt.Fprintln(t.out) // the terminal has not ended the prompt's line
	}
	if err != nil {
		return "", err
	}
	return strings.TrimRight(string(line), "\r\n"), nil
}

// confirm asks until the answer is yes or no. An empty one is no.
func (t *terminal) confirm(ctx context.Context, question string) (bool, error) {
	for {
		answer, err := t.ask(ctx, question+" [y/N]", false)
		if yes, ok := yesOrNo(answer); ok || strings.TrimSpace(answer) == "" {
			return yes, err
		}
	}
}

func yesOrNo(answer string) (yes, ok bool) {
	answer = strings.ToLower(strings.TrimSpace(answer))
	yes = answer == "y" || answer == "yes"
	return yes, yes || answer == "n" || answer == "no"
}
