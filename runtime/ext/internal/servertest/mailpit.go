package servertest

import (
	"errors"
	"os/exec"
	"path/filepath"
	"testing"
)

// Mailpit starts a mail server that keeps what it gets, with any further options. It returns the port of its SMTP
// server and the URL of its web API.
func Mailpit(t testing.TB, options ...string) (smtpPort, apiURL string) {
	t.Helper()
	program, ports := Program(t, "mailpit", "mailpit"), Ports(t, 2)
	smtp, web := Addr(ports[0]), Addr(ports[1])
	args := []string{
		"--smtp", smtp, "--listen", web, "--database", filepath.Join(t.TempDir(), "mail.db"),
		"--disable-version-check", "--smtp-disable-rdns",
	}
	Start(t, exec.Command(program, append(args, options...)...), func() error {
		return errors.Join(Listening(smtp)(), Listening(web)())
	})
	return ports[0], "http://" + web + "/api/v1"
}
