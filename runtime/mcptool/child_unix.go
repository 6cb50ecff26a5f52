//go:build unix

package mcptool

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup puts the child in a process group of its own, so that a signal reaches all that it starts.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Both fail only if the group has gone.
func terminateGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }
func killGroup(leader *os.Process)      { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
