package main

import (
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
)

// A delivery is one connection to the mail server. It sends each recipient and text to inbox.
type delivery struct {
	inbox chan string
	to    string
}

func (*delivery) Mail(string, *smtp.MailOptions) error        { return nil }
func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error { d.to = to; return nil }
func (*delivery) Reset()                                      {}
func (*delivery) Logout() error                               { return nil }

func (d *delivery) Data(r io.Reader) error {
	text, err := io.ReadAll(r)
	d.inbox <- d.to + "\n" + string(text)
	return err
}

func TestDigest(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	inbox, dir := make(chan string, 10), t.TempDir()
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{inbox: inbox}, nil }))
	go func() { _ = server.Serve(listener) }()

	expect := func(want string, letters int, args ...string) {
		t.Helper()
		var out strings.Builder
		err := command(t.Context(), dir, listener.Addr().(*net.TCPAddr).Port, args, &out)
		if err != nil || out.String() != want+"\n" || len(inbox) != letters {
			t.Fatalf("got %v, %d letters and %s", err, len(inbox), &out)
		}
	}
	const question = `{"question": "What is new?", "readers": ["a@example.com", "b@example.com"]}`
	expect(`paused: {"prompt":"Send this?\nFlows have shipped."}`, 0, "ask", "week-1", question)
	expect(`done: {"sent":2}`, 2, "approve", "week-1")
	expect(`done: {"sent":2}`, 2, "ask", "week-1", question)

	letters := slices.Sorted(slices.Values([]string{<-inbox, <-inbox}))
	for i, reader := range []string{"a@example.com", "b@example.com"} {
		if letter := letters[i]; !strings.HasPrefix(letter, reader) || !strings.Contains(letter, "Subject: This week") || !strings.Contains(letter, "Flows have shipped.") {
			t.Errorf("the letter for %s is\n%s", reader, letter)
		}
	}
}
