package mcptool_test

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// awaitEnd waits until a process has gone, or only waits to be reaped.
func awaitEnd(t *testing.T, pid string) {
	t.Helper()
	must(strconv.Atoi(pid))
	for range 1000 {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || bytes.Contains(stat, []byte(") Z ")) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %s is still running", pid)
}

func TestCloseLeavesNoProcess(t *testing.T) {
	t.Parallel()
	set := open(t, scripted(t, ""))
	server, helper := run(t.Context(), set, "s__do", `{"what":"pid"}`), run(t.Context(), set, "s__do", `{"what":"spawn"}`)
	if err := set.Close(); err != nil {
		t.Fatal(err)
	}
	awaitEnd(t, server)
	awaitEnd(t, helper)
}

func TestServerThatDiedBetweenCallsStartsAgain(t *testing.T) {
	set := open(t, scripted(t, ""))
	first := run(t.Context(), set, "s__do", `{"what":"pid"}`)
	pid := must(strconv.Atoi(first))
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	for syscall.Kill(pid, 0) == nil {
		time.Sleep(time.Millisecond)
	}
	second := run(t.Context(), set, "s__do", `{"what":"pid"}`)
	if _, err := strconv.Atoi(second); err != nil || second == first {
		t.Errorf("the server was %s, and then the call gave %s", first, second)
	}
}
