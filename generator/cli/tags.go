package cli

import "strings"

// A tagList is the value of --tags. As for the go command, commas or spaces separate the tags.
type tagList []string

func (t *tagList) Set(value string) error {
	*t = append(*t, strings.Fields(strings.ReplaceAll(value, ",", " "))...)
	return nil
}

func (t *tagList) String() string { return strings.Join(*t, ",") }

func (*tagList) Type() string { return "list" }
