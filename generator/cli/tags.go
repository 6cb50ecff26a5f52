package cli

import "strings"

// A tagList is the value of --tags.
type tagList []string

func (t *tagList) Set(value string) error {
	*t = append(*t, splitList(value)...)
	return nil
}

func (t *tagList) String() string { return strings.Join(*t, ",") }

func (*tagList) Type() string { return "list" }

// splitList splits a flag's value at commas or spaces, as the go command does its tags.
func splitList(value string) []string { return strings.Fields(strings.ReplaceAll(value, ",", " ")) }
