// Package pdf has the tools read_pdf and pdf, which return the text of a PDF file page by page.
//
// Files are read by PDFium, the engine of Chrome, compiled to WebAssembly: it sees only the one file, has 512 MiB of
// memory, and is stopped at the call's deadline. Four files are read at a time. The first call on a machine compiles
// the engine, which takes some seconds, and keeps the result under toolgen/pdfium in the user's cache folder.
//
// The values of a form follow their page's text, as lines of "label: value". A scanned page has no text, and a file that
// needs a password is refused. A model gets at most 80,000 characters and 1,000 pages a call. A flow gets every page that
// it asks for, by default all, and its node fails past 16 million characters.
package pdf

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/pdftext"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
)

//go:generate toolgen

const (
	defaultChars  = 20_000
	defaultPages  = 5
	maxTextChars  = 80_000
	maxWholeChars = 16_000_000
	maxPages      = 1000
)

// Config configures the PDF tools.
type Config struct {
	// The folder that every path stays under, symbolic links included. By default that of tools.yaml, or in Go the
	// working directory.
	RootDir string `json:"root_dir,omitempty"`
	// Private files or folders, such as .env, that the tool may reach all the same. They are named from root_dir.
	AllowFiles []string `json:"allow_files,omitempty"`
}

// A Reader has the PDF tools of one root folder.
//
//toolgen:defaults readonly idempotent timeout=2m
type Reader struct {
	dir *rootdir.Dir
}

// New returns the PDF tools.
func New(config Config) (*Reader, error) {
	dir, err := rootdir.New(config.RootDir, config.AllowFiles...)
	if err != nil {
		return nil, err
	}
	return &Reader{dir}, nil
}

type page struct {
	// Counted from 1.
	Number int    `json:"page"`
	Text   string `json:"text"`
}

type excerpt struct {
	Pages []page `json:"pages"`
	// Of the whole file.
	PageCount int `json:"page_count"`
	// The first page that is not in this result. Absent at the end of the file.
	NextPage  int  `json:"next_page,omitempty"`
	Truncated bool `json:"truncated,omitempty"`
	// What was left out, if anything was.
	Notes []string `json:"notes,omitempty"`
}

func (e excerpt) extent() string {
	return fmt.Sprintf("only the text that fits in one call, which ends on page %d of %d", e.Pages[len(e.Pages)-1].Number, e.PageCount)
}

// readPDF returns the text of a PDF file, page by page from its start.
//
// Args:
//   - path: The file, relative to the root folder.
//   - maxChars: The most characters to return. By default 20000, or in a flow all.
//
//toolgen:tool constructor=ReadPDFTool
//toolgen:param maxChars min=1 max=80000 optional
func (r *Reader) readPDF(ctx context.Context, path string, maxChars int) (excerpt, error) {
	call, chars := runtime.ContextOf(ctx), defaultChars
	if call.WantsWhole() {
		chars = maxWholeChars
	}
	result, err := r.read(ctx, path, 1, math.MaxInt32, cmp.Or(maxChars, chars))
	if result.Truncated && maxChars == 0 {
		call.Partial(result.extent())
	}
	return result, err
}

// Returns the text of a range of pages of a PDF file. If the result has a next_page, call again with that as first_page for more.
//
// Args:
//   - path: The file, relative to the root folder.
//   - firstPage: Counted from 1.
//   - pages: How many pages to return. By default 5, or in a flow all.
//
//toolgen:tool constructor=PDFTool
//toolgen:param firstPage min=1 default=1
//toolgen:param pages min=1 optional
func (r *Reader) pdf(ctx context.Context, path string, firstPage, pages int) (excerpt, error) {
	call, count, chars := runtime.ContextOf(ctx), defaultPages, maxTextChars
	if call.WantsWhole() {
		count, chars = math.MaxInt32, maxWholeChars
	}
	result, err := r.read(ctx, path, firstPage, cmp.Or(pages, count), chars)
	if result.Truncated || pages == 0 && result.NextPage != 0 {
		call.Partial(result.extent())
	}
	return result, err
}

func (r *Reader) read(ctx context.Context, path string, first, pages, chars int) (excerpt, error) {
	file, err := r.dir.Open(path)
	if err != nil {
		return excerpt{}, err
	}
	defer file.Close()
	doc, err := pdftext.Open(ctx, file)
	if err != nil {
		return excerpt{}, fmt.Errorf("%q: %w", path, err)
	}
	defer doc.Close()
	if first > doc.Pages {
		return excerpt{}, runtime.Hint(fmt.Errorf("%q ends at page %d; give a smaller first_page", path, doc.Pages))
	}
	pages = min(pages, doc.Pages-first+1)
	most := maxPages
	if runtime.ContextOf(ctx).WantsWhole() {
		most = pages
	}
	result, err := extract(doc, first, pages, most, chars)
	if err != nil {
		return excerpt{}, fmt.Errorf("%q: %w", path, err)
	}
	return result, nil
}

// extract returns the whole pages that fit in most pages and limit characters. If none does, it returns the start of the first.
func extract(doc *pdftext.Document, first, pages, most, limit int) (excerpt, error) {
	result := excerpt{PageCount: doc.Pages}
	for n, room := first, limit; n < first+min(pages, most); n++ {
		text, err := doc.Text(n)
		if err != nil {
			return excerpt{}, err
		}
		if room -= utf8.RuneCountInString(text); room < 0 {
			result.Truncated = true
			if n == first {
				result.Pages = []page{{n, string([]rune(text)[:limit])}}
				result.Notes = append(result.Notes, fmt.Sprintf("Page %d is cut after %d characters.", n, limit))
			}
			break
		}
		result.Pages = append(result.Pages, page{n, text})
	}
	if next := first + len(result.Pages); next <= doc.Pages {
		result.NextPage = next
	}
	if len(result.Pages) < pages {
		result.Truncated = true
		result.Notes = append(result.Notes, fmt.Sprintf("The result is cut before page %d, which did not fit.", result.NextPage))
	}
	if slices.ContainsFunc(result.Pages, func(p page) bool { return p.Text == "" }) {
		result.Notes = append(result.Notes, "A page with no text is blank, or a scanned picture that this tool cannot read.")
	}
	return result, nil
}
