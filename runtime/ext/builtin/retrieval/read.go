package retrieval

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/htmltext"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/pdftext"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/chunk"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/plaintext"
)

const maxTextBytes = 16 << 20

var errTooLong = fmt.Errorf("it has more than %d MiB of text; split it", maxTextBytes>>20)

// read returns the chunks of the file at path, or with no path of text.
func (g *Ingest) read(ctx context.Context, text, path string) ([]chunk.Chunk, error) {
	if path == "" {
		text, err := readText(strings.NewReader(text))
		return g.chunker.Markdown(text), runtime.Hint(err)
	}
	file, err := g.root.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	chunks, err := g.readFile(ctx, file, strings.ToLower(filepath.Ext(path)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return chunks, nil
}

func (g *Ingest) readFile(ctx context.Context, file *os.File, extension string) ([]chunk.Chunk, error) {
	switch extension {
	case ".pdf":
		return g.readPDF(ctx, file)
	case ".csv", ".tsv":
		return g.chunker.CSV(file, maxTextBytes)
	case ".html", ".htm", ".xhtml":
		return g.readHTML(file)
	case ".md", ".markdown", ".mdx":
		text, err := readText(file)
		return g.chunker.Markdown(text), err
	}
	text, err := readText(file)
	return g.chunker.Text(text, chunk.Chunk{}), err
}

// readText makes every line end a line feed.
func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(plaintext.NewReader(r), maxTextBytes+1))
	switch text := string(data); {
	case err != nil:
		return "", err
	case len(text) > maxTextBytes:
		return "", errTooLong
	default:
		return plaintext.WithLineFeeds(text), nil
	}
}

func (g *Ingest) readHTML(file io.Reader) ([]chunk.Chunk, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxTextBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxTextBytes {
		return nil, errTooLong
	}
	source, err := plaintext.Decode(data, "text/html")
	if err != nil {
		return nil, err
	}
	text, err := htmltext.Document(source)
	return g.chunker.Markdown(text), err
}

func (g *Ingest) readPDF(ctx context.Context, file *os.File) (chunks []chunk.Chunk, err error) {
	document, err := pdftext.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer document.Close()
	size := 0
	for page := 1; page <= document.Pages; page++ {
		text, err := document.Text(page)
		if err != nil {
			return nil, err
		}
		if size += len(text); size > maxTextBytes {
			return nil, errTooLong
		}
		chunks = append(chunks, g.chunker.Text(strings.ReplaceAll(text, "\x00", ""), chunk.Chunk{Place: fmt.Sprint("page ", page)})...)
	}
	return chunks, nil
}
