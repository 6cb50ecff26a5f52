//go:build integration

package email_test

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/email"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestIntegrationMailpit(t *testing.T) {
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	smtpPort, api := servertest.Mailpit(t, "--smtp-require-starttls", "--smtp-allowed-recipients", `@example\.com$`,
		"--smtp-tls-cert", file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})),
		"--smtp-tls-key", file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		"--smtp-auth-file", file(t, []byte("bot@example.com:s3cret\n")))
	port, _ := strconv.Atoi(smtpPort)
	config := email.Config{Host: "127.0.0.1", Port: port, Username: "bot@example.com", Password: "s3cret"}

	const subject, body = "Grüße aus 東京 🎉", "Zeile 1\r\n.\r\nBcc: c@example.com"
	sent := tooltest.Call[receipt](t, tool(t, config), args("Büro <a@example.com>, b@example.com", subject, body))
	var got struct {
		MessageID, Subject, Text string
		To, Bcc                  []struct{ Name, Address string }
	}
	get(t, api+"/message/latest", &got)
	if "<"+got.MessageID+">" != sent.MessageID || got.Subject != subject || strings.TrimSpace(got.Text) != body ||
		len(got.To) != 2 || got.To[0].Name != "Büro" || len(got.Bcc) != 0 {
		t.Errorf("sent %+v; Mailpit has %+v", sent, got)
	}

	fail(t, config, args("a@example.com, b@example.net", "Hi", "Text"), runtime.MarkHint, "b@example.net")
	config.Password = "another"
	fail(t, config, hello, runtime.MarkPermanent, "535")
	var all struct{ Total int }
	if get(t, api+"/messages", &all); all.Total != 1 {
		t.Errorf("Mailpit has %d messages; want 1", all.Total)
	}
}

func file(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func get(t *testing.T, url string, into any) {
	t.Helper()
	resp, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if err := json.NewDecoder(resp.Body).Decode(into); err != nil {
		t.Fatal(err)
	}
}
