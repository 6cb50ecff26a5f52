//go:debug x509usefallbackroots=1

package email_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/email"
)

const password = "correct horse"

// certificate is httptest's, for 127.0.0.1. It is the only one that these tests trust.
var certificate = func() tls.Certificate {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	x509.SetFallbackRoots(roots)
	return server.TLS.Certificates[0]
}()

// A mailbox is an SMTP server that keeps what it gets.
type mailbox struct {
	tls         *tls.Config
	implicitTLS bool
	// at is called at each step: "auth", "mail", each recipient's address, and "data" once the text has arrived.
	at func(step string, conn *smtp.Conn) error

	mu      sync.Mutex
	begun   int
	letters []letter
}

type letter struct {
	user, from string
	to         []string
	encrypted  bool
	data       []byte
}

func newMailbox() *mailbox {
	return &mailbox{
		tls: &tls.Config{Certificates: []tls.Certificate{certificate}},
		at:  func(string, *smtp.Conn) error { return nil },
	}
}

// start returns the configuration that reaches the mailbox.
func (m *mailbox) start(t *testing.T) email.Config {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{box: m, conn: conn}, nil
	}))
	server.TLSConfig, server.AllowInsecureAuth, server.ErrorLog = m.tls, true, log.New(io.Discard, "", 0)
	server.MaxLineLength = 1000
	if m.implicitTLS {
		listener = tls.NewListener(listener, m.tls)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = listener.Close() })
	return email.Config{Host: "127.0.0.1", Port: port, Username: "bot@example.com", Password: password}
}

// received returns the letters, and how many were begun.
func (m *mailbox) received() (letters []letter, begun int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.letters, m.begun
}

type session struct {
	box    *mailbox
	conn   *smtp.Conn
	letter letter
}

func (s *session) Reset()                   {}
func (s *session) Logout() error            { return nil }
func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, given string) error {
		if given != password {
			return &smtp.SMTPError{Code: 535, Message: "wrong password " + given}
		}
		s.letter.user = user
		return s.box.at("auth", s.conn)
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	s.box.mu.Lock()
	s.box.begun++
	s.box.mu.Unlock()
	s.letter.from = from
	_, s.letter.encrypted = s.conn.TLSConnectionState()
	return s.box.at("mail", s.conn)
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.letter.to = append(s.letter.to, to)
	return s.box.at(to, s.conn)
}

func (s *session) Data(r io.Reader) (err error) {
	if s.letter.data, err = io.ReadAll(r); err != nil {
		return err
	}
	if err := s.box.at("data", s.conn); err != nil {
		return err
	}
	s.box.mu.Lock()
	defer s.box.mu.Unlock()
	s.box.letters = append(s.box.letters, s.letter)
	return nil
}
