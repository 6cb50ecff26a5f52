package mcptool

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// requireLocal lets in only the requests of programs on this machine.
func requireLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
		offNetwork := local != nil && (local.Network() == "unix" || local.Network() == "pipe")
		var why string
		switch {
		case !offNetwork && !isLoopback(r.RemoteAddr):
			why = "comes from another address than loopback"
		case isForwarded(r):
			why = "has passed through a proxy"
		case !offNetwork && !isLoopback(r.Host):
			why = fmt.Sprintf("is for the host %.100q", r.Host)
		default:
			next.ServeHTTP(w, r)
			return
		}
		http.Error(w, "Forbidden: this server authenticates nobody, so it serves only its own machine, and the request "+why+
			". Its owner can require sign-in (HTTPConfig.Issuer, or --issuer) or bearer tokens (HTTPConfig.Verify, or --token-file), or say that something else"+
			" authenticates callers (HTTPConfig.AuthenticatedElsewhere, or --authenticated-elsewhere).", http.StatusForbidden)
	})
}

// proxyHeaders are how the names begin, in lower case, of the headers that proxies and tunnels add.
var proxyHeaders = []string{
	"forwarded", "via", "x-forwarded", "x-original-", "x-real-ip", "x-client-ip", "x-cluster-client-ip", "x-envoy-",
	"client-ip", "true-client-ip", "cf-connecting-ip", "fastly-client-ip", "fly-client-ip", "cdn-loop",
}

func isForwarded(r *http.Request) bool {
	for name := range r.Header {
		name = strings.ToLower(name)
		if slices.ContainsFunc(proxyHeaders, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return true
		}
	}
	// Some proxies add no header but speak HTTP/1.0, which MCP clients do not.
	return !r.ProtoAtLeast(1, 1)
}

// isLoopback takes a host with or without a port.
func isLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// checkOrigin refuses foreign web pages, and gives those that are allowed the CORS headers that a browser needs.
// It is stricter than [http.CrossOriginProtection], as MCP wants GET checked too.
func checkOrigin(allowed []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin, header := r.Header.Get("Origin"), w.Header(); {
		case origin == "":
		case slices.Contains(allowed, origin):
			header.Add("Vary", "Origin")
			header.Set("Access-Control-Allow-Origin", origin)
			header.Add("Access-Control-Expose-Headers", headerSession+", WWW-Authenticate, Retry-After")
			if r.Method == http.MethodOptions { // a preflight, which has no token
				header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
				header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				w.WriteHeader(http.StatusNoContent)
				return
			}
		case !isOwnPage(origin, r):
			http.Error(w, fmt.Sprintf("Forbidden: the origin %.100q may not call this server", origin), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func isOwnPage(origin string, r *http.Request) bool {
	// By DNS rebinding, any site can give its own name to a loopback address.
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && isLoopback(local.String()) && !isLoopback(r.Host) {
		return false
	}
	page, err := url.Parse(origin)
	return err == nil && page.Host != "" && strings.EqualFold(page.Host, r.Host)
}
