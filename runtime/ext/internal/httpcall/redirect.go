package httpcall

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

const maxRedirects = 10

// IsWeb reports whether u is an http or https address with a host.
func IsWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// SameOrigin reports whether two addresses have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// DropsWrite reports whether resp answers a write with 301 or 302. Following that would turn the write into a GET, whose
// success says nothing about it. With 303 the server says that it has dealt with the write, and 307 and 308 repeat it.
func DropsWrite(method string, resp *http.Response) bool {
	if resp == nil || method == http.MethodGet || method == http.MethodHead {
		return false
	}
	return resp.StatusCode == http.StatusMovedPermanently || resp.StatusCode == http.StatusFound
}

// FollowWeb is the CheckRedirect of a client that may go to any site. The other rules narrow it.
// A redirect that [DropsWrite] becomes the answer.
func FollowWeb(next *http.Request, via []*http.Request) error {
	if DropsWrite(via[len(via)-1].Method, next.Response) {
		return http.ErrUseLastResponse
	}
	if len(via) > maxRedirects {
		return runtime.Permanent(fmt.Errorf("it redirects more than %d times", maxRedirects))
	}
	if !IsWeb(next.URL) {
		return runtime.Permanent(errors.New("it redirects to a URL that is not http or https"))
	}
	return nil
}

// FollowOrigin keeps a credential with its server. A custom header or a body would follow a redirect anywhere.
func FollowOrigin(next *http.Request, via []*http.Request) error {
	if !SameOrigin(next.URL, via[0].URL) && !DropsWrite(via[len(via)-1].Method, next.Response) {
		return runtime.Permanent(fmt.Errorf("the server redirects to %s://%s, which is not the API's own address", next.URL.Scheme, next.URL.Host))
	}
	return FollowWeb(next, via)
}

// FollowSameMethod is [FollowOrigin] for an API that never answers a write with a redirect, so that a write cannot
// turn into a read that seems to succeed. A redirect that it does not follow becomes the answer.
func FollowSameMethod(next *http.Request, via []*http.Request) error {
	if next.Method != via[0].Method || FollowOrigin(next, via) != nil {
		return http.ErrUseLastResponse
	}
	return nil
}

// FollowNone makes any redirect the answer.
func FollowNone(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
