//go:build !unix

package mcptool

import (
	"os"
	"os/exec"
)

// With no process groups, what the child has started must end by itself when its input closes.
func ownGroup(*exec.Cmd) {}

// Both fail only if the process has gone.
func terminateGroup(leader *os.Process) { _ = leader.Kill() }
func killGroup(leader *os.Process)      { _ = leader.Kill() }
