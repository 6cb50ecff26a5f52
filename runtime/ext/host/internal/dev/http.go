package dev

import (
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// withFile serves JSON from the last good version of the file, with that file's credentials hidden.
func (d *desk) withFile(serve func(http.ResponseWriter, *http.Request, *version)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := d.acquire()
		if v == nil {
			http.Error(w, "the file has not loaded yet; see Problems", http.StatusServiceUnavailable)
			return
		}
		defer v.users.Done()
		serve(redacted{w, v}, r, v)
	})
}

// route answers with JSON, or with an error's text. It decodes the body of a POST as the argument of handle.
func route[In, Out any](d *desk, handle func(*version, *http.Request, In) (Out, error)) http.Handler {
	return d.withFile(func(w http.ResponseWriter, r *http.Request, v *version) {
		var (
			in  In
			out Out
			err error
		)
		if r.Method == http.MethodPost {
			err = json.NewDecoder(r.Body).Decode(&in)
		}
		if err == nil {
			out, err = handle(v, r, in)
		}
		if err != nil {
			http.Error(w, v.explain(err), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(out) // the browser has gone
	})
}

// none stands for a body that says nothing.
type none struct{}

// explain returns an error's text without credentials, or "" for nil.
func (v *version) explain(err error) string {
	if err == nil {
		return ""
	}
	return runtime.MaskCredentials(v.Redact(err.Error()))
}

// redacted hides a file's credentials in the strings of JSON, of which each write must be a whole value.
type redacted struct {
	http.ResponseWriter
	file *version
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func (r redacted) Write(data []byte) (int, error) {
	_, err := r.ResponseWriter.Write(jsonString.ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil {
			return quoted
		}
		if hidden := r.file.Redact(text); hidden != text {
			return runtime.TextResult(hidden).JSON
		}
		return quoted
	}))
	return len(data), err
}
