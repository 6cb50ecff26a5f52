package store

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// processSpace names the processes whose ids mean the same as this one's. Only Linux says so, and it is empty elsewhere.
var processSpace = sync.OnceValue(func() string {
	boot, unknownBoot := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, unknownNamespace := os.Readlink("/proc/self/ns/pid")
	if unknownBoot != nil || unknownNamespace != nil {
		return ""
	}
	return digest(string(boot) + namespace)
})

func thisProcess() string { return processSpace() + ":" + strconv.Itoa(os.Getpid()) }

// hasDied reports whether a holder is known to be gone, which saves waiting for its lease to end.
func hasDied(holder string) bool {
	space, id, _ := strings.Cut(holder, ":")
	pid, err := strconv.Atoi(id)
	if err != nil || space == "" || space != processSpace() {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // it only frees a handle
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
