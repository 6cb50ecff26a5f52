package host_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

func TestEveryMistakeIsReportedInPlace(t *testing.T) {
	path := writeTools(t, `modol: {}
model: {provider: opnai, name: "${TOOLRUN_UNSET}", base_url: localhost:8080}
tools:
  - type: prob
  - type: probe
    policy:
      approvl: true
      timeout: 10
      retry_on: never
  - {type: probe, policy: {cache_dir: c}}
  - type: mcp
    name: other
    config: {id: files, command: [never-started]}
  - type: mcp
    config:
      id: a
      comand: [x]
      client_info: {name: me, verzion: 1}
  - type: openapi
    config: {id: b, spec: gone.yaml}
  - probe
agents:
  - name: helper
    tools: [prbe, "fils__*", files, files__read, "[a"]
    limits: {turns: 0}
  - {name: helper, limits: {cost: 1}, model: *none}
`)
	got := runOn(t, path, "list")
	want := `
tools.yaml:1:1: modol: unknown key; did you mean "model"?
tools.yaml:2:19: provider: want one of "openai", "anthropic", "gemini", got "opnai"; did you mean "openai"?
tools.yaml:2:32: the variable TOOLRUN_UNSET is not set; set it, or write ${TOOLRUN_UNSET:-default}
tools.yaml:2:62: base_url: want an address that begins with https:// or http://
tools.yaml:4:11: there is no type "prob"; did you mean "probe"?
tools.yaml:7:7: approvl: unknown key; did you mean "approval"?
tools.yaml:8:16: timeout: want a positive duration with a unit, such as 500ms, 30s, 10m or 24h, or none, got "10"
tools.yaml:9:17: retry_on: want any or transient, got "never"
tools.yaml:10:5: line 5 has a tool named "probe" already; give one of them another name
tools.yaml:10:27: cache_dir and cache_shared need cache; add cache: true, or a duration
tools.yaml:12:5: name is for one tool, and this is a group; its tools are named after config.id
tools.yaml:17:7: comand: unknown key; did you mean "command"?
tools.yaml:18:31: client_info.verzion: unknown key; did you mean "version"?
tools.yaml:20:27: spec: open gone.yaml: no such file or directory
tools.yaml:21:5: want a mapping, as in "- type: calculator"
tools.yaml:24:13: there is no tool "prbe"; did you mean "probe"?
tools.yaml:24:19: there is no tool "fils__*"; did you mean "files__*"?
tools.yaml:24:30: there is no tool "files"; for all of that group, write "files__*"
tools.yaml:24:50: "[a" is no pattern; use *, ? and [a-z]
tools.yaml:25:21: limits.turns: want at least 1, got 0
tools.yaml:26:12: line 23 has an agent named "helper" already
tools.yaml:26:29: a limit on cost needs the agent's prices
tools.yaml:26:46: there is no anchor "none" above this line
`
	if diff := cmp.Diff(strings.Split(want, "\n")[1:], strings.Split(got.stderr, "\n")); diff != "" || got.code != 2 || got.stdout != "" {
		t.Errorf("exit %d, -want +got:\n%s", got.code, diff)
	}
	if open := probesOpen.Load(); open != 0 {
		t.Errorf("%d tools were left open", open)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	laughs := "x-0: &a0 [a, a, a, a, a, a, a, a, a, a]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range []struct{ text, want string }{
		{"tools:\n\t- type: probe\n", "indent with spaces"},
		{"tools: []\nstate_dir:\u00a0a\n", "tools.yaml:2:1: could not find expected ':'; this line has a no-break space"},
		{"```yaml\ntools: []\n```\n", "remove the Markdown fence"},
		{"model: {name: ${MODEL}}\n", `put a variable in quotes`},
		{"state_dir: \"C:\\Users\\me\"\n", "tools.yaml:1:15: in double quotes, a backslash begins an escape"},
		{"x-a: \"a\\n\\u00e9\"\nstate_dir: \"data\\runs\\old\"\nx-b: \"b\"\n", "tools.yaml:2:22: in double quotes, a backslash begins an escape"},
		{"flows:\n- nodes:\n  - user_input: {{ flow.input.a }} right?\n", "put a text that begins with {{ in quotes"},
		{"model: small\n", "tools.yaml:1:8: model: want a mapping, as in {provider: openai"},
		{"tools:\n- type: probe\n  approval: true\n", "tools.yaml:3:3: approval belongs under policy"},
		{"tools:\n- type: probe\n  port: 1\n", "tools.yaml:3:3: port belongs under config"},
		{"tools:\n- type: probe\n  policy:\n    approval:\n", "tools.yaml:4:5: approval needs a value"},
		{"tools: [{type: google}]\n", "did you mean google_calendar or google_drive?"},
		{"tools: [{type: calculator}]\n", "a program of your own must import their packages"},
		{"tools: []\ntools: []\n", `tools.yaml:2:1: mapping key "tools" already defined`},
		{"state_dir: {{ a }}\n", "tools.yaml:1:12: a key must be text; put a text that begins with {{ in quotes"},
		{"state_dir: \"a\ntools: []\n", "tools.yaml:1:12: found unexpected end"},
		{"tools: &all {type: probe}\n", "tools.yaml:1:13: tools: want an array"},
		{"tools: []\n---\nagents: []\n", "a second document"},
		{"- type: probe\n", "tools.yaml:1:1: want an object"},
		{"tools: {type: probe}\n", "tools.yaml:1:8: tools: want an array"},
		{"tools: '[{\"type\": \"probe\"}]'\n", "tools.yaml:1:8: tools: want an array"},
		{"tools: !include more.yaml\n", "tools.yaml:1:8: YAML tags are not supported"},
		{"state_dir: ${a b}\n", "tools.yaml:1:12: want ${NAME} or ${NAME:-default}"},
		{"\n# \x00\n", "tools.yaml:2:1: a NUL byte"},
		{"agents: [{name: a}]\n", "tools.yaml:1:10: the agent has no model"},
		{laughs, "more than 100000 values"},
		{"x-a: " + strings.Repeat("[", 5000), "nest more than 100 levels"},
		{strings.Repeat("k:\n- a: 1\n", 5000), "tools.yaml:2001:1: a mapping has more than 1000 keys"},
		{strings.Repeat("? k\n", 5000), "more than 1000 keys"},
		{strings.Repeat("- ", 5000), "nest more than 100 levels"},
		{strings.Repeat("#\n", 1<<20), "larger than 1 MiB"},
	} {
		runOn(t, writeTools(t, c.text), "list").has(t, 2, "", c.want)
	}
	runOn(t, filepath.Join(t.TempDir(), "gone.yaml"), "list").has(t, 2, "", "there is no file gone.yaml; name one with -f")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "tools:\n  - type: probe\n    config:\n      port: 1\n      text: |\n        a\n        é\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean,
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		wide,
		"%YAML 1.2\n---\n# ${TOOLRUN_UNSET}\nagents:\n" + clean + "...\n",
		"x-a: &a {port: 2, text: \"a\\né\\n\"}\nx-b: &b {type: probe}\ntools:\n- <<: *b\n  config: {port: 1, <<: [*a]} # port wins\n",
		"{\n\t\"tools\": [{\"type\": \"probe\", \"config\": {\"port\": 1, \"text\": \"a\\n\\u00e9\\n\"}}]\n}",
	} {
		runOn(t, writeTools(t, text), "call", "probe").has(t, 0, `{"port":1,"text":"a\né\n"}`, "")
	}
	runOn(t, writeTools(t, `{"tools": [{"type": "probe", "config": {"text": "\/\ud83d\ude00"}}]}`), "call", "probe").has(t, 0, `{"text":"/😀"}`, "")
	for _, empty := range []string{"", "# nothing yet\n", "---\n", "tools:\n", "x-a:\n" + strings.Repeat("- a: 1\n  b: {c: 2}\n", 2000)} {
		runOn(t, writeTools(t, empty), "list").has(t, 0, "", "There are no tools.")
	}
}

