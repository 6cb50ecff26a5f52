package mcptool_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// A guardedServer is an MCP server and its authorization server. A refresh token is good for one use.
type guardedServer struct {
	url string

	mu                      sync.Mutex
	access, refresh, scopes string
	challenge               string // of PKCE
	lifetime, renewals      int
	calls                   int
	down                    bool
}

func newGuardedServer(t *testing.T) *guardedServer {
	s, mux, server := &guardedServer{lifetime: 3600}, http.NewServeMux(), emptyServer()
	for _, name := range []string{"parrot", "write"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			s.set(func() { s.calls++ })
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "got " + req.Extra.Header.Get("Authorization")}}}, nil
		})
	}
	tools := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		var valid, writes bool
		s.set(func() {
			valid, writes = s.access != "" && r.Header.Get("Authorization") == "Bearer "+s.access, strings.Contains(s.scopes, "write")
		})
		switch {
		case !valid:
			w.Header().Set("WWW-Authenticate", `Bearer scope="read"`)
			http.Error(w, "refused "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		case r.Header.Get("Mcp-Name") == "write" && !writes:
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
			w.WriteHeader(http.StatusForbidden)
		default:
			tools.ServeHTTP(w, r)
		}
	})
	for path, body := range map[string]string{
		"/.well-known/oauth-protected-resource/mcp": `{"resource":"@/mcp","authorization_servers":["@"]}`,
		"/.well-known/oauth-authorization-server": `{"issuer":"@","authorization_endpoint":"@/authorize","token_endpoint":"@/token","registration_endpoint":"@/register",
			"code_challenge_methods_supported":["S256"],"token_endpoint_auth_methods_supported":["client_secret_post"]}`,
		"/register": `{"client_id":"registered","token_endpoint_auth_method":"none"}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, strings.ReplaceAll(body, "@", "http://"+r.Host))
		})
	}
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		s.set(func() { s.challenge, s.scopes = r.FormValue("code_challenge"), r.FormValue("scope") })
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", s.token)
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	s.url = web.URL
	return s
}

func (s *guardedServer) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *guardedServer) token(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var valid bool
	switch r.FormValue("grant_type") {
	case "authorization_code":
		valid = oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == s.challenge
	case "refresh_token":
		valid = r.FormValue("refresh_token") == s.refresh
		s.renewals++
	case "client_credentials":
		valid, s.scopes = r.FormValue("client_secret") == "the-secret", r.FormValue("scope")
	}
	if s.down || !valid || r.FormValue("resource") != "http://"+r.Host+"/mcp" {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":%q,"error_description":"got %s"}`,
			map[bool]string{true: "server_error", false: "invalid_grant"}[s.down], r.FormValue("refresh_token")+r.FormValue("client_secret"))
		return
	}
	s.access, s.refresh = rand.Text(), rand.Text()
	fmt.Fprintf(w, `{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":%d}`, s.access, s.refresh, s.lifetime)
	s.lifetime = 3600
}

func (s *guardedServer) group(t *testing.T) mcptool.Group {
	return mcptool.Group{ID: "s", URL: s.url + "/mcp", OAuth: &mcptool.OAuth{Dir: filepath.Join(t.TempDir(), "logins")}}
}

// browse is a person who agrees at once.
func browse(address string) error {
	resp, err := http.Get(address)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func logIn(t *testing.T, g mcptool.Group) (file string) {
	t.Helper()
	if err := mcptool.Login(t.Context(), g, browse); err != nil {
		t.Fatal(err)
	}
	return must(filepath.Glob(filepath.Join(g.OAuth.Dir, "*.json")))[0]
}

func TestLoginAndLogout(t *testing.T) {
	s := newGuardedServer(t)
	g := s.group(t)
	set := open(t, g)
	_, err := set.Tools(t.Context())
	if wantIn(t, err, "toolrun login s"); !errors.Is(err, mcptool.ErrLoginNeeded) {
		t.Errorf("%v is not ErrLoginNeeded", err)
	}
	file := logIn(t, g)
	for _, path := range []string{file, g.OAuth.Dir} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 && goruntime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
	wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "got Bearer ***")

	wantIn(t, run(t.Context(), set, "s__write", `{}`), "more scopes (write)", "toolrun login s")
	logIn(t, g)
	s.set(func() { wantIn(t, strings.Join(slices.Sorted(strings.FieldsSeq(s.scopes)), " "), "read write") })
	wantIn(t, run(t.Context(), set, "s__write", `{}`), "got Bearer")

	moved := g
	moved.URL = newGuardedServer(t).url + "/mcp"
	if _, err = open(t, moved).Tools(t.Context()); !strings.HasSuffix(fmt.Sprint(err), "it said: refused") {
		t.Errorf("another server with the same id got a token: %v", err)
	}

	if err := errors.Join(mcptool.Logout(g), mcptool.Logout(g)); err != nil {
		t.Fatal(err)
	}
	wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "toolrun login s")
}

func TestCachedResultsBelongToOneLogin(t *testing.T) {
	s := newGuardedServer(t)
	g := s.group(t)
	logIn(t, g)
	parrot := *must(open(t, g).Lookup(t.Context(), "s__parrot"))
	parrot.Config = runtime.Config{ReadOnly: true, Cache: new(true), CacheShared: new(true), CacheID: "crm", CacheDir: t.TempDir()}
	set := toolset(&parrot)
	for logins := 1; logins <= 2; logins++ {
		for range 2 {
			wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "got Bearer")
		}
		s.set(func() { wantJSON(t, s.calls, fmt.Sprint(logins)) })
		logIn(t, g)
	}
	if err := mcptool.Logout(g); err != nil {
		t.Fatal(err)
	}
	wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "toolrun login s")
}

