// Api keeps the record of what toolgen promises: both modules' Go APIs, the commands' flags and the directives' options.
// It runs in this folder, which also holds the record.
//
//	go run . check      fails unless the record is current
//	go run . record     rewrites the record, unless that would break a promise
//	go run . force      rewrites the record in any case
//	go run . keeps DIR  fails if the record breaks a promise of the earlier one in DIR
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A surface is one part of the promise, which is recorded in one file.
type surface interface {
	// describe returns the text of the record as it should be today.
	describe() (string, error)
	compare(before, after string) (changes, error)
}

// The changes between two records.
type changes struct{ breaks, additions []string }

// A record is a surface and the file that describes it.
type record struct {
	path string
	surface
}

func main() {
	core, ext := module{"../.."}, module{"../../runtime/ext"}
	records := []record{{"core.txt", core}, {"ext.txt", ext}, {"commands.txt", commands{core, ext}}}
	if err := run(records, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(records []record, args []string) error {
	var action func(record) error
	switch {
	case len(args) == 1 && args[0] == "check":
		action = record.check
	case len(args) == 1 && (args[0] == "record" || args[0] == "force"):
		action = func(r record) error { return r.update(args[0] == "force") }
	case len(args) == 2 && args[0] == "keeps":
		action = func(r record) error { return r.keeps(filepath.Join(args[1], filepath.Base(r.path))) }
	default:
		return errors.New("usage: go run . check | record | force | keeps DIR")
	}
	var errs []error
	for _, r := range records {
		if err := action(r); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", r.path, err))
		}
	}
	return errors.Join(errs...)
}

func (r record) check() error {
	today, err := r.describe()
	if err != nil {
		return err
	}
	recorded, err := os.ReadFile(r.path)
	if err != nil || string(recorded) == today {
		return err
	}
	found, err := r.compare(string(recorded), today)
	switch {
	case err != nil:
		return err
	case len(found.breaks) > 0:
		return found.refusal()
	}
	return fmt.Errorf(`compatible changes are not recorded; run "make api"%s`, list(found.additions))
}

func (r record) update(force bool) error {
	today, err := r.describe()
	if err != nil {
		return err
	}
	recorded, err := os.ReadFile(r.path)
	if err != nil && (!force || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	// With force too, as this proves that the new record can be read.
	found, err := r.compare(string(recorded), today)
	switch {
	case err != nil:
		return err
	case len(found.breaks) > 0 && !force:
		return found.refusal()
	case len(found.breaks) > 0:
		fmt.Printf("%s: taken back:%s\n", r.path, list(found.breaks))
	}
	return os.WriteFile(r.path, []byte(today), 0o666)
}

func (r record) keeps(earlier string) error {
	before, err := os.ReadFile(earlier)
	if err != nil {
		return err
	}
	after, err := os.ReadFile(r.path)
	if err != nil {
		return err
	}
	found, err := r.compare(string(before), string(after))
	if err == nil && len(found.breaks) > 0 {
		return fmt.Errorf("incompatible with the last release:%s", list(found.breaks))
	}
	return err
}

func (c changes) refusal() error {
	return fmt.Errorf("incompatible changes:%s\nWhat was never released can be taken back with \"make api FORCE=1\"", list(c.breaks))
}

func list(lines []string) string { return strings.Join(append([]string{""}, lines...), "\n\t") }
