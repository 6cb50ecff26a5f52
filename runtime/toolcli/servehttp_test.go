package toolcli_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestServeRefusesBadSignInSettings(t *testing.T) {
	for want, args := range map[string]string{
		"missing [audience]":      "--http :0 --issuer https://id.test",
		"missing [tls-key]":       "--http :0 --tls-cert cert.pem",
		"--issuer is for --http":  "--issuer https://id.test --audience https://shop.test",
		`the issuer is "http://`:  "--http :0 --issuer http://id.test --audience https://shop.test",
		`the issuer is ""`:        "--http :0 --issuer= --audience=",
		"claim is for --issuer":   "--http :0 --permissions-claim roles",
		"--tls-cert and --tls-ke": "--http :0 --tls-cert= --tls-key=",
	} {
		if got := run(t.Context(), newSet(t), nil, strings.Fields("serve "+args)...); got.code != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %q", args, got, want)
		}
	}
}

func TestServeLimitsTheRate(t *testing.T) {
	address := serveHTTP(t, "--token-file", secretFile(t, "a\nb"), "--rate-limit", "1").String()
	for i, want := range []int{200, 429, 200} {
		if got := statusOfCall(t, address, "aab"[i:i+1]); got != want {
			t.Errorf("call %d: got %d, want %d", i+1, got, want)
		}
	}
}

func TestServeAnswersHealthAndMetadataOverTLSWithNoToken(t *testing.T) {
	issuer := httptest.NewTLSServer(http.NotFoundHandler()) // whose certificate is for loopback, and so serves here too
	defer issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := func(kind string, data []byte) string {
		return secretFile(t, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})))
	}
	host := serveHTTP(t, "--issuer", issuer.URL, "--audience", "https://shop.test/mcp",
		"--tls-cert", file("CERTIFICATE", issuer.Certificate().Raw), "--tls-key", file("PRIVATE KEY", key)).Host
	for path, want := range map[string]int{"/healthz": 200, "/.well-known/oauth-protected-resource/mcp": 200, "/mcp": 401} {
		resp, err := issuer.Client().Get("https://" + host + path)
		if err != nil {
			t.Fatal(err)
		}
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("%s: got %d, want %d", path, resp.StatusCode, want)
		}
	}
}
