package servertest

import (
	"bytes"
	"os"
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

// LoadValkey sends the server at addr a file of commands, one on each line.
func LoadValkey(t testing.TB, addr, path string) {
	t.Helper()
	commands, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	client := exec.Command(Program(t, "valkey-cli", "valkey-server"), "-u", "redis://"+addr)
	client.Stdin = bytes.NewReader(commands)
	if output, err := client.CombinedOutput(); err != nil || len(bytes.TrimSpace(bytes.ReplaceAll(output, []byte("OK"), nil))) > 0 {
		t.Fatalf("%s: %v\n%s", path, err, output)
	}
}
