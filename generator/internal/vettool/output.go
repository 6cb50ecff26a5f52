package vettool

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"go/token"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/tools/go/analysis"
)

// These have the form that go vet -json prints for any analyzer.
type (
	diagnostic struct {
		Category string `json:"category"`
		Posn     string `json:"posn"`
		Message  string `json:"message"`
		Fixes    []fix  `json:"suggested_fixes,omitempty"`
	}
	fix struct {
		Message string `json:"message"`
		Edits   []edit `json:"edits"`
	}
	edit struct {
		Filename string `json:"filename"`
		Start    int    `json:"start"`
		End      int    `json:"end"`
		New      string `json:"new"`
	}
)

func fixesOf(fset *token.FileSet, d analysis.Diagnostic) (fixes []fix) {
	for _, suggested := range d.SuggestedFixes {
		f := fix{Message: suggested.Message}
		for _, e := range suggested.TextEdits {
			file := fset.File(e.Pos)
			f.Edits = append(f.Edits, edit{file.Name(), file.Offset(e.Pos), file.Offset(e.End), string(e.NewText)})
		}
		fixes = append(fixes, f)
	}
	return fixes
}

func printJSON(w io.Writer, id string, fset *token.FileSet, found []analysis.Diagnostic) error {
	if len(found) == 0 {
		return nil
	}
	var list []diagnostic
	for _, d := range found {
		list = append(list, diagnostic{d.Category, fset.PositionFor(d.Pos, false).String(), d.Message, fixesOf(fset, d)})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(map[string]map[string][]diagnostic{id: {"toolgen": list}})
}

// mend hands the fixed files to go vet, which writes them, or prints them as a diff.
func (o options) mend(u unit, fset *token.FileSet, found []analysis.Diagnostic, stdout io.Writer) error {
	edits := map[string][]edit{}
	for _, d := range found {
		for _, f := range fixesOf(fset, d) {
			for _, e := range f.Edits {
				edits[e.Filename] = append(edits[e.Filename], e)
			}
		}
	}
	fixed := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if mended := apply(content, edits[path]); !o.diff {
			fixed[path] = mended
		} else if _, err := stdout.Write(diff.Diff(path+" (old)", content, path+" (new)", mended)); err != nil {
			return err
		}
	}
	return writeArchive(u.FixArchive, fixed)
}

// apply makes the edits, but for one that overlaps an earlier one.
func apply(content []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var out []byte
	done := 0
	for _, e := range edits {
		if done <= e.Start && e.End <= len(content) {
			out, done = append(append(out, content[done:e.Start]...), e.New...), e.End
		}
	}
	return append(out, content[done:]...)
}

// writeArchive does nothing if go vet has asked for no archive.
func writeArchive(path string, files map[string][]byte) error {
	if path == "" {
		return nil
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range files {
		w, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := w.Write(content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
