//go:build integration

package mcptool_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// peers are the packages under @modelcontextprotocol that the tests use.
var peers = map[string]string{
	"conformance": "0.2.0-alpha.12", "inspector": "2.12.0", "server-everything": "2026.8.31", "server-filesystem": "2026.8.31",
}

func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}

// peer returns the path of a package's program, and installs the package in the user's cache if it is not there.
func peer(t *testing.T, name, program string) string {
	t.Helper()
	return filepath.Join(npmInstall(t, name+"@"+peers[name], "@modelcontextprotocol/"+name+"@"+peers[name]), ".bin", program)
}

// npmInstall returns the node_modules of a folder in the user's cache that has the packages.
func npmInstall(t *testing.T, folder string, packages ...string) string {
	t.Helper()
	if _, err := exec.LookPath("npm"); err != nil {
		missing(t, "install Node.js 22 or later, with npm")
	}
	dir := filepath.Join(must(os.UserCacheDir()), "toolgen-test", "npm", folder)
	if _, err := os.Stat(filepath.Join(dir, "package-lock.json")); err != nil { // npm writes it last
		output(t, exec.Command("npm", append([]string{"install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", dir}, packages...)...))
	}
	return filepath.Join(dir, "node_modules")
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func buildToolgen(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "toolgen")
	output(t, exec.Command("go", "build", "-o", program, "../../cmd/toolgen"))
	return program
}

// serveFixture runs toolgen serve over HTTP, and returns its address.
func serveFixture(t *testing.T, toolgen string) string {
	url, _ := startServer(t, toolgen, "serve", "-p", "./testdata/fixture", "--http", ":0")
	return url
}

// startServer runs a command that serves HTTP, until stop is called or the test ends.
func startServer(t *testing.T, command ...string) (url string, stop func()) {
	cmd := exec.Command(command[0], command[1:]...)
	stderr := bufio.NewReader(must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for found := false; !found; { // warnings may come first
		line, err := stderr.ReadString('\n')
		fmt.Fprint(t.Output(), line)
		if err != nil {
			t.Fatalf("%s ended before it served: %v", command[0], cmd.Wait())
		}
		url, found = strings.CutPrefix(strings.TrimSpace(line), "Serving MCP at ")
	}
	var rest sync.WaitGroup
	rest.Go(func() { _, _ = io.Copy(t.Output(), stderr) })
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt) // Wait says how it ended
		if rest.Wait(); cmd.Wait() != nil {
			t.Errorf("toolgen serve: %v", cmd.ProcessState)
		}
	})
	t.Cleanup(stop)
	return url, stop
}

var (
	toolScenarios = `tools-list tools-call-simple-text tools-call-image tools-call-audio tools-call-embedded-resource
		tools-call-mixed-content tools-call-error tools-call-with-progress server-sse-multiple-streams dns-rebinding-protection `
	resourceScenarios = `resources-list resources-read-text resources-read-binary resources-templates-read completion-complete
		prompts-list prompts-get-simple prompts-get-with-args prompts-get-embedded-resource prompts-get-with-image `
	serverScenarios = map[string]string{
		older: toolScenarios + resourceScenarios + `resources-subscribe resources-unsubscribe
			server-initialize ping server-session-lifecycle tools-call-elicitation elicitation-sep1034-defaults elicitation-sep1330-enums`,
		newer: toolScenarios + resourceScenarios + `sep-2164-resource-not-found input-required-result-non-tool-request
			server-stateless caching http-header-validation http-custom-header-server-validation
			input-required-result-basic-elicitation input-required-result-request-state input-required-result-multi-round
			input-required-result-missing-input-response input-required-result-result-type input-required-result-unsupported-methods
			input-required-result-tampered-state input-required-result-ignore-extra-params input-required-result-validate-input
			tasks-lifecycle tasks-capability-negotiation tasks-wire-fields tasks-request-state-removal tasks-mrtr-input
			tasks-request-headers tasks-dispatch-and-envelope tasks-mrtr-composition`,
	}
	inapplicable = map[string]bool{
		// These need a tool that asks the client's model for text.
		"sep-2575-server-rejects-undeclared-capability": true, "sep-2575-missing-capability-http-400": true,
	}
)

// wantPassed reads the checks that the suite saved under dir for one scenario.
func wantPassed(t *testing.T, dir, scenario string) {
	t.Helper()
	files := must(filepath.Glob(filepath.Join(dir, scenario+"-2???-??-*", "checks.json")))
	var checks []struct{ ID, Status, ErrorMessage string }
	if len(files) != 1 || json.Unmarshal(must(os.ReadFile(files[0])), &checks) != nil {
		t.Fatalf("%s has the reports %q", scenario, files)
	}
	passed := 0
	for _, check := range checks {
		if check.Status == "SUCCESS" {
			passed++
		} else if (check.Status == "FAILURE" || check.ID == "sep-2322-ignore-unexpected-params") && !inapplicable[check.ID] {
			t.Errorf("%s: %s: %s", scenario, check.ID, check.ErrorMessage)
		}
	}
	if t.Logf("%s: %d checks passed", scenario, passed); passed == 0 {
		t.Fail()
	}
}

