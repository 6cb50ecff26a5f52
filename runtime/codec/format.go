package codec

import (
	"net/mail"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

type format struct {
	want  string
	valid func(string) bool
}

const (
	wantTime = `an RFC 3339 time such as "2026-03-14T15:00:00Z"`
	wantURI  = `an absolute URI such as "https://example.com/page"`
)

var formats = map[string]format{
	"date":      {`a date such as "2026-03-14"`, isDate},
	"date-time": {wantTime, parses(parseTime)},
	"email":     {`an email address such as "name@example.com"`, isEmail},
	"hostname":  {`a host name such as "example.com"`, isHostname},
	"ipv4":      {`an IPv4 address such as "192.0.2.1"`, isIPv4},
	"ipv6":      {`an IPv6 address such as "2001:db8::1"`, isIPv6},
	"uri":       {wantURI, parses(parseURI)},
	"uuid":      {"a UUID of 8-4-4-4-12 hexadecimal digits", isUUID},
}

func parses[T any](parse func(string) (T, bool)) func(string) bool {
	return func(text string) bool {
		_, ok := parse(text)
		return ok
	}
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// parseTime holds time.Parse to RFC 3339, which allows a lower-case t and z but
// not a one-digit hour, a decimal comma or an offset past 23:59.
func parseTime(text string) (time.Time, bool) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		text = strings.ToUpper(text)
		if t, err = time.Parse(time.RFC3339, text); err != nil {
			return t, false
		}
	}
	offset := text[len(text)-len("07:00"):]
	return t, text[len("2006-01-02T15")] == ':' && !strings.Contains(text, ",") &&
		(strings.HasSuffix(text, "Z") || offset[:2] < "24" && offset[3:] < "60")
}

func parseURI(text string) (url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil {
		return url.URL{}, false
	}
	return *u, u.IsAbs()
}

func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > 64 || len(text) > 254 || !isHostname(text[at+1:]) {
		return false
	}
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text
}

func isHostname(text string) bool {
	text = strings.TrimSuffix(text, ".")
	if len(text) > 253 {
		return false
	}
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || len(label) > 63 || strings.Trim(label, "-") != label ||
			strings.Trim(label, "-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
			return false
		}
	}
	return true
}

func isIPv4(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is4()
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is6() && address.Zone() == ""
}

func isUUID(text string) bool {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(text) != len(shape) {
		return false
	}
	for i := range len(shape) {
		if isHex := strings.IndexByte("0123456789abcdefABCDEF", text[i]) >= 0; shape[i] == '-' && text[i] != '-' || shape[i] == 'x' && !isHex {
			return false
		}
	}
	return true
}
