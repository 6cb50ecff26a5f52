package openapitool_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
)

const (
	oauthPaths = "\nsecurity: [{app: [pets]}]\npaths: {/p: {post: {}, get: {security: []}}}"
	oauth3     = "openapi: 3.0.3\ncomponents: {securitySchemes: {app: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}}" + oauthPaths
	oauth2     = "swagger: '2.0'\nsecurityDefinitions: {app: {type: oauth2, flow: application, tokenUrl: /token}}" + oauthPaths
)

// An issuer is an API that takes only the newest of its tokens.
type issuer struct {
	lifetime       int
	issued, writes atomic.Int32
	revoked        atomic.Int32 // the newest token that is refused
}

func (s *issuer) api(t *testing.T, doc, secret string) openapitool.Config {
	api := files(serve(t, func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		switch given := r.Header.Get("Authorization"); {
		case r.Method == http.MethodGet:
			fmt.Fprintf(w, "sent (%s)", given)
		case r.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			if id != "me" || secret != "right-secret" || r.FormValue("scope") != "pets" || r.FormValue("audience") != "zoo" {
				w.WriteHeader(http.StatusUnauthorized)
				fmt.Fprintf(w, `{"error":"invalid_client","error_description":"not %s"}`, secret+r.FormValue("client_secret"))
				return
			}
			fmt.Fprintf(w, `{"access_token":"private-token-%d","token_type":"bearer","expires_in":%d}`, s.issued.Add(1), s.lifetime)
		case given != fmt.Sprint("Bearer private-token-", s.issued.Load()) || s.revoked.Load() == s.issued.Load():
			w.WriteHeader(http.StatusUnauthorized)
		default:
			s.writes.Add(1)
			fmt.Fprint(w, given)
		}
	}), "api.yaml", doc)
	api.OAuth = map[string]openapitool.OAuthClient{"app": {ID: "me", Secret: secret, Params: map[string]string{"audience": "zoo"}}}
	return api
}

func TestATokenIsSharedUntilItIsRefused(t *testing.T) {
	for _, doc := range []string{oauth3, oauth2} {
		s := &issuer{lifetime: 3600}
		tools := toolsOf(t, s.api(t, doc, "right-secret"))
		if got := modelReads(t, tools["get_p"], `{}`); got != "sent ()" || s.issued.Load() != 0 {
			t.Errorf("an open operation: got %s", got)
		}
		for round := range int32(2) {
			var calls sync.WaitGroup
			for range 4 {
				calls.Go(func() {
					if result, err := tools["post_p"].Invoke(t.Context(), nil); err != nil || result.Text() != "Bearer ***" {
						t.Errorf("got %s, %v", result.Text(), err)
					}
				})
			}
			if calls.Wait(); s.issued.Load() != round+1 || s.writes.Load() != 4*(round+1) {
				t.Errorf("round %d: %d tokens and %d writes", round, s.issued.Load(), s.writes.Load())
			}
			s.revoked.Store(s.issued.Load())
		}
	}
}

func TestATokenIsRenewedBeforeItExpires(t *testing.T) {
	s := &issuer{lifetime: 5}
	tool := toolsOf(t, s.api(t, oauth3, "right-secret"))["post_p"]
	if got := modelReads(t, tool, `{}`) + modelReads(t, tool, `{}`); s.issued.Load() != 2 || s.writes.Load() != 2 {
		t.Errorf("got %s with %d tokens", got, s.issued.Load())
	}
}

func TestOAuthMistakes(t *testing.T) {
	_, err := toolsOf(t, new(issuer).api(t, oauth3, "wrong-secret"))["post_p"].Invoke(t.Context(), nil)
	if wantError(t, err, "cannot get an access token", "invalid_client not ***"); runtime.OutcomeUnknown(err) {
		t.Error("a write that was never sent is in doubt")
	}
	_, err = openapitool.Import(new(issuer).api(t, oauth3, ""))
	wantError(t, err, `oauth["app"]: want both client_id and client_secret`)
	_, err = openapitool.Import(new(issuer).api(t, strings.Replace(oauth3, "/token", "'http://login.example/token'", 1), "s"))
	wantError(t, err, "to login.example without TLS")
	_, err = openapitool.Import(new(issuer).api(t, strings.Replace(oauth3, "clientCredentials", "implicit", 1), "s"))
	wantError(t, err, "token_url: required")
}
