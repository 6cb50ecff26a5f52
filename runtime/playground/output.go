package playground

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

const (
	mostOutput = 64 << 10 // for each call
	// outputLag is how long after a call's end its last output may still be on the way.
	outputLag = 500 * time.Millisecond
)

// An outputWriter takes what the tools print. They share one stream, so it goes to every call that is running.
type outputWriter struct{ server *Server }

func (w outputWriter) Write(p []byte) (int, error) {
	s := w.server
	s.change(func() {
		for _, c := range s.printers() {
			c.revision = s.version
			if c.outputCut {
				continue
			}
			if c.output = append(c.output, p...); len(c.output) > mostOutput {
				// Half a word could be half a secret, which no masker would know.
				c.output, c.outputCut = bytes.Clone(c.output[:bytes.LastIndexAny(c.output[:mostOutput], " \n")+1]), true
			}
		}
	})
	_, _ = s.config.Log.Write(p) // a closed terminal must not break the tools' pipe
	return len(p), nil
}

// printers returns the calls that are running or, with none, the one that has only just stopped.
func (s *Server) printers() (calls []*call) {
	var last *call
	for _, c := range s.calls {
		if c.state == running {
			calls = append(calls, c)
		} else if last == nil || c.since.After(last.since) {
			last = c
		}
	}
	if calls == nil && last != nil && time.Since(last.since) < outputLag {
		return []*call{last}
	}
	return calls
}

// secrets are the secret values of all calls so far, as a tool may print or return one call's in another.
type secrets struct {
	values []string
	masker *secret.Masker
}

func (s *secrets) learn(schema json.RawMessage, values []byte) {
	_, found := maskArguments(schema, values)
	if found = slices.DeleteFunc(found, func(value string) bool { return slices.Contains(s.values, value) }); len(found) > 0 {
		s.values = append(s.values, found...)
		s.masker = secret.NewMasker(s.values...)
	}
}

// mask returns the function that takes the secrets known by now, and credentials, out of a text.
func (s *secrets) mask() func(string) string {
	masker := s.masker
	return func(text string) string { return secret.Credentials(masker.Text(text)) }
}

func maskArguments(schema json.RawMessage, values []byte) (masked []byte, secrets []string) {
	if tree, err := jsontree.ParseSchema(schema); err == nil && conform.HasSecrets(tree) {
		return conform.Mask(tree, values)
	}
	return values, nil
}

func maskResult(schema json.RawMessage, value []byte) []byte {
	if tree, err := jsontree.ParseSchema(schema); err == nil && conform.HasSecrets(tree) {
		return conform.MaskValue(tree, value)
	}
	return value
}

// maskJSON applies mask to the strings in a value, or to all of a text that is not JSON.
func maskJSON(value []byte, mask func(string) string) string {
	if !json.Valid(value) {
		return mask(string(value))
	}
	return string(secret.InJSON(value, mask))
}
