//go:build integration

package mcptool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func init() { roles["client"] = conformingClient }

// conformingClient imports the suite's server and makes the calls that the scenario names, or else one of each tool.
// Like a person, it logs in when it is told to, accepts each question, and gives up in the end.
func conformingClient() {
	var scenario struct {
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
		Issuer       string
		ToolCalls    []struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &scenario) // most have none
	g := mcptool.Group{ID: "s", URL: os.Args[len(os.Args)-1], Resources: true, OAuth: &mcptool.OAuth{Dir: must(os.MkdirTemp("", "logins"))}}
	defer os.RemoveAll(g.OAuth.Dir)
	switch name := os.Getenv("MCP_CONFORMANCE_SCENARIO"); name {
	case "auth/basic-cimd":
		g.OAuth.ClientID = "https://conformance-test.local/client-metadata.json"
	case "auth/pre-registration":
		g.OAuth.RedirectURL = "http://127.0.0.1:0/callback"
		fallthrough
	case "auth/client-credentials-basic":
		g.OAuth.ClientID, g.OAuth.ClientSecret, g.OAuth.Issuer = scenario.ClientID, scenario.ClientSecret, issuerOf(g.URL)
	}
	ctx := answering(context.Background(), runtime.Approve(""))
	set := must(runtime.NewToolset(nil, runtime.Sources(must(mcptool.Import(g)))))
	defer set.Close()

	work := func() error {
		tools, err := set.Tools(ctx)
		invoke := func(tool *runtime.Tool, args []byte) {
			_, failure := tool.Invoke(ctx, args)
			err = errors.Join(err, failure)
		}
		for _, c := range scenario.ToolCalls {
			invoke(must(set.Lookup(ctx, "s__"+c.Name)), c.Arguments)
		}
		for _, tool := range tools {
			switch {
			case scenario.ToolCalls != nil, tool.Name == "s__json_schema_2020_12_tool":
			case tool.Name == "s__json_schema_echo":
				invoke(tool, fmt.Appendf(nil, `{"schema":%s}`, must(set.Lookup(ctx, "s__json_schema_2020_12_tool")).InputSchema))
			default:
				invoke(tool, []byte(map[string]string{
					"s__add_numbers": `{"a":2,"b":3}`, "s__valid_tool": `{"region":"north"}`, "s__read_resource": `{"uri":"file:///note.txt"}`,
				}[tool.Name]))
			}
		}
		return err
	}
	err := work()
	for logins := 0; logins < 3 && errors.Is(err, mcptool.ErrLoginNeeded); logins++ {
		if err = mcptool.Login(ctx, g, browse); err == nil {
			err = work()
		}
	}
	fmt.Println(err)
}

// issuerOf stands in for the operator who knows where a client is registered, which the suite does not say.
func issuerOf(server string) string {
	address := strings.TrimSuffix(server, "/mcp") + "/.well-known/oauth-protected-resource/mcp"
	return must(oauthex.GetProtectedResourceMetadata(context.Background(), address, server, nil)).AuthorizationServers[0]
}

const authScenarios = `auth/metadata-default auth/metadata-var1 auth/metadata-var2 auth/metadata-var3 auth/basic-cimd auth/pre-registration
	auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined auth/scope-step-up auth/scope-retry-limit
	auth/token-endpoint-auth-basic auth/token-endpoint-auth-post auth/token-endpoint-auth-none auth/client-credentials-basic `

var clientScenarios = map[string]string{
	older: authScenarios + `initialize tools_call sse-retry elicitation-sep1034-client-defaults json-schema-2020-12-preservation`,
	newer: authScenarios + `tools_call request-metadata http-standard-headers http-custom-headers http-invalid-tool-headers
		json-schema-ref-no-deref json-schema-2020-12-preservation sep-2322-client-request-state
		auth/resource-mismatch auth/offline-access-scope auth/offline-access-not-supported auth/authorization-server-migration
		auth/iss-supported auth/iss-not-advertised auth/iss-supported-missing auth/iss-wrong-issuer auth/iss-unexpected auth/iss-normalized
		auth/metadata-issuer-mismatch`,
}

func TestIntegrationClientConformance(t *testing.T) {
	suite := peer(t, "conformance", "conformance")
	// The suite's servers listen on every interface, so they get a network that has only loopback.
	isolated := []string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	if out, err := exec.Command("unshare", append(isolated, "true")...).CombinedOutput(); err != nil {
		missing(t, fmt.Sprintf("this needs unshare, ip and leave to make a network namespace: %v: %s", err, out))
	}
	runSuite := func(dir string, args ...string) *exec.Cmd {
		cmd := exec.Command("unshare", slices.Concat(isolated, []string{suite, "client", "--command", must(os.Executable()), "-o", dir}, args)...)
		cmd.Env = append(os.Environ(), roleVariable+"=client")
		return cmd
	}
	for version, scenarios := range clientScenarios {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			output(t, runSuite(dir, "--requirements", version, "--timeout", "120000")) // it starts all scenarios at once
			for _, scenario := range strings.Fields(scenarios) {
				wantPassed(t, dir, scenario)
			}
		})
	}
}
