// Package github has the tools github_list_open_prs, github_get_pr_changes, github_post_comment and github_approve.
//
// The token is the only boundary: the tools reach every repository that it does, and comment and approve as its owner,
// so prefer a fine-grained one. A comment is Markdown, and its mentions notify people. Titles, descriptions and diffs
// are written by whoever opened the pull request, so consider an approval for the two tools that write. Given the
// commit that was reviewed, github_approve refuses if another has been pushed since.
//
// Pages are followed. One result holds about 60,000 bytes of diffs, and says where the next begins; only a single
// file's diff that is longer than that is cut, as is a description of more than 8,000 bytes. GitHub lists at most
// 3,000 files of a pull request.
//
// Package builtin gives the limits of a request, and the rules for retries.
//
// The tools are tested against a server that follows GitHub's documentation, not against GitHub itself.
package github

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/service"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

//go:generate toolgen

// Config says which GitHub to use, and as whom.
type Config struct {
	// An access token. Without one, the tools can only read public repositories.
	Token string `json:"token,omitempty"` //toolgen:field secret
	// The address of the REST API, https://api.github.com by default. For GitHub Enterprise Server it ends in /api/v3.
	URL string `json:"url,omitempty"`
}

// A Client has the four tools.
//
//toolgen:defaults prefix=github_
type Client struct {
	api  service.API
	rest *gh.Client
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	api, err := service.New("url", cmp.Or(config.URL, "https://api.github.com"), config.Token)
	if err != nil {
		return nil, err
	}
	options := []gh.ClientOptionsFunc{
		gh.WithHTTPClient(service.Client()),
		gh.WithURLs(new(api.Base.String()+"/"), nil),
		gh.WithDisableRateLimitCheck(), // The runtime does the waiting.
	}
	if api.Token != "" {
		options = append(options, gh.WithAuthToken(api.Token))
	}
	rest, err := gh.NewClient(options...)
	if err != nil {
		return nil, err
	}
	return &Client{api: api, rest: rest}, nil
}

// explain words an error of the library for the model.
func (c *Client) explain(resp *gh.Response, err error, effect service.Effect) error {
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return c.api.Limited(limit.Message, time.Until(limit.Rate.Reset.Time))
	}
	if limit, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return c.api.Limited(limit.Message, secondaryWait(limit.Response))
	}
	if resp == nil || resp.StatusCode < http.StatusMultipleChoices {
		return c.api.Failed(err, effect)
	}
	detail := detailOf(err)
	if resp.StatusCode == http.StatusForbidden && strings.Contains(detail, "rate limit") {
		// The library knows a secondary limit only by the link to its documentation, which GitHub does not always give.
		return c.api.Limited(detail, secondaryWait(resp.Response))
	}
	advice := "correct the arguments if you can"
	if resp.StatusCode == http.StatusNotFound {
		advice = "check the repository's name and any number; one that the token may not see is not found either"
	}
	return c.api.Refused(resp.Response, detail, advice, effect)
}

// secondaryWait is how long a secondary rate limit lasts. If GitHub names no time, it asks for a minute.
func secondaryWait(resp *http.Response) time.Duration {
	if resp.Header.Get("Retry-After") != "" {
		return httpcall.RetryAfter(resp.Header)
	}
	return time.Minute
}

func detailOf(err error) string {
	refusal, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		return ""
	}
	parts := []string{refusal.Message}
	for _, e := range refusal.Errors {
		parts = append(parts, cmp.Or(e.Message, e.Field+" "+e.Code))
	}
	return strings.Join(parts, ": ")
}
