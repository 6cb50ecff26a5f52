package host_test

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// typed returns a terminal on which text has been typed.
func typed(t *testing.T, text string) *os.File {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	keys, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no terminal:", err)
	}
	t.Cleanup(func() { keys.Close() })
	check(unix.IoctlSetPointerInt(int(keys.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keys.Fd()), unix.TIOCGPTN)
	check(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { tty.Close() })
	_, err = keys.WriteString(text)
	check(err)
	return tty
}

func TestChatOnATerminal(t *testing.T) {
	const endOfInput = "\x04"
	probeCalls.Store(0)
	got := runWith(t, typed(t, "call gated {}\nn\nrefuse\ncall gated {\"pin\":\"1234\"}\ny\ncall outside {}\n42\n"+endOfInput), chatFile(t, ""), "chat")
	got.has(t, 0, "It said {}\nIt said 42\n", "gated {\"pin\":\"***\"}\nApprove? [y/N]")
	if got.has(t, 0, "denied", "401 Unauthorized"); probeCalls.Load() != 1 {
		t.Errorf("the tool ran %d times", probeCalls.Load())
	}
}

func TestChatTellsTheWayOut(t *testing.T) {
	got := runWith(t, typed(t, "one\n/exit\ntwo\n"), chatFile(t, ""), "chat")
	if got.has(t, 0, "", "To leave, type /exit"); got.stdout != "small has 4 tools and 1 messages, from one\n" {
		t.Errorf("got %q", got.stdout)
	}
}

func TestAServersQuestionOnATerminal(t *testing.T) {
	path := serviceFile(t, "")
	runWith(t, typed(t, "y\n2\n"), path, "call", "inn__book").has(t, 0, "accept map[beds:2]", "The server asks: How many beds?")
	runWith(t, typed(t, "n\n"), path, "call", "inn__book", "--yes").has(t, 0, "decline", "Go on? [y/N]")
}