func TestIntegrationServerConformance(t *testing.T) {
	suite := peer(t, "conformance", "conformance")
	url := serveFixture(t, buildToolgen(t))
	for version, scenarios := range serverScenarios {
		t.Run(version, func(t *testing.T) {
			dir := t.TempDir()
			// Its exit code counts the scenarios that are not listed here too.
			_ = exec.Command(suite, "server", "--url", url, "--requirements", version, "-o", dir).Run()
			for _, scenario := range strings.Fields(scenarios) {
				wantPassed(t, dir, "server-"+scenario)
			}
		})
	}
}

func TestIntegrationInspector(t *testing.T) {
	inspector, toolgen := peer(t, "inspector", "mcp-inspector"), buildToolgen(t)
	// The same entries as a desktop client's configuration has.
	config := filepath.Join(t.TempDir(), "mcp.json")
	servers := map[string]any{
		"stdio": map[string]any{
			"command": toolgen, "args": []string{"serve"}, "cwd": must(filepath.Abs("testdata/fixture")),
			"env": goEnvironment(t),
		},
		"http": map[string]any{"type": "http", "url": serveFixture(t, toolgen)},
	}
	if err := os.WriteFile(config, must(json.Marshal(map[string]any{"mcpServers": servers})), 0o600); err != nil {
		t.Fatal(err)
	}
	for name := range servers {
		t.Run(name, func(t *testing.T) {
			inspect := func(args ...string) string {
				cmd := exec.Command(inspector, append([]string{"--cli", "--config", config, "--server", name, "--method"}, args...)...)
				cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
				return output(t, cmd)
			}
			wantIn(t, inspect("tools/list"), `"name": "count"`, `"readOnlyHint": true`)
			wantIn(t, inspect("tools/call", "--tool-name", "count", "--tool-arg", "n=3"), `"text": "[1,2,3]"`, `"structuredContent"`)
		})
	}
}

// goEnvironment is what the go command needs where a client passes on next to nothing.
func goEnvironment(t *testing.T) (env map[string]string) {
	if err := json.Unmarshal([]byte(output(t, exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS"))), &env); err != nil {
		t.Fatal(err)
	}
	return env
}

func TestIntegrationFilesystemServer(t *testing.T) {
	dir := t.TempDir()
	set := open(t, mcptool.Group{ID: "fs", Command: []string{peer(t, "server-filesystem", "mcp-server-filesystem"), dir}})
	path := fmt.Sprintf(`"path":%q`, filepath.Join(dir, "note.txt"))
	wantIn(t, run(t.Context(), set, "fs__write_file", `{`+path+`,"content":"grüß dich"}`), "Successfully")
	wantIn(t, run(t.Context(), set, "fs__read_text_file", `{`+path+`}`), "grüß dich")
	wantIn(t, run(t.Context(), set, "fs__write_file", `{`+path+`}`), "[bad_arguments]", "content: required but missing")
	wantIn(t, run(t.Context(), set, "fs__read_text_file", `{"path":"absent.txt"}`), "[failed]", "ENOENT")
}

func TestIntegrationEverythingServer(t *testing.T) {
	t.Setenv("HOST_SECRET", "s3cret")
	set := open(t, mcptool.Group{ID: "all", Command: []string{peer(t, "server-everything", "mcp-server-everything"), "stdio"}, Env: map[string]string{"MINE": "given"}, Resources: true})
	wantIn(t, run(t.Context(), set, "all__get-sum", `{"a":2,"b":"3"}`), "is 5")
	wantIn(t, run(t.Context(), set, "all__get-structured-content", `{"location":"Chicago"}`), `"temperature":`)
	wantIn(t, run(t.Context(), set, "all__get-structured-content", `{"location":"Atlantis"}`), "[bad_arguments]", "Chicago")
	named := answering(t.Context(), runtime.Decision{Input: []byte(`{"name":"Ada"}`)})
	wantIn(t, run(named, set, "all__trigger-elicitation-request", `{}`), "Name: Ada")
	wantIn(t, run(t.Context(), set, "all__list_resources", `{}`), "demo://resource/static/document/architecture.md", "uri_template")
	wantIn(t, run(t.Context(), set, "all__read_resource", `{"uri":"demo://resource/dynamic/text/7"}`), "Resource 7")
	env := run(t.Context(), set, "all__get-env", `{}`)
	if wantIn(t, env, "given"); strings.Contains(env, "s3cret") {
		t.Error("the server has the host's environment")
	}
	if media := must(must(set.Lookup(t.Context(), "all__get-tiny-image")).Invoke(t.Context(), nil)).Media; len(media) != 1 || !strings.HasPrefix(string(media[0].Data), "\x89PNG") {
		t.Errorf("the image is %v", media)
	}
	reports := make(chan runtime.Progress, 10)
	ctx := runtime.WithProgress(t.Context(), func(p runtime.Progress) { reports <- p })
	wantIn(t, run(ctx, set, "all__trigger-long-running-operation", `{"duration":0.6,"steps":3}`), "completed")
	if len(reports) == 0 {
		t.Error("no progress came")
	}
}
