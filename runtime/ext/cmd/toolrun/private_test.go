//go:build unix

package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

const guardedTools = `state_dir: var/state
tools:
  - type: read_file
  - {type: read_file, name: read_allowed, config: {allow_files: [.env, agent.yaml]}}
  - type: write_file
  - {type: write_file, name: write_allowed, config: {allow_files: [.env, agent.yaml]}}
  - type: edit_file
  - type: list_dir
  - type: glob
  - type: csv_query
  - type: read_pdf
  - type: rag_ingest
  - {type: image, config: {model: any, base_url: "http://127.0.0.1:1"}}
  - {type: kv_store, config: {path: values.db}}
  - {type: calculator, policy: {cache: true, cache_dir: results}}
`

func TestPrivateFilesAreOutOfReach(t *testing.T) {
	dir := t.TempDir()
	private := strings.Fields(`agent.yaml agent.yaml~ var/state/flows.db values.db values.db-wal results/1 callers.list cloud.json
		.env a/b/.env.production a/PROD.ENV a/tools.yaml a/.toolrun/kv.db a/.git/config a/.ssh/work a/id_ed25519 a/server.key
		a/.docker/config.json a/.netrc a/tokens.txt a/terraform.tfstate.backup
		.tools.yaml.swp .agent.yaml.swo #agent.yaml# agent_old.yaml .env-prod .env_backup .dev.vars secrets.txt credentials.csv
		accessKeys.csv ci_accessKeys.csv service-account.json token.pickle api_key.txt`)
	private = append(private, "tools - Copy.yaml", "tools - Copy (2).yaml", "agent copy 2.yaml", "Copy of secrets.txt", "credentials (1).json")
	public := strings.Fields(`.env.example .gitignore a/id_ed25519.pub a/token/token.go a/.docker/Dockerfile var/notes .env-example secrets.md notes.old`)
	for _, name := range append(public, private...) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(guardedTools), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range map[string]string{"alias": ".env", "keys": "a/.ssh", "store": "var"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(dir, "cloud.json"))
	file := filepath.Join(dir, "agent.yaml")
	// Without --http it stops before it serves.
	host.Run(t.Context(), []string{"-f", file, "serve", "--token-file", filepath.Join(dir, "callers.list")}, strings.NewReader(""), io.Discard, io.Discard)
	call := func(tool string, args map[string]any) string {
		data, _ := json.Marshal(args)
		var out strings.Builder
		host.Run(t.Context(), []string{"-f", file, "call", tool, string(data)}, strings.NewReader(""), &out, &out)
		return out.String()
	}
	want := func(got, part string) {
		t.Helper()
		if !strings.Contains(got, part) {
			t.Errorf("got %s\nwant %q in it", got, part)
		}
	}

	for _, name := range append(private, "alias", "keys/work", "store/state/flows.db", "a/../.env", dir+"/.env") {
		want(call("read_file", map[string]any{"path": name}), "is private")
		want(call("write_file", map[string]any{"path": name, "content": ""}), "is private")
	}
	for _, tool := range []string{"read_pdf", "rag_ingest", "image"} {
		want(call(tool, map[string]any{"path": "alias"}), "is private")
	}
	want(call("csv_query", map[string]any{"path": ".env", "action": "read"}), "is private")
	want(call("edit_file", map[string]any{"path": ".env", "old": "state_dir", "new": ""}), "is private")
	want(call("write_file", map[string]any{"path": "new/.ssh/authorized_keys", "content": ""}), "is private")
	want(call("list_dir", map[string]any{"path": "keys"}), "is private")

	listed := call("list_dir", map[string]any{"recursive": true}) + call("glob", map[string]any{"pattern": "**"}) + call("glob", map[string]any{"pattern": "store/**"})
	for _, name := range append(private, "store/state") {
		if strings.Contains(listed, `"`+name+`"`) {
			t.Errorf("%s is listed", name)
		}
	}
	for _, name := range public {
		want(listed, `"`+name+`"`)
		want(call("read_file", map[string]any{"path": name}), "state_dir")
	}

	want(call("read_allowed", map[string]any{"path": ".env"}), "state_dir")
	want(call("read_allowed", map[string]any{"path": "agent.yaml"}), "state_dir")
	want(call("read_allowed", map[string]any{"path": "a/.netrc"}), "is private")
	want(call("write_allowed", map[string]any{"path": ".env", "content": ""}), "replaced")
	want(call("write_allowed", map[string]any{"path": "agent.yaml", "content": ""}), "may not write")
}