func TestValues(t *testing.T) {
	t.Setenv("PORT", "8080")
	t.Setenv("EMPTY", "")
	t.Setenv("TRICKY", `", on: true, x: "${PORT}`)
	for config, want := range map[string]string{
		`{port: "${PORT}", text: "${PORT}", on: "${TOOLRUN_UNSET:-true}"}`: `{"on":true,"port":8080,"text":"8080"}`,
		`{text: "a${EMPTY:-b}${TOOLRUN_UNSET:-${PORT}}$${c} $d"}`:          `{"text":"ab8080${c} $d"}`,
		`{text: "${TRICKY}"}`:                              `{"text":"\", on: true, x: \"${PORT}"}`,
		`{port: "${EMPTY}", text: ""}`:                     `{"text":""}`,
		`{words: [007, 1.10, true, no, 0x1F, 2026-01-02]}`: `{"words":["007","1.10","true","no","0x1F","2026-01-02"]}`,
		`{free: [010, 0x1F, 1e3, .5, 123456789012345678901234567890, "1", !!str 2, ~, 9007199254740993]}`: `{"free":[10,31,1e3,0.5,123456789012345678901234567890,"1","2",null,9007199254740993]}`,
	} {
		runOn(t, writeTools(t, "tools: [{type: probe, config: "+config+"}]"), "call", "probe").has(t, 0, want, "")
	}
}

