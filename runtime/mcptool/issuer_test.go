package mcptool_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

const (
	issuerURL = "https://id.test"
	audience  = "https://shop.test/mcp"
)

type claims = map[string]any

// A fakeIssuer answers requests in memory.
type fakeIssuer struct {
	key        *ecdsa.PrivateKey
	down       bool
	fetches    int
	metadataAt string
	keysAt     string
}

func newFakeIssuer() *fakeIssuer {
	f := &fakeIssuer{metadataAt: "/.well-known/openid-configuration", keysAt: issuerURL + "/keys"}
	f.rotate()
	return f
}

func (f *fakeIssuer) rotate() { f.key = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func (f *fakeIssuer) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case f.down:
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == f.metadataAt:
		w.Body.Write(must(json.Marshal(claims{"issuer": issuerURL, "jwks_uri": f.keysAt})))
	case r.URL.Path == "/keys":
		f.fetches++
		w.Body.Write(must(json.Marshal(claims{"keys": []any{claims{"kty": "unheard of"}, jose.JSONWebKey{Key: f.key.Public()}}})))
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

func (f *fakeIssuer) config(permissionsClaim string) mcptool.HTTPConfig {
	return mcptool.HTTPConfig{Issuer: must(mcptool.NewIssuer(mcptool.IssuerConfig{
		URL: issuerURL, Audience: audience, PermissionsClaim: permissionsClaim,
		Client: &http.Client{Transport: f}, Logger: slog.New(slog.DiscardHandler),
	}))}
}

// payload returns Ann's valid claims with changes, in which nil takes one out.
func payload(changes claims) []byte {
	all := claims{"iss": issuerURL, "aud": audience, "sub": "ann", "exp": time.Now().Add(2 * time.Hour).Unix()}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return must(json.Marshal(all))
}

func sign(algorithm jose.SignatureAlgorithm, key any, payload []byte) string {
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil))
	return must(must(signer.Sign(payload)).CompactSerialize())
}

func (f *fakeIssuer) token(changes claims) string { return sign(jose.ES256, f.key, payload(changes)) }

// callAs makes a stateless call in memory.
func callAs(handler http.Handler, token, name string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, audience, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+name+
		`","_meta":{"io.modelcontextprotocol/protocolVersion":"`+newer+`","io.modelcontextprotocol/clientCapabilities":{}}}}`))
	r.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"*/*"},
		"Mcp-Protocol-Version": {newer}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {name},
	}
	return answerOf(handler, r)
}

func answerOf(handler http.Handler, r *http.Request) *httptest.ResponseRecorder {
	ctx, cancel := context.WithCancel(r.Context()) // as a server ends it
	defer cancel()
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r.WithContext(ctx))
	return w
}

// withIssuer runs a test on a fake clock. Its want checks the status of a call with a token.
func withIssuer(t *testing.T, test func(t *testing.T, f *fakeIssuer, want func(status int, what, token string) http.Header)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := newFakeIssuer()
		handler := mcptool.Handler(serverOf(t, toolset(tool("whoami", whoami))), f.config(""))
		test(t, f, func(status int, what, token string) http.Header {
			t.Helper()
			got := callAs(handler, token, "whoami")
			if got.Code != status || token != "" && strings.Contains(got.Body.String(), token) {
				t.Errorf("%s: got %d %s, want %d", what, got.Code, got.Body, status)
			}
			return got.Header()
		})
	})
}

func TestBadTokensAreRefused(t *testing.T) {
	withIssuer(t, func(t *testing.T, f *fakeIssuer, want func(int, string, string) http.Header) {
		const metadata = `resource_metadata="https://shop.test/.well-known/oauth-protected-resource/mcp"`
		encode := base64.RawURLEncoding.EncodeToString
		want(200, "valid", f.token(nil))
		want(200, "one audience of two", f.token(claims{"aud": []string{"other", audience}}))
		if got := want(401, "none", "").Get("WWW-Authenticate"); got != "Bearer "+metadata {
			t.Errorf("the challenge is %s", got)
		}
		for what, token := range map[string]string{
			"expired":             f.token(claims{"exp": time.Now().Unix() - 1}),
			"no expiry":           f.token(claims{"exp": nil}),
			"not yet valid":       f.token(claims{"nbf": time.Now().Add(time.Hour).Unix()}),
			"another audience":    f.token(claims{"aud": "https://shop.test/other"}),
			"no audience":         f.token(claims{"aud": nil}),
			"another issuer":      f.token(claims{"iss": "https://other.test"}),
			"no subject":          f.token(claims{"sub": nil}),
			"bound to a key":      f.token(claims{"cnf": claims{"jkt": "x"}}),
			"another key":         newFakeIssuer().token(nil),
			"unsigned":            encode([]byte(`{"alg":"none"}`)) + "." + encode(payload(nil)) + ".",
			"public key as a MAC": sign(jose.HS256, must(f.key.PublicKey.Bytes()), payload(nil)),
			"opaque":              "0123456789",
		} {
			wantIn(t, want(401, what, token).Get("WWW-Authenticate"), `error="invalid_token"`, metadata)
		}
	})
}

func TestKeysRotate(t *testing.T) {
	withIssuer(t, func(t *testing.T, f *fakeIssuer, want func(int, string, string) http.Header) {
		first := f.token(nil)
		want(200, "first key", first)
		f.rotate()
		second := f.token(nil)
		want(200, "new key", second)
		want(401, "replaced key", first)

		f.rotate()
		time.Sleep(5 * time.Minute)
		want(401, "a key that was withdrawn unseen", second)

		start, before := time.Now(), f.fetches
		for range 20 {
			want(401, "forged", first)
		}
		if fetches := f.fetches - before; fetches > int(time.Since(start).Seconds()) {
			t.Errorf("forged tokens caused %d fetches in %s", fetches, time.Since(start))
		}
	})
}

func TestNobodyNewGetsInWhileTheIssuerIsDown(t *testing.T) {
	withIssuer(t, func(_ *testing.T, f *fakeIssuer, want func(int, string, string) http.Header) {
		known := f.token(nil)
		f.down = true
		want(503, "down from the start", known)
		f.down = false
		want(200, "back", known)

		f.down = true
		f.rotate()
		time.Sleep(10 * time.Minute)
		want(200, "a known key", known)
		want(503, "an unknown key", f.token(nil))
		time.Sleep(time.Hour)
		want(503, "a key that is too old to trust", known)
	})
}

func TestDiscovery(t *testing.T) {
	withIssuer(t, func(_ *testing.T, f *fakeIssuer, want func(int, string, string) http.Header) {
		f.keysAt = "http://id.test/keys"
		want(503, "keys over plain HTTP", f.token(nil))
		f.keysAt, f.metadataAt = issuerURL+"/keys", "/.well-known/oauth-authorization-server"
		want(200, "an issuer without OpenID", f.token(nil))
	})
}

func TestNewIssuerChecksItsAddresses(t *testing.T) {
	for address, ok := range map[string]bool{
		"https://id.test/realms/a": true, "http://localhost:9000": true, "http://[::1]:9000": true,
		"": false, "id.test": false, "http://id.test": false, "http://localhost.test": false, "https://id.test#a": false, "https://a:b@id.test": false,
	} {
		for _, config := range []mcptool.IssuerConfig{{URL: address, Audience: audience}, {URL: issuerURL, Audience: address}} {
			if _, err := mcptool.NewIssuer(config); (err == nil) != ok {
				t.Errorf("%+v: got %v", config, err)
			}
		}
	}
}
