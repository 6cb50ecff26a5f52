package builtin_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
)

// A scene is the folder and the loopback servers on which one tool is tried.
type scene struct {
	*testing.T
	tool, dir string
	// config is that of every tool that the scene calls.
	config string

	mu       sync.Mutex
	received strings.Builder
}

// call makes the scene's tool afresh, so what one call finds of another was really stored.
func (s *scene) call(args string, want ...string) string {
	s.Helper()
	return s.callOther(s.tool, args, want...)
}

func (s *scene) callOther(tool, args string, want ...string) string {
	s.Helper()
	result := string(calltest.Call[json.RawMessage](s, create(s.T, s.dir, tool, s.config), parse(s.T, args)))
	s.holds("the result", result, want...)
	return result
}

func (s *scene) holds(what, got string, want ...string) {
	s.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			s.Errorf("%s lacks %s:\n%s", what, part, got)
		}
	}
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) write(name, content string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
}

// borrow copies a file of a family's test data into the folder.
func (s *scene) borrow(family, name string) {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(family, "testdata", name))
	s.must(err)
	s.write(name, string(data))
}

func (s *scene) wantFile(name, want string) {
	s.Helper()
	if got, err := os.ReadFile(filepath.Join(s.dir, name)); string(got) != want {
		s.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (s *scene) record(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintf(&s.received, format, args...)
}

// sent checks what the scene's servers have received.
func (s *scene) sent(want ...string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds("what the server got", s.received.String(), want...)
}

// replies are the bodies that answer patterns of http.ServeMux.
type replies map[string]string

// serve starts a server and sets the configuration, in which ADDR stands for its host and port. It returns its URL.
func (s *scene) serve(config string, routes replies) string {
	mux := http.NewServeMux()
	for pattern, reply := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			s.record("%s %s\n%v\n%s\n", r.Method, r.RequestURI, r.Header, body)
			if json.Valid([]byte(reply)) {
				w.Header().Set("Content-Type", "application/json")
			}
			w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT") // S3's client insists on it.
			_, _ = io.WriteString(w, reply)
		})
	}
	server := httptest.NewServer(mux)
	s.Cleanup(server.Close)
	s.config = strings.ReplaceAll(config, "ADDR", server.Listener.Addr().String())
	return server.URL
}

// serveMail starts an SMTP server, and returns its port.
func (s *scene) serveMail() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.Cleanup(func() { _ = listener.Close() })
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailbox{s}, nil }))
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().(*net.TCPAddr).Port
}

type mailbox struct{ scene *scene }

func (mailbox) Reset()                               {}
func (mailbox) Logout() error                        { return nil }
func (mailbox) Mail(string, *smtp.MailOptions) error { return nil }

func (m mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	m.scene.record("RCPT %s\n", to)
	return nil
}

func (m mailbox) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	m.scene.record("%s", data)
	return err
}
