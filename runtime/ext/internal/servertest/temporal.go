package servertest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

// Temporal starts Temporal's development server, with its data on disk and the namespace "default", and returns its address.
func Temporal(t testing.TB) (addr string) {
	t.Helper()
	program, port := Program(t, "temporal", "temporalio-cli"), Ports(t, 1)[0]
	server := exec.Command(program, "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless",
		"--db-filename", filepath.Join(t.TempDir(), "temporal.db"), "--disable-config-file")
	Start(t, server, func() error {
		if err := Listening(Addr(port))(); err != nil {
			return err
		}
		// The port opens before the namespace can be used.
		output, err := exec.Command(program, "workflow", "count", "--address", Addr(port), "--disable-config-file").CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	})
	return Addr(port)
}
