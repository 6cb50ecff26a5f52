package pdftext

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxSandboxes   = 4
	maxMemoryBytes = 512 << 20
	wasmPageSize   = 64 << 10
)

// sandboxes compiles PDFium, which takes seconds, so it is done on first use and kept for the life of the process.
var sandboxes = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryBytes / wasmPageSize).
		WithCloseOnContextDone(true)
	// A host with no cache folder only starts slower.
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "toolgen", "pdfium")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		MaxTotal:      maxSandboxes,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // nil would mount the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
})

// newSandbox returns a fresh instance of PDFium, so that no document can affect another.
func newSandbox(ctx context.Context) (pdfium.Pdfium, error) {
	pool, err := sandboxes()
	if err != nil {
		return nil, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	return pool.GetInstanceWithContext(ctx)
}
