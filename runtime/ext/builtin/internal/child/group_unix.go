//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// runGroup gives the program a session of its own, so that it cannot prompt on the host's terminal and its group can be killed.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	kill := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = kill() // fails if nothing was left behind
	return err
}