func TestErrorsShowNoCredentials(t *testing.T) {
	t.Setenv("PLAIN", "hunter2")
	t.Setenv("MY_TOKEN", "hunter2")
	for _, text := range []string{
		`model: {provider: "${PLAIN}", name: m}`,
		`model: {provider: openai, name: m, api_key: hunter2`,
		`model: {provider: openai, name: m, apikey: hunter2, base_url: "ann:hunter2@host"}`,
		`model: {provider: openai, name: m, api_key hunter2}`,
		`model: {provider: openai, name: m, api_key:hunter2}`,
		`tools: [{type: "${MY_TOKEN}"}]`,
		`tools: [{type: mcp, config: {id: a, url: "https://a.example", headers: "Bearer hunter2"}}]`,
		`tools: [{type: mcp, config: {id: a, command: "server --key hunter2", env: [KEY=hunter2]}}]`,
		`tools: [{type: mcp, config: "token=hunter2"}]`,
		`tools: [{type: probe, config: {text: "${MY_TOKEN}"}}]`,
	} {
		if got := runOn(t, writeTools(t, text), "call", "probe", "fail=true"); got.code == 0 || strings.Contains(got.stderr, "hunter2") {
			t.Errorf("%s: exit %d: %s", text, got.code, got.stderr)
		}
	}
}

func TestPolicy(t *testing.T) {
	path := writeTools(t, `tools:
  - type: probe
    name: all
    policy:
      {approval: true, external: false, timeout: none, retries: 2, retry_interval: 1s, retry_on: transient, cache: 1m, cache_dir: c,
       cache_shared: true, sequential: true, show_result: true, stop: true, strict: true, readonly: true, idempotent: true, destructive: false}
`)
	f, err := host.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	tool, err := f.Toolset().Lookup(t.Context(), "all")
	if err != nil {
		t.Fatal(err)
	}
	on := new(true)
	want := runtime.Config{
		Approval: on, External: new(false), Timeout: new(time.Duration(0)),
		Retries: new(2), RetryInterval: new(time.Second), RetryOn: runtime.RetryTransient,
		Cache: on, CacheTTL: new(time.Minute), CacheDir: filepath.Join(filepath.Dir(path), "c"), CacheShared: on, CacheID: tool.Config.CacheID,
		Sequential: on, ShowResult: on, Stop: on, Strict: on, ReadOnly: true, Idempotent: true,
	}
	if diff := cmp.Diff(want, tool.Config); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestCacheOnDiskServesTheNextRunOfTheSameConfig(t *testing.T) {
	path := writeTools(t, `tools: [{type: probe, config: {text: "${WORD}"}, policy: {cache: true, cache_dir: c}}]`)
	probeCalls.Store(0)
	for _, word := range []string{"a", "b", "a"} {
		t.Setenv("WORD", word)
		runOn(t, path, "call", "probe").has(t, 0, `{"text":"`+word+`"}`, "")
	}
	if calls := probeCalls.Load(); calls != 2 {
		t.Errorf("the tool ran %d times", calls)
	}
}
