package toolcli

import (
	"cmp"
	"os"
	"os/exec"
	goruntime "runtime"
)

// OpenBrowser shows a page with $BROWSER, or else in the system's own way. No shell sees the address.
func OpenBrowser(address string) {
	program, args := "xdg-open", []string{address}
	switch goruntime.GOOS {
	case "darwin":
		program = "open"
	case "windows":
		program = "rundll32"
	}
	if program = cmp.Or(os.Getenv("BROWSER"), program); program == "rundll32" {
		args = []string{"url.dll,FileProtocolHandler", address}
	}
	// A browser may run for long. If it fails, the person still has the address.
	if browser := exec.Command(program, args...); browser.Start() == nil { //nolint:noctx // it must outlast the command
		go func() { _ = browser.Wait() }()
	}
}
