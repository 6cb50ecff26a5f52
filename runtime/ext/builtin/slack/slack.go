// Package slack has the tool slack_send, which posts to Slack as a bot. The token needs the scope chat:write.
//
// Text stays text: it is escaped and posted with formatting, links and previews off, so it cannot mention anyone. A
// message has at most 40,000 characters, beyond which Slack would cut it. The configured channel is a default and no
// boundary: the model may name any channel that the bot can post to.
//
// Package builtin gives the limits of a request, and the rules for retries.
//
// The tool is tested against a server that follows Slack's documentation, not against Slack itself.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/service"
)

//go:generate toolgen

// Config says which bot posts, and where.
type Config struct {
	// The bot's token, which begins with "xoxb-".
	Token string `json:"token"` //toolgen:field secret
	// The ID or name of the channel for calls that name none.
	Channel string `json:"channel,omitempty"`
	// The address of the Web API, https://slack.com/api by default.
	BaseURL string `json:"base_url,omitempty"`
}

// A Client has the tool slack_send.
type Client struct {
	api     service.API
	client  *slackapi.Client
	channel string
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	api, err := service.New("base_url", cmp.Or(config.BaseURL, slackapi.APIURL), config.Token)
	if err != nil {
		return nil, err
	}
	if api.Token == "" {
		return nil, errors.New("token is empty; set it to the bot's token")
	}
	client := slackapi.New(api.Token,
		slackapi.OptionAPIURL(api.Base.String()+"/"), slackapi.OptionHTTPClient(statusChecker{api, service.Client()}))
	return &Client{api: api, client: client, channel: strings.TrimSpace(config.Channel)}, nil
}

type posted struct {
	// The channel's ID.
	Channel string `json:"channel"`
	// The message's timestamp, which is its ID in the channel.
	TS string `json:"ts"`
}

// slackSend posts a message to a Slack channel. It is shown as plain text, with no formatting, links or mentions.
//
// Args:
//   - text: The message.
//   - channel: A channel's ID or name, such as "C0123456789" or "#alerts". Leave it out for the configured channel.
//
//toolgen:tool constructor=SendTool
//toolgen:param text minlen=1 maxlen=40000
//toolgen:param channel optional maxlen=255
func (c *Client) slackSend(ctx context.Context, text, channel string) (posted, error) {
	if channel = cmp.Or(strings.TrimSpace(channel), c.channel); channel == "" {
		return posted{}, runtime.Hint(errors.New("no channel is configured; give one"))
	}
	const escape = true
	id, ts, err := c.client.PostMessageContext(ctx, channel,
		slackapi.MsgOptionText(text, escape), slackapi.MsgOptionDisableMarkdown(),
		slackapi.MsgOptionParse(false), slackapi.MsgOptionLinkNames(false),
		slackapi.MsgOptionDisableLinkUnfurl(), slackapi.MsgOptionDisableMediaUnfurl())
	if refusal, ok := errors.AsType[slackapi.SlackErrorResponse](err); ok {
		return posted{}, c.refused(refusal.Err, channel)
	}
	switch {
	case runtime.MarkOf(err) != "":
		return posted{}, err
	case err != nil:
		return posted{}, c.api.Failed(err, service.Write)
	case ts == "":
		return posted{}, c.api.Failed(service.ErrForeign, service.Write)
	}
	return posted{Channel: id, TS: ts}, nil
}

// refused explains one of the error codes that Slack sends with the status 200.
func (c *Client) refused(code, channel string) error {
	err := fmt.Errorf("posting to %q, Slack answered %.200s", channel, c.api.Mask(code))
	switch code {
	case "ratelimited", "rate_limited":
		return c.api.Limited(code, 0)
	case "channel_not_found", "not_in_channel", "is_archived":
		return runtime.Hint(fmt.Errorf("%w; name an open channel that the bot is in, or ask the user to invite it", err))
	case "no_text", "msg_too_long":
		return runtime.Hint(fmt.Errorf("%w; send a text that is neither blank nor too long", err))
	case "not_authed", "invalid_auth", "account_inactive", "token_expired", "token_revoked", "missing_scope":
		return runtime.Permanent(fmt.Errorf("%w; ask the user to configure a valid token with the scope chat:write", err))
	case "internal_error", "fatal_error", "request_timeout", "service_unavailable":
		return runtime.InDoubt(fmt.Errorf("%w; the message may have been posted, so check before you repeat it", err))
	}
	return runtime.Permanent(err)
}

// statusChecker explains a bad status before the library sees it, which would drop the headers.
type statusChecker struct {
	api    service.API
	client *http.Client
}

func (c statusChecker) Do(req *http.Request) (*http.Response, error) {
	resp, err := c.client.Do(req)
	if err != nil || resp.StatusCode == http.StatusOK {
		return resp, err
	}
	defer resp.Body.Close()
	return nil, c.api.Refused(resp, "", "check the text and the channel", service.Write)
}
