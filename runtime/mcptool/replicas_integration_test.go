//go:build integration

package mcptool_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// deployToolrun returns a deployment, and the command of a toolrun whose one tool needs approval and makes a folder in dir.
// Making the same folder twice fails.
func deployToolrun(t *testing.T, program, storeConfig string) (d *deployment, toolrun []string, dir string) {
	file, dir := filepath.Join(t.TempDir(), "tools.yaml"), t.TempDir()
	must(0, os.WriteFile(file, fmt.Appendf(nil, `store: %s
tools:
  - {type: shell, name: run, config: {root_dir: %q, allowed_commands: [mkdir]}, policy: {approval: true, requires: "orders:write"}}
`, storeConfig, dir), 0o600))
	return newDeployment(t), []string{program, "-f", file}, dir
}

func makeFolder(name string) string {
	return `{"call":{"name":"run","arguments":{"command":"mkdir ` + name + `"}}}`
}

func wantMade(t *testing.T, event clientEvent, path string) {
	t.Helper()
	if _, err := os.Stat(path); err != nil || event.Text == "" {
		t.Fatalf("got %+v, and %v", event, err)
	}
}

// toolrun comes from its own module, as the core links no SQL driver.
func TestIntegrationTypeScriptClientWithAStore(t *testing.T) {
	program := filepath.Join(t.TempDir(), "toolrun")
	output(t, exec.Command("go", "build", "-C", "../ext/cmd/toolrun", "-o", program))
	t.Run("approves across a restart and replicas", func(t *testing.T) { approveAcrossReplicas(t, program) })
	t.Run("waits for another person", func(t *testing.T) { waitForAnotherPerson(t, program) })
}

func approveAcrossReplicas(t *testing.T, program string) {
	const accept = `{"answer":{"action":"accept","content":{}}}`
	d, toolrun, dir := deployToolrun(t, program, "{expire_after: 1h}")
	stop := d.serve(append(toolrun, "serve")...)
	ann := d.signIn("ann")

	wantIn(t, ann.do(makeFolder("restart")).Question, "mkdir restart")
	stop()
	d.serve(append(toolrun, "serve")...)
	wantMade(t, ann.do(accept), filepath.Join(dir, "restart"))

	d.serve(append(toolrun, "serve")...)
	for _, name := range []string{"first", "second"} {
		wantIn(t, ann.do(makeFolder(name)).Question, "mkdir "+name)
		wantMade(t, ann.do(accept), filepath.Join(dir, name))
		ann.do(`{"list":true}`) // so that the other replica asks next
	}
	log := output(t, exec.Command(toolrun[0], append(toolrun[1:], "approvals", "log")...))
	wantJSON(t, len(regexp.MustCompile(`decision.*\bann\b`).FindAllString(log, -1)), "3")
}

func waitForAnotherPerson(t *testing.T, program string) {
	d, toolrun, dir := deployToolrun(t, program, "{self_approval: false}")
	d.serve(append(toolrun, "serve")...)
	d.serve(append(toolrun, "serve")...)
	ann := d.signIn("ann")

	waits := ann.do(makeFolder("late")).Error
	ids := regexp.MustCompile(`\(request (\S+)\).* the id (".*")`).FindStringSubmatch(waits)
	if ids == nil {
		t.Fatal(waits)
	}
	output(t, exec.Command(toolrun[0], append(toolrun[1:], "approvals", "approve", ids[1])...))
	wantMade(t, ann.do(`{"call":{"name":"get_call_result","arguments":{"id":`+ids[2]+`}}}`), filepath.Join(dir, "late"))
}
