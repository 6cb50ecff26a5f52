package builtin_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/toolgen-dev/toolgen/runtime"
	_ "github.com/toolgen-dev/toolgen/runtime/ext/builtin"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

// A contract is what users' files and prompts rely on. A tool may have more optional arguments and keys.
type contract struct {
	// args are the arguments' names, with * after each that is required.
	args string
	// configs have every key between them. There are several where keys exclude each other.
	configs []string
}

const (
	redisByURL  = `url: "redis://cache.example.com/1"`
	redisByHost = `host: cache.example.com, port: 6380, db: 1, username: u, password: p`
	retrieval   = `store: {path: docs.db}, embedder: {model: m, base_url: "https://example.com/v1", api_key: k}`
)

var (
	none     = []string{``}
	rooted   = []string{`root_dir: .`}
	forge    = []string{`token: t, url: "https://git.example.com"`}
	database = []string{`db_type: sqlite, path: shop.db`, `db_type: postgres, dsn: "postgres://db.example.com/shop"`}
	bucket   = []string{`bucket: docs, region: eu-west-1, endpoint_url: "https://s3.example.com", access_key_id: a, secret_access_key: s, verify: false`}
)

var contracts = map[string]contract{
	"calculator":   {"expression*", none},
	"python_eval":  {"expression*", none},
	"shell":        {"command*", []string{``, `root_dir: ., allowed_commands: [ls], env: {A: b}`}},
	"read_file":    {"path* offset limit", rooted},
	"write_file":   {"path* content*", rooted},
	"edit_file":    {"path* old* new* replace_all", rooted},
	"list_dir":     {"path recursive", rooted},
	"glob":         {"pattern*", rooted},
	"getenv":       {"name*", []string{`mask_secrets: false, allowed_variables: [A]`}},
	"current_time": {"timezone", []string{`timezone: Europe/Berlin`}},
	"json_parse":   {"text* indent", none},
	"yaml_parse":   {"text* indent", none},
	"kv_store":     {"action* key value", []string{`path: kv.db, shared: true`}},
	"csv_query":    {"action* path column value op group_by limit", []string{``, `root_dir: ., path: sales.csv`}},
	"git":          {"action* ref path limit", []string{`path: .`}},
	"read_pdf":     {"path* max_chars", rooted},
	"pdf":          {"path* first_page pages", rooted},

	"web_search": {"query* num_results", []string{
		`provider: duckduckgo`, `provider: brave, api_key: k`, `provider: searxng, base_url: "https://search.example.com"`,
	}},
	"fetch_url":    {"url* max_chars", []string{`allow_hosts: [wiki.example.com], timeout: 5s, user_agent: me`}},
	"http_request": {"url* method headers body max_chars", []string{`allow_hosts: [wiki.example.com], timeout: 5s`}},
	"wait_for": {"condition* target* status timeout poll_interval", []string{
		`allow_hosts: [wiki.example.com], root_dir: .`, redisByURL, redisByHost,
	}},
	"image":           {"path* prompt", []string{`root_dir: ., base_url: "https://example.com/v1", model: m, api_key: k`}},
	"s3_list":         {"prefix limit", bucket},
	"s3_get":          {"key*", bucket},
	"s3_put":          {"key* content*", bucket},
	"sql_query":       {"query* params limit", database},
	"sql_list_tables": {"", database},
	"sql_describe":    {"table*", database},
	"redis":           {"action* key value field member ttl pattern start stop channel message", []string{redisByURL, redisByHost}},
	"lock":            {"action* key* ttl token", []string{`dir: locks`, redisByURL, redisByHost}},
	"slack_send":      {"text* channel", []string{`token: xoxb-1, channel: general, base_url: "https://example.com/api"`}},
	"send_telegram":   {"text* chat_id", []string{`token: "1:a", chat_id: 42, base_url: "https://example.com"`}},
	"send_email": {"to* subject* body*", []string{
		`host: mail.example.com, port: 587, username: u, password: p, from_addr: bot@example.com, starttls: true`,
	}},
	"github_list_open_prs":  {"repo* limit", forge},
	"github_get_pr_changes": {"repo* number* limit", forge},
	"github_post_comment":   {"repo* number* body*", forge},
	"github_approve":        {"repo* number*", forge},
	"gitlab_list_open_mrs":  {"project* limit", forge},
	"gitlab_get_mr_changes": {"project* iid* limit", forge},
	"gitlab_post_note":      {"project* iid* body*", forge},
	"gitlab_approve":        {"project* iid*", forge},

	"rag_ingest": {"text path source_id metadata", []string{retrieval + `, chunker: {size: 500}, root_dir: .`}},
	"rag":        {"query* k filter", []string{retrieval + `, filter: {team: a}`}},
	"memory":     {"action* key text query k", []string{retrieval + `, namespace: n, ttl: 720h`}},
}

