// Package ui holds what toolgen's pages share: a style sheet, and ES modules for elements, exact JSON and forms made from schemas.
//
// It uses only the standard library. A page serves [Files] at "ui/" beside its own folder, and wraps all in [Protect].
package ui

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

// Files are the style sheets and the modules.
//
//go:embed *.css *.js *.svg
var Files embed.FS

// Pictures and sounds in results come as data URLs. Trusted Types make the browser refuse any text as markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; media-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Protect adds the headers under which a page loads only its own files, cannot be framed and is not cached.
func Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// The system's own table of types is not asked, as on Windows it may call a script plain text.
var types = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// Serve returns a handler of the HTML, CSS, JavaScript and SVG files at the top of files. It goes by the last part of a request's path.
func Serve(files fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, name := path.Split(r.URL.Path)
		if name == "" {
			name = "index.html"
		}
		content, err := fs.ReadFile(files, name)
		if err != nil || types[path.Ext(name)] == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", types[path.Ext(name)])
		_, _ = w.Write(content) // the browser has gone
	})
}
