package email_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/email"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

var hello = args("a@example.com, b@example.com", "Hello", "Hello.")

type receipt struct {
	To        []string `json:"to"`
	MessageID string   `json:"message_id"`
}

func args(to, subject, body string) string {
	data, _ := json.Marshal(map[string]string{"to": to, "subject": subject, "body": body})
	return string(data)
}

// tool returns send_email under a policy that retries once whatever it may.
func tool(t *testing.T, config email.Config) *runtime.Tool {
	t.Helper()
	mailer, err := email.New(config)
	if err != nil {
		t.Fatal(err)
	}
	tool := mailer.SendEmailTool()
	tool.Config.Retries, tool.Config.RetryInterval = new(1), new(time.Duration(0))
	return tool
}

func fail(t *testing.T, config email.Config, args string, mark runtime.Mark, words string) {
	t.Helper()
	err := tooltest.Fail(t, runtime.Failed, tool(t, config), args)
	leaked := config.Password != "" && strings.Contains(err.Error(), config.Password)
	if runtime.MarkOf(err) != mark || !strings.Contains(err.Error(), words) || leaked {
		t.Errorf("got %q, marked %q; want %q and no password, marked %q", err, runtime.MarkOf(err), words, mark)
	}
}

func only(t *testing.T, box *mailbox) letter {
	t.Helper()
	letters, _ := box.received()
	if len(letters) != 1 {
		t.Fatalf("got %d letters; want 1", len(letters))
	}
	return letters[0]
}

func TestSend(t *testing.T) {
	box := newMailbox()
	config := box.start(t)
	config.FromAddr = "Büro <office@example.org>"
	got := tooltest.Call[receipt](t, tool(t, config), args(` a@example.com,"Sales, East" <b@example.com>, `, "Hi", "Text"))

	sent, to := only(t, box), []string{"a@example.com", "b@example.com"}
	if !sent.encrypted || sent.user != "bot@example.com" || sent.from != "office@example.org" || !slices.Equal(sent.to, to) {
		t.Errorf("the server got %+v", sent)
	}
	if !slices.Equal(got.To, to) || !strings.HasSuffix(got.MessageID, "@example.org>") || !bytes.Contains(sent.data, []byte(got.MessageID)) {
		t.Errorf("got %+v for\n%s", got, sent.data)
	}
}

func TestTextStaysText(t *testing.T) {
	for name, c := range map[string]struct{ to, subject, body string }{
		"not ASCII":       {"Büro <a@example.com>", strings.Repeat("Grüße 日本語 🎉 ", 9) + "!", "Grüße = 日本語 🎉"},
		"commands":        {"a@example.com", "Bcc: b@example.com", "Bcc: b@example.com\n\n.\nRCPT TO:<b@example.com>\n..\nend"},
		"long lines":      {"a@example.com", strings.Repeat("s", 500), strings.Repeat("b", 5000)},
		"encoded subject": {"a@example.com", "See =?utf-8?q?x=0D=0ABcc:_b@example.com?= 🎉🎉🎉🎉🎉🎉🎉🎉🎉🎉🎉🎉", "Text"},
		"encoded break":   {"=?utf-8?q?x=0D=0ABcc=3A_b=40example=2Ecom?= <a@example.com>", "Hi", "Text"},
	} {
		t.Run(name, func(t *testing.T) {
			box := newMailbox()
			if _, err := tool(t, box.start(t)).Invoke(t.Context(), []byte(args(c.to, c.subject, c.body))); err != nil {
				t.Fatal(err)
			}
			sent := only(t, box)
			msg, err := mail.ReadMessage(bytes.NewReader(sent.data))
			if err != nil {
				t.Fatal(err)
			}
			headers := []string{"Content-Transfer-Encoding", "Content-Type", "Date", "From", "Message-Id", "Mime-Version", "Subject", "To"}
			if diff := cmp.Diff(headers, slices.Sorted(maps.Keys(msg.Header))); diff != "" || !slices.Equal(sent.to, []string{"a@example.com"}) {
				t.Errorf("sent to %q, with other headers:\n%s", sent.to, diff)
			}
			if subject, err := new(mime.WordDecoder).DecodeHeader(msg.Header.Get("Subject")); subject != c.subject {
				t.Errorf("got the subject %q, %v", subject, err)
			}
			body, err := io.ReadAll(quotedprintable.NewReader(msg.Body))
			if strings.ReplaceAll(string(body), "\r\n", "\n") != c.body+"\n" {
				t.Errorf("got the body %q, %v", body, err)
			}
		})
	}
}

func TestBadArguments(t *testing.T) {
	box := newMailbox()
	config := box.start(t)
	for _, c := range []struct{ to, subject, words string }{
		{"a@example.com\r\nBcc: b@example.com", "Hi", "to has a line break"},
		{"a@example.com", "Hi\nBcc: b@example.com", "subject has a line break"},
		{"a@example.com", "Hi\rBcc: b@example.com", "subject has a line break"},
		{"a@example.com; b@example.com", "Hi", "write it as"},
		{"the sales team", "Hi", "not a list of addresses"},
		{"", "Hi", "not a list of addresses"},
		{"nobody:;", "Hi", "0 addresses"},
		{strings.Repeat("a@example.com,", 51), "Hi", "51 addresses"},
	} {
		fail(t, config, args(c.to, c.subject, "Text"), runtime.MarkHint, c.words)
	}
	if _, begun := box.received(); begun != 0 {
		t.Errorf("%d letters were begun", begun)
	}
}

