package servertest

import (
	"os/exec"
	"testing"
)

// Valkey starts an empty Redis-compatible server, with any further options, and returns its address.
func Valkey(t testing.TB, options ...string) (addr string) {
	t.Helper()
	program, port := Program(t, "valkey-server", "valkey-server"), Ports(t, 1)[0]
	args := []string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir()}
	Start(t, exec.Command(program, append(args, options...)...), Listening(Addr(port)))
	return Addr(port)
}
