package netguard

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// An allowList holds the hosts that need not be public.
type allowList map[endpoint]bool

// An endpoint with no port stands for every port of its host.
type endpoint struct {
	host string
	port uint64
}

func parseAllowList(entries []string) (allowList, error) {
	list := allowList{}
	for _, entry := range entries {
		e, ok := parseEndpoint(strings.TrimSpace(entry))
		if !ok {
			return nil, fmt.Errorf(`allow_hosts: %q is not a host; write a name or address, perhaps with a port, such as "wiki.internal" or "127.0.0.1:8080"`, entry)
		}
		list[e] = true
	}
	return list, nil
}

func (l allowList) has(address string) bool {
	e, ok := parseEndpoint(address)
	return ok && (l[e] || l[endpoint{host: e.host}])
}

// parseEndpoint gives every spelling of one name or address the same value.
func parseEndpoint(text string) (e endpoint, ok bool) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host = strings.Trim(text, "[]")
	} else if e.port, err = strconv.ParseUint(port, 10, 16); err != nil || e.port == 0 {
		return e, false
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		e.host = addr.String()
		return e, true
	}
	e.host, err = idna.ToASCII(strings.ToLower(strings.TrimSuffix(host, ".")))
	return e, err == nil && e.host != "" && !strings.ContainsAny(e.host, "/*:@,?# \t")
}
