// Package gitlab has the tools gitlab_list_open_mrs, gitlab_get_mr_changes, gitlab_post_note and gitlab_approve. The
// tools need GitLab 15.7 or later.
//
// The token is the only boundary: the tools reach every project that it does, and comment and approve as its owner, so
// prefer a project's token. A note is Markdown, and its mentions notify people. A note with a line that looks like a
// quick action, such as /merge, is refused, because GitLab would carry it out. Titles, descriptions and diffs are
// written by whoever opened the merge request, so consider an approval for the two tools that write. Given the commit
// that was reviewed, gitlab_approve refuses if another has been pushed since.
//
// Pages are followed. One result holds about 60,000 bytes of diffs, and says where the next begins; only a single
// file's diff that is longer than that is cut, as is a description of more than 8,000 bytes.
//
// Package builtin gives the limits of a request, and the rules for retries.
//
// The tools are tested against a server that follows GitLab's documentation, not against GitLab itself.
package gitlab

import (
	"cmp"
	"errors"
	"net/http"

	gl "gitlab.com/gitlab-org/api/client-go/v3"
	"golang.org/x/time/rate"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/service"
)

//go:generate toolgen

// Config says which GitLab to use, and as whom.
type Config struct {
	// An access token with the scope api, or read_api to read. Without one, the tools can only read public projects.
	Token string `json:"token,omitempty"` //toolgen:field secret
	// The server's address, with or without /api/v4. It is https://gitlab.com by default.
	URL string `json:"url,omitempty"`
}

// A Client has the four tools.
//
//toolgen:defaults prefix=gitlab_
type Client struct {
	api  service.API
	rest *gl.Client
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	api, err := service.New("url", cmp.Or(config.URL, "https://gitlab.com"), config.Token)
	if err != nil {
		return nil, err
	}
	var auth gl.AuthSource = gl.Unauthenticated{}
	if api.Token != "" {
		auth = gl.AccessTokenAuthSource{Token: api.Token}
	}
	// The runtime does the retrying and the waiting. The library would repeat writes too.
	rest, err := gl.NewAuthSourceClient(auth, gl.WithBaseURL(api.Base.String()), gl.WithHTTPClient(service.Client()),
		gl.WithoutRetries(), gl.WithCustomLimiter(rate.NewLimiter(rate.Inf, 0)))
	if err != nil {
		return nil, err
	}
	return &Client{api: api, rest: rest}, nil
}

// explain words an error of the library for the model.
func (c *Client) explain(resp *gl.Response, err error, effect service.Effect) error {
	refusal, ok := errors.AsType[*gl.ErrorResponse](err)
	if !ok || resp == nil {
		return c.api.Failed(err, effect)
	}
	detail, advice := refusal.Message, "correct the arguments if you can"
	switch resp.StatusCode {
	case http.StatusNotFound:
		detail, advice = "", "check the project's path and any iid; one that the token may not see is not found either"
	case http.StatusTooManyRequests:
		detail = "" // It is plain text, which the library reports as a failure to parse.
	}
	return c.api.Refused(resp.Response, detail, advice, effect)
}
