// Issuer is a toy OAuth authorization server, for trying sign-in on your own machine. Never deploy it:
// it asks for no password, signs everyone in as ann of the shop acme, and grants any scope.
//
// An MCP client can sign in with it, and GET /demo-token?scope=orders:write returns a bare access token.
package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"sync"
	"time"
)

func main() {
	handler := routes("http://127.0.0.1:9000", "http://127.0.0.1:8080/mcp")
	web := &http.Server{Addr: "127.0.0.1:9000", Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(web.ListenAndServe())
}

type object = map[string]any

type issuer struct {
	url, audience string
	key           ed25519.PrivateKey
	grants        sync.Map // the query of each sign-in, by its authorization code
}

var encode = base64.RawURLEncoding.EncodeToString

func routes(ownURL, audience string) *http.ServeMux {
	public, private, _ := ed25519.GenerateKey(nil) // the default source of randomness does not fail
	s := &issuer{url: ownURL, audience: audience, key: private}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{
			"issuer":                           ownURL,
			"jwks_uri":                         ownURL + "/keys",
			"registration_endpoint":            ownURL + "/register",
			"authorization_endpoint":           ownURL + "/authorize",
			"token_endpoint":                   ownURL + "/token",
			"response_types_supported":         []string{"code"},
			"code_challenge_methods_supported": []string{"S256"},
		})
	})
	mux.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"keys": []object{{"kty": "OKP", "crv": "Ed25519", "x": encode(public)}}})
	})
	mux.HandleFunc("GET /demo-token", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, s.sign(r.FormValue("scope")))
	})
	mux.HandleFunc("POST /register", register)
	mux.HandleFunc("GET /authorize", s.authorize)
	mux.HandleFunc("POST /token", s.token)
	return mux
}

func register(w http.ResponseWriter, r *http.Request) {
	var client struct {
		Redirects []string `json:"redirect_uris"`
	}
	if json.NewDecoder(r.Body).Decode(&client) != nil {
		reply(w, http.StatusBadRequest, object{"error": "invalid_client_metadata"})
		return
	}
	reply(w, http.StatusCreated, object{"client_id": "demo", "redirect_uris": client.Redirects, "token_endpoint_auth_method": "none"})
}

// authorize is where a real issuer shows its login page.
func (s *issuer) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	back, err := url.Parse(query.Get("redirect_uri"))
	if err != nil || back.Hostname() != "127.0.0.1" && back.Hostname() != "localhost" {
		http.Error(w, "redirect_uri must be on this machine", http.StatusBadRequest)
		return
	}
	code := rand.Text()
	s.grants.Store(code, query)
	back.RawQuery = url.Values{"code": {code}, "state": {query.Get("state")}}.Encode()
	http.Redirect(w, r, back.String(), http.StatusFound)
}

func (s *issuer) token(w http.ResponseWriter, r *http.Request) {
	stored, _ := s.grants.LoadAndDelete(r.FormValue("code"))
	grant, _ := stored.(url.Values)
	if proof := sha256.Sum256([]byte(r.FormValue("code_verifier"))); encode(proof[:]) != grant.Get("code_challenge") {
		reply(w, http.StatusBadRequest, object{"error": "invalid_grant"})
		return
	}
	reply(w, http.StatusOK, object{"access_token": s.sign(grant.Get("scope")), "token_type": "Bearer", "expires_in": time.Hour.Seconds()})
}

// sign returns a JWT with the claims that your real issuer must give too. Only "shop" is the example's own.
func (s *issuer) sign(scope string) string {
	claims, _ := json.Marshal(object{ // strings and a number always encode
		"iss": s.url, "aud": s.audience, "exp": time.Now().Add(time.Hour).Unix(),
		"sub": "ann", "scope": scope, "shop": "acme",
	})
	text := encode([]byte(`{"alg":"EdDSA","typ":"at+jwt"}`)) + "." + encode(claims)
	return text + "." + encode(ed25519.Sign(s.key, []byte(text)))
}

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}