// choices are the values that an argument takes, sorted.
var choices = map[string]string{
	"kv_store.action":    "delete get list set",
	"csv_query.action":   "aggregate columns filter read",
	"csv_query.op":       "avg count max min sum",
	"git.action":         "branch diff log ls_files show status",
	"wait_for.condition": "file redis_key url",
	"redis.action":       "delete exists expire get hget hgetall hset incr list lrange ping publish rpush sadd set smembers ttl",
	"lock.action":        "acquire release renew status",
	"memory.action":      "forget list recall remember",
}

func TestEveryTypeIsCovered(t *testing.T) {
	var registered []string
	for _, typ := range registry.Default.Types() {
		registered = append(registered, typ.Name)
	}
	if len(registered) != 44 {
		t.Errorf("%d types are registered, want 44", len(registered))
	}
	same(t, "the types with a contract", slices.Sorted(maps.Keys(contracts)), registered)
	same(t, "the types that are called", slices.Sorted(maps.Keys(calls)), registered)
}

func TestContracts(t *testing.T) {
	for name, c := range contracts {
		t.Run(name, func(t *testing.T) {
			for _, config := range c.configs {
				checkArguments(t, create(t, t.TempDir(), name, config), c.args)
			}
		})
	}
}

// Were an unknown key passed over, TestContracts would prove nothing about the spelling of the others.
func TestUnknownKeysAreRefused(t *testing.T) {
	for name, c := range contracts {
		config := parse(t, c.configs[0])
		config["colour"] = "red"
		calltest.Refused(t, name, config, "colour")
	}
}

// A model, or a flow, that has learnt how one tool tells of a cut result knows it for all.
func TestResultsShareTheirNames(t *testing.T) {
	var cutting []string
	for _, name := range slices.Sorted(maps.Keys(contracts)) {
		var output struct {
			Required   []string
			Properties map[string]json.RawMessage
		}
		if schema := create(t, t.TempDir(), name, contracts[name].configs[0]).OutputSchema; schema != nil {
			if err := json.Unmarshal(schema, &output); err != nil {
				t.Fatal(err)
			}
		}
		if output.Properties["truncated"] != nil && !slices.Contains(output.Required, "truncated") {
			cutting = append(cutting, name)
		}
		if output.Properties["note"] != nil {
			t.Errorf("%s has a note, where the others have notes", name)
		}
	}
	same(t, "the tools whose results may say truncated", cutting, strings.Fields(`csv_query fetch_url git github_get_pr_changes
		github_list_open_prs gitlab_get_mr_changes gitlab_list_open_mrs glob http_request image kv_store list_dir memory pdf read_file
		read_pdf redis s3_get s3_list shell sql_list_tables sql_query`))
}

func checkArguments(t *testing.T, tool *runtime.Tool, args string) {
	t.Helper()
	var input struct {
		Required   []string
		Properties map[string]struct{ Enum []string }
	}
	if err := json.Unmarshal(tool.InputSchema, &input); err != nil {
		t.Fatal(err)
	}
	var required []string
	for arg := range strings.FieldsSeq(args) {
		name, starred := strings.CutSuffix(arg, "*")
		if starred {
			required = append(required, name)
		}
		property, ok := input.Properties[name]
		if !ok {
			t.Errorf("there is no argument %s", name)
		}
		if want, ok := choices[tool.Name+"."+name]; ok {
			same(t, "the values of "+name, slices.Sorted(slices.Values(property.Enum)), strings.Fields(want))
		}
	}
	same(t, "the required arguments", input.Required, required)
}

func same(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are\n%v, want\n%v", what, got, want)
	}
}

// create makes a tool as a tools.yaml in dir would, from the inside of a YAML mapping.
func create(t *testing.T, dir, name, config string) *runtime.Tool {
	t.Helper()
	return calltest.Create(t, registry.Env{Dir: dir}, name, parse(t, config))
}

func parse(t *testing.T, pairs string) object {
	t.Helper()
	parsed := object{}
	if err := yaml.Unmarshal([]byte("{"+pairs+"}"), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}