func TestRefusals(t *testing.T) {
	const hangUp = 0
	for name, c := range map[string]struct {
		step  string
		code  int
		mark  runtime.Mark
		words string
		begun int
	}{
		"login is busy":        {"auth", 454, runtime.MarkTransient, "454", 0},
		"sender is refused":    {"mail", 550, runtime.MarkPermanent, "550", 1},
		"hang-up before text":  {"mail", hangUp, runtime.MarkTransient, "nothing was sent", 2},
		"unknown recipient":    {"b@example.com", 550, runtime.MarkHint, "b@example.com", 1},
		"greylisted":           {"b@example.com", 451, runtime.MarkTransient, "451", 2},
		"text is put off":      {"data", 451, runtime.MarkTransient, "nothing was sent", 2},
		"text is refused":      {"data", 554, runtime.MarkPermanent, "nothing was sent", 1},
		"hang-up after a text": {"data", hangUp, runtime.MarkPermanent, "may have been sent", 1},
	} {
		t.Run(name, func(t *testing.T) {
			box := newMailbox()
			box.at = func(step string, conn *smtp.Conn) error {
				if step != c.step {
					return nil
				}
				if c.code == hangUp {
					_ = conn.Conn().Close()
				}
				return &smtp.SMTPError{Code: c.code, Message: "no"}
			}
			fail(t, box.start(t), hello, c.mark, c.words)
			if letters, begun := box.received(); len(letters) != 0 || begun != c.begun {
				t.Errorf("got %d letters of %d begun; want none of %d", len(letters), begun, c.begun)
			}
		})
	}
}

func TestHangUpAfterAcceptanceIsSuccess(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		raw, err := listener.Accept()
		if err != nil {
			return
		}
		conn := textproto.NewConn(raw)
		defer conn.Close()
		for _, reply := range []string{"220 ready", "250 hello", "250 sender", "250 recipient"} {
			_ = conn.PrintfLine("%s", reply)
			_, _ = conn.ReadLine()
		}
		_ = conn.PrintfLine("354 go on")
		_, _ = conn.ReadDotBytes()
		_ = conn.PrintfLine("250 queued")
	}()
	config := email.Config{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, FromAddr: "bot@example.com", StartTLS: new(false)}
	if got := tooltest.Call[receipt](t, tool(t, config), args("a@example.com", "Hi", "Text")); len(got.To) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestConnection(t *testing.T) {
	t.Run("wrong password", func(t *testing.T) {
		config := newMailbox().start(t)
		config.Password = "battery staple"
		fail(t, config, hello, runtime.MarkPermanent, "535")
	})
	t.Run("no STARTTLS on offer", func(t *testing.T) {
		box := newMailbox()
		box.tls = nil
		config := box.start(t)
		fail(t, config, hello, runtime.MarkPermanent, "does not support STARTTLS")

		config.StartTLS = new(false)
		tooltest.Call[receipt](t, tool(t, config), hello)
		if only(t, box).encrypted {
			t.Error("the letter was encrypted")
		}
	})
	t.Run("certificate of another host", func(t *testing.T) {
		config := newMailbox().start(t)
		config.Host = "localhost"
		fail(t, config, hello, runtime.MarkPermanent, "certificate")
	})
	t.Run("password in the clear", func(t *testing.T) {
		box := newMailbox()
		box.at = func(step string, _ *smtp.Conn) error { t.Errorf("reached %s", step); return nil }
		config := box.start(t)
		config.Host, config.StartTLS = "::ffff:127.0.0.1", new(false) // the same server, by no name of localhost
		fail(t, config, hello, runtime.MarkPermanent, "in the clear")
	})
	t.Run("implicit TLS", func(t *testing.T) {
		box := newMailbox()
		box.implicitTLS = true
		mailer, err := email.New(box.start(t))
		if err != nil {
			t.Fatal(err)
		}
		mailer.UseImplicitTLS()
		tooltest.Call[receipt](t, mailer.SendEmailTool(), hello)
		if sent := only(t, box); !sent.encrypted || sent.user == "" {
			t.Errorf("the server got %+v", sent)
		}
	})
	t.Run("down", func(t *testing.T) {
		var config email.Config
		t.Run("start and stop", func(t *testing.T) { config = newMailbox().start(t) })
		fail(t, config, hello, runtime.MarkTransient, "refused")
	})
	t.Run("canceled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		box := newMailbox()
		box.at = func(string, *smtp.Conn) error {
			cancel()
			<-t.Context().Done()
			return nil
		}
		if _, err := tool(t, box.start(t)).Invoke(ctx, []byte(hello)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v; want the context's error", err)
		}
	})
	t.Run("no sender", func(t *testing.T) {
		config := newMailbox().start(t)
		config.Username = "bot"
		fail(t, config, hello, runtime.MarkPermanent, "from_addr")
	})
}

func TestBadConfig(t *testing.T) {
	for _, c := range []struct {
		config email.Config
		words  string
	}{
		{email.Config{}, "host must be"},
		{email.Config{Host: "smtp.example.com:587"}, "the port has its own key"},
		{email.Config{Host: "smtp.example.com", Port: 70000}, "70000"},
		{email.Config{Host: "smtp.example.com", Username: "bot"}, "password"},
		{email.Config{Host: "smtp.example.com", FromAddr: "bot"}, "from_addr"},
	} {
		if _, err := email.New(c.config); err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%+v: got %v; want %q", c.config, err, c.words)
		}
	}
}

func TestRegistry(t *testing.T) {
	box := newMailbox()
	config := box.start(t)
	source, err := registry.Default.Create(registry.Env{}, "send_email",
		map[string]any{"host": config.Host, "port": config.Port, "from_addr": "bot@example.com", "starttls": false})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	tools, err := source.Tools(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tooltest.Call[receipt](t, tools[0], hello)
	if sent := only(t, box); tools[0].Name != "send_email" || sent.encrypted || sent.user != "" {
		t.Errorf("%s sent %+v", tools[0].Name, sent)
	}
}
