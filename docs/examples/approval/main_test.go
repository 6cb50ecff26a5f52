package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestMain turns the test binary into the program when a test starts it again.
func TestMain(m *testing.M) {
	if os.Getenv("APPROVAL_AS_PROGRAM") != "" {
		main()
		return
	}
	m.Run()
}

// process runs the program in a process of its own, and checks its exit code and all that it prints.
func process(t *testing.T, args string, code int, want string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(args)...)
	cmd.Env = append(os.Environ(), "APPROVAL_AS_PROGRAM=1")
	if out, err := cmd.CombinedOutput(); string(out) != want || cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%s: %v\n%swant exit code %d and\n%s", args, err, out, code, want)
	}
}

func wantLedger(t *testing.T, want string) {
	t.Helper()
	if got, err := os.ReadFile("ledger.txt"); string(got) != want {
		t.Fatalf("the ledger holds %q (%v), want %q", got, err, want)
	}
}

const (
	small    = "Refunded 5 euros for order 6 (goodwill).\n"
	large    = "Refunded 120 euros for order 7 (goodwill).\n"
	waiting  = `call_3 waits for approval: refund {"order":7,"euros":120,"reason":"goodwill"}` + "\n"
	finished = "call_1: Order 7 was lost in the post.\ncall_2: " + small
)

func TestApproveInAnotherProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	process(t, "start", 0, waiting)
	wantLedger(t, small)
	process(t, "approve call_3", 0, finished+"call_3: "+large)
	process(t, "approve call_3", 1, "the batch has been resumed already\n")
	wantLedger(t, small+large)
}

func TestDenyInAnotherProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	process(t, "start", 0, waiting)
	process(t, "approve call_2", 1, "no request of the batch has the id \"call_2\"\n")
	process(t, "deny call_3 delivered", 0, finished+"call_3: refund: the user denied the call: delivered\n")
	process(t, "approve call_3", 1, "the batch has been resumed already\n")
	wantLedger(t, small)
}
