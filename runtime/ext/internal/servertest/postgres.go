package servertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// Postgres starts an empty PostgreSQL server and returns the URL of its superuser, whose password is "hunter2".
func Postgres(t testing.TB) (dsn string) {
	t.Helper()
	dsn, start := PostgresCluster(t)
	start("-c", "fsync=off")
	return dsn
}

// PostgresCluster is like [Postgres], but leaves it to the test to start the server, with arguments of its own.
// Its stop is as abrupt as a crash, and it may then be started again.
func PostgresCluster(t testing.TB) (dsn string, start func(args ...string) (stop func())) {
	t.Helper()
	dir := postgresDir(t)
	data, passwordFile, port := filepath.Join(dir, "data"), filepath.Join(dir, "password"), Ports(t, 1)[0]
	if err := os.WriteFile(passwordFile, []byte("hunter2"), 0o644); err != nil {
		t.Fatal(err)
	}
	initdb := postgresCommand(t, "initdb", "-D", data, "-U", "postgres", "-A", "scram-sha-256", "--pwfile", passwordFile, "-E", "UTF8", "--no-locale", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	return "postgres://postgres:hunter2@" + Addr(port) + "/postgres?sslmode=disable", func(args ...string) func() {
		server := postgresCommand(t, "postgres", append([]string{"-D", data, "-p", port, "-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories="}, args...)...)
		server.Cancel = func() error { return server.Process.Signal(syscall.SIGQUIT) } // A kill would leave its children.
		isReady := Program(t, "pg_isready", "postgresql")
		return Start(t, server, func() error { return exec.Command(isReady, "-h", "127.0.0.1", "-p", port).Run() })
	}
}

// PostgresWithVectors is like [Postgres], for a test that needs pgvector.
func PostgresWithVectors(t testing.TB) (dsn string) {
	t.Helper()
	dsn = Postgres(t)
	check := exec.Command(Program(t, "psql", "postgresql"), "-X", "-c", "BEGIN; CREATE EXTENSION vector; ROLLBACK", dsn)
	if output, err := check.CombinedOutput(); err != nil {
		end := t.Skipf
		if os.Getenv("CI") != "" {
			end = t.Fatalf
		}
		end("%sthe first postgres on PATH lacks pgvector; install both, for example with: micromamba install -c conda-forge postgresql pgvector", output)
	}
	return dsn
}

// LoadPostgres runs a file of SQL, such as a dump, in the database at dsn.
func LoadPostgres(t testing.TB, dsn, path string) {
	t.Helper()
	load := exec.Command(Program(t, "psql", "postgresql"), "-X", "-q", "-v", "ON_ERROR_STOP=1", "-f", path, dsn)
	if output, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", path, err, output)
	}
}

// postgresDir returns a folder that another user can write to, which none under t.TempDir is.
func postgresDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "postgres") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	return dir
}

// postgresCommand gives up root, which PostgreSQL refuses to run as.
func postgresCommand(t testing.TB, name string, args ...string) *exec.Cmd {
	words := append([]string{Program(t, name, "postgresql pgvector")}, args...)
	if os.Geteuid() == 0 {
		words = append([]string{Program(t, "setpriv", "util-linux"), "--reuid=65534", "--regid=65534", "--clear-groups"}, words...)
	}
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), words[0], words[1:]...)
	cmd.Dir = os.TempDir()
	return cmd
}
