package netguard_test

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/netguard"
)

// Check only compares addresses, so nothing here is connected to.
func TestAddressRule(t *testing.T) {
	check := func(host string) error {
		if strings.Contains(host, ":") {
			return netguard.Check("tcp6", net.JoinHostPort(host, "8080"))
		}
		return netguard.Check("tcp4", net.JoinHostPort(host, "8080"))
	}
	for host := range strings.FieldsSeq(`127.0.0.1 127.255.0.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1
		169.254.255.254 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 ::1 :: fe80::1 fe80::1%eth0 fc00::1 fd12::1 ff02::1
		::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 not-an-address`) {
		if err := check(host); !errors.Is(err, netguard.ErrNotPublic) {
			t.Errorf("%s: got %v, want a refusal", host, err)
		}
	}
	for host := range strings.FieldsSeq("11.0.0.1 172.15.255.255 172.32.0.1 100.128.0.1 169.255.0.1 2a00::1") {
		if err := check(host); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func get(t *testing.T, url string, allow ...string) error {
	t.Helper()
	client, err := netguard.Client(allow)
	if err != nil {
		t.Fatal(err)
	}
	req, err := netguard.NewRequest(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func TestOnlyAllowedHostsAreReached(t *testing.T) {
	var reached atomic.Int32
	inner := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer inner.Close()
	outer := httptest.NewServer(http.RedirectHandler(inner.URL, http.StatusFound))
	defer outer.Close()
	innerAddr, outerAddr := inner.Listener.Addr().String(), outer.Listener.Addr().String()

	for name, err := range map[string]error{
		"no list":              get(t, inner.URL),
		"another port":         get(t, inner.URL, outerAddr),
		"redirect":             get(t, outer.URL, outerAddr),
		"a name for it":        get(t, strings.Replace(inner.URL, "127.0.0.1", "localhost", 1), innerAddr),
		"mapped to IPv6":       get(t, strings.Replace(inner.URL, "127.0.0.1", "[::ffff:127.0.0.1]", 1)),
		"allowed host as user": get(t, "http://"+outerAddr+"@"+innerAddr, outerAddr),
	} {
		if !errors.Is(err, netguard.ErrNotPublic) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
	if n := reached.Load(); n != 0 {
		t.Fatalf("the server got %d requests", n)
	}
	err := errors.Join(get(t, inner.URL, innerAddr), get(t, inner.URL, " 127.0.0.1 "), get(t, outer.URL, outerAddr, innerAddr))
	if err != nil || reached.Load() != 3 {
		t.Errorf("%d of 3 allowed requests arrived: %v", reached.Load(), err)
	}
}

func TestAllowListSpellings(t *testing.T) {
	if _, err := netguard.Client([]string{"::1", "[::1]", "[::1]:80", "Wiki.Internal.", "my_service:8080", "bücher.test"}); err != nil {
		t.Error(err)
	}
	for _, entry := range []string{"", "http://wiki", "wiki/path", "*.internal", "10.0.0.0/8", "a,b", "wiki:http", "wiki:0", "wiki:70000"} {
		if _, err := netguard.Client([]string{entry}); err == nil || !strings.Contains(err.Error(), "is not a host") {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}

func TestOnlyWebURLsMakeRequests(t *testing.T) {
	for _, url := range []string{"", "site.test/page", "file:///notes.txt", "ftp://site.test", "http://", "http://:80", "http://a b/", "http://site.test/\r\nX: y"} {
		if _, err := netguard.NewRequest(t.Context(), http.MethodGet, url, nil); runtime.MarkOf(err) != runtime.MarkHint {
			t.Errorf("%q: got %v, want a hint", url, err)
		}
	}
}
