package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

const metacharacters = "|&;<>()$`\n\r\x00"

// parse returns the words of a command that may run.
func (r *runner) parse(command string) ([]string, error) {
	command = strings.Trim(command, "\r\n")
	if i := strings.IndexAny(command, metacharacters); i >= 0 {
		return nil, runtime.Hint(fmt.Errorf("%q is a shell metacharacter, and is refused even in quotes; run one program a call, with plain arguments", command[i]))
	}
	args, err := split(command)
	switch {
	case err != nil:
		return nil, runtime.Hint(err)
	case len(args) == 0 || args[0] == "":
		return nil, runtime.Hint(errors.New("the command is empty; give a program and its arguments"))
	case blocked(args[0]):
		return nil, fmt.Errorf("%q is blocked, as are all shells, wrappers and programs that administer the system", args[0])
	case len(r.allowed) > 0 && !slices.Contains(r.allowed, args[0]):
		return nil, runtime.Hint(fmt.Errorf("%q is not allowed; use one of these, with no folder before it: %s", args[0], strings.Join(r.allowed, ", ")))
	}
	return args, nil
}

// split follows POSIX: single quotes keep everything, and within double quotes a backslash escapes only " and itself.
func split(command string) ([]string, error) {
	var words []string
	var word []byte // nil between words
	var quote byte
	for i := 0; i < len(command); i++ {
		c := command[i]
		if quote == 0 && (c == ' ' || c == '\t') {
			if word != nil {
				words, word = append(words, string(word)), nil
			}
			continue
		}
		if word == nil {
			word = []byte{}
		}
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '\\' && i+1 < len(command) && (quote == 0 || quote == '"' && (command[i+1] == '"' || command[i+1] == '\\')):
			i++
			word = append(word, command[i])
		default:
			word = append(word, c)
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the quote %c is not closed", quote)
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words, nil
}

// blocked goes by the base name up to its first dot, which covers /bin/sh, mkfs.ext4 and CMD.EXE.
func blocked(program string) bool {
	name, _, _ := strings.Cut(program[strings.LastIndexAny(program, `/\`)+1:], ".")
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "sudo", "sudoedit", "su", "doas", "pkexec", "runuser", "runas", "setpriv", "chroot", "nsenter", "unshare":
	case "dd", "mkfs", "mke2fs", "mkswap", "fdisk", "parted", "wipefs", "diskpart", "format", "mount", "umount":
	case "chmod", "chown", "chgrp":
	case "kill", "killall", "pkill", "taskkill", "shutdown", "reboot", "halt", "poweroff":
	case "sh", "ash", "bash", "rbash", "dash", "zsh", "ksh", "mksh", "csh", "tcsh", "fish", "cmd", "powershell", "pwsh", "wsl":
	case "env", "xargs", "nohup", "nice", "ionice", "timeout", "time", "watch", "setsid", "stdbuf", "flock", "taskset", "chrt",
		"script", "strace", "parallel", "busybox", "toybox", "command", "exec", "eval":
	default:
		return false
	}
	return true
}