func TestLoginIsRenewedOnce(t *testing.T) {
	s := newGuardedServer(t)
	s.set(func() { s.lifetime = 1 })
	g := s.group(t)
	logIn(t, g)
	for round := 1; round <= 2; round++ {
		var all sync.WaitGroup
		for range 8 { // they share only the file, as processes do
			set := open(t, g)
			all.Go(func() { wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "got Bearer") })
		}
		all.Wait()
		s.set(func() {
			if s.renewals != round {
				t.Errorf("%d renewals, want %d", s.renewals, round)
			}
			s.access = "" // revoked before its time
		})
	}

	s.set(func() { s.down = true })
	set := open(t, g)
	_, err := set.Tools(t.Context())
	wantIn(t, err, "could not be renewed", "server_error got ***")
	s.set(func() { s.down = false })
	wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "got Bearer")
	s.set(func() { s.access, s.refresh = "", "" })
	wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "it needs a login")
}

func TestLoginFileIsChecked(t *testing.T) {
	g := newGuardedServer(t).group(t)
	for want, edit := range map[string][2]string{
		"is damaged": {"{", ""}, "is for another server": {`"server":"`, `"server":"0`}, "later release": {`"version":1`, `"version":2`},
	} {
		file := logIn(t, g)
		_ = os.WriteFile(file, []byte(strings.Replace(string(must(os.ReadFile(file))), edit[0], edit[1], 1)), 0o600)
		_, err := open(t, g).Tools(t.Context())
		wantIn(t, err, want)
		_ = mcptool.Logout(g)
	}
	if goruntime.GOOS != "windows" {
		_ = os.Chmod(logIn(t, g), 0o644)
		_, err := open(t, g).Tools(t.Context())
		wantIn(t, err, "open to other users")
	}
}

// toLoopback sends every request to a test's server.
type toLoopback struct{ host string }

func (l toLoopback) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.URL.Scheme, req.URL.Host, req.Host = "http", l.host, "localhost"
	return http.DefaultTransport.RoundTrip(req)
}

func TestLoginOfVersion1Opens(t *testing.T) {
	s := newGuardedServer(t)
	s.set(func() { s.refresh = "sample-refresh-token" })
	g := s.group(t)
	g.URL, g.HTTPClient = "http://localhost/mcp", &http.Client{Transport: toLoopback{strings.TrimPrefix(s.url, "http://")}}
	if err := os.CopyFS(g.OAuth.Dir, os.DirFS("testdata/login-v1")); err != nil {
		t.Fatal(err)
	}
	_ = os.Chmod(must(filepath.Glob(filepath.Join(g.OAuth.Dir, "*")))[0], 0o600)
	wantIn(t, run(t.Context(), open(t, g), "s__parrot", `{}`), "got Bearer")
}

func TestLoginTakesOnlyItsOwnAnswer(t *testing.T) {
	err := mcptool.Login(t.Context(), newGuardedServer(t).group(t), func(address string) error {
		query := must(url.Parse(address)).Query()
		back := query.Get("redirect_uri")
		return errors.Join(browse(back+"?code=c&state=other"), browse(back+"?error=access_denied&state="+query.Get("state")))
	})
	wantIn(t, err, "the login failed", "access_denied")
}

func TestClientCredentials(t *testing.T) {
	s := newGuardedServer(t)
	for _, o := range []mcptool.OAuth{{Issuer: s.url}, {TokenURL: s.url + "/token"}} {
		g := s.group(t)
		g.OAuth, o.ClientID, o.ClientSecret = &o, "reports", "the-secret"
		set := open(t, g)
		wantIn(t, run(t.Context(), set, "s__write", `{}`), "got Bearer ***")
		s.set(func() { s.access = "" })
		wantIn(t, run(t.Context(), set, "s__parrot", `{}`), "got Bearer ***")
		wantIn(t, mcptool.Login(t.Context(), g, browse), "gets its own tokens")

		o.Scopes = []string{"read"}
		wantIn(t, run(t.Context(), open(t, g), "s__write", `{}`), "403")
		o.ClientSecret = "a-wrong-secret"
		_, err := open(t, g).Tools(t.Context())
		wantIn(t, err, "reports got no token", "invalid_grant got ***")
	}
	g := s.group(t)
	g.OAuth = &mcptool.OAuth{ClientID: "reports", ClientSecret: "the-secret", Issuer: newGuardedServer(t).url}
	_, err := open(t, g).Tools(t.Context())
	wantIn(t, err, "does not match")
}

func TestOAuthMistakes(t *testing.T) {
	const address = "https://localhost/mcp"
	for want, g := range map[string]mcptool.Group{
		"is for a url":        {Command: []string{"x"}, OAuth: &mcptool.OAuth{}},
		"must begin with":     {URL: "http://mcp.example", OAuth: &mcptool.OAuth{}},
		"keep one":            {URL: address, Headers: map[string]string{"authorization": "x"}, OAuth: &mcptool.OAuth{}},
		"where it may be":     {URL: address, OAuth: &mcptool.OAuth{ClientID: "a", ClientSecret: "b"}},
		"redirect url must":   {URL: address, OAuth: &mcptool.OAuth{RedirectURL: "http://app.example:80/"}},
		"and no client id":    {URL: address, OAuth: &mcptool.OAuth{ClientSecret: "b"}},
		"is for a service":    {URL: address, OAuth: &mcptool.OAuth{TokenURL: address}},
		"issuer or token url": {URL: address, OAuth: &mcptool.OAuth{ClientID: "a", Issuer: "http://id.example"}},
	} {
		g.ID = "s"
		_, err := mcptool.Import(g)
		wantIn(t, err, want)
	}
}
