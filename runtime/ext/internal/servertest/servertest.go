// Package servertest starts real servers for integration tests. Each is taken from PATH, listens on loopback only,
// and is killed when its test ends.
package servertest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// startLimit is generous because a busy CI machine is slow; a server that dies is noticed at once.
const startLimit = 2 * time.Minute

// Program returns the path of a program, which the conda-forge package pkg provides. If it is missing, the test is
// skipped, or fails when CI is set.
func Program(t testing.TB, name, pkg string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		end := t.Skipf
		if os.Getenv("CI") != "" {
			end = t.Fatalf
		}
		end("%s is not on PATH; install it, for example with: micromamba install -c conda-forge %s", name, pkg)
	}
	return path
}

// Ports returns n different loopback ports that were free a moment ago.
func Ports(t testing.TB, n int) []string {
	t.Helper()
	ports := make([]string, n)
	for i := range ports {
		listener, err := net.Listen("tcp", Addr("0"))
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close() // Held until all are chosen, so that none is given twice.
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// Addr returns the loopback address with the given port.
func Addr(port string) string { return net.JoinHostPort("127.0.0.1", port) }

// Listening returns a check for Start that passes once addr accepts connections.
func Listening(addr string) func() error {
	return func() error {
		conn, err := net.DialTimeout("tcp", addr, time.Second)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Start runs cmd and returns once ready reports no error. If it never does, the test fails with the server's output.
//
// The server is killed when the test ends, or earlier by stop. To have it shut down in another way, make cmd with
// exec.CommandContext and set its Cancel.
func Start(t testing.TB, cmd *exec.Cmd, ready func() error) (stop func()) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "server.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // A killed server always reports an error.
		close(exited)
	}()
	stop = func() {
		if cmd.Cancel == nil || cmd.Cancel() != nil {
			_ = cmd.Process.Kill() // It may have ended already.
		}
		<-exited
	}
	t.Cleanup(stop)

	if problem := await(ready, exited); problem != "" {
		output, _ := os.ReadFile(log.Name())
		t.Fatalf("%s %s\n%s", cmd, problem, output)
	}
	return stop
}

// await polls ready, and says what went wrong if it never passes.
func await(ready func() error, exited <-chan struct{}) (problem string) {
	deadline := time.After(startLimit)
	for {
		err := ready()
		if err == nil {
			return ""
		}
		select {
		case <-exited:
			return "ended before it was ready: " + err.Error()
		case <-deadline:
			return "was not ready in time: " + err.Error()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
