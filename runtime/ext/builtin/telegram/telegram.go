// Package telegram has the tool send_telegram, which sends a message as a Telegram bot.
//
// The text is sent with no markup and no link preview, though Telegram's apps still make addresses and @names
// clickable. A message has at most 4,096 characters; a longer one is refused, not split. The configured chat is a
// default and no boundary: the model may name any chat that the bot can write to.
//
// Package builtin gives the limits of a request, and the rules for retries.
//
// The tool is tested against a server that follows the Bot API's documentation, not against Telegram itself.
package telegram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/service"
)

//go:generate toolgen

// Config says which bot sends, and to whom.
type Config struct {
	// The bot's token, as BotFather gave it.
	Token string `json:"token"` //toolgen:field secret
	// The number or "@name" of the chat for calls that name none.
	ChatID ChatID `json:"chat_id,omitempty"`
	// The address of the Bot API, https://api.telegram.org by default.
	BaseURL string `json:"base_url,omitempty"`
}

// A ChatID is a chat's number, such as "-1001234567890", or a channel's "@name".
//
//toolgen:schema {"anyOf": [{"type": "string"}, {"type": "integer"}]}
type ChatID string

// UnmarshalJSON takes a number as well as a string, as few people would quote one in YAML.
func (id *ChatID) UnmarshalJSON(data []byte) error {
	if _, err := strconv.ParseInt(string(data), 10, 64); err == nil {
		*id = ChatID(data)
		return nil
	}
	if json.Unmarshal(data, (*string)(id)) != nil {
		return errors.New(`want a chat's number or "@name"`)
	}
	return nil
}

// A Client has the tool send_telegram.
type Client struct {
	api    service.API
	client *http.Client
	chatID string
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	api, err := service.New("base_url", cmp.Or(config.BaseURL, "https://api.telegram.org"), config.Token)
	if err != nil {
		return nil, err
	}
	if api.Token == "" || url.PathEscape(api.Token) != api.Token {
		return nil, errors.New(`token must be the bot's token, such as "123456:ABC-DEF"`)
	}
	return &Client{api: api, client: service.Client(), chatID: strings.TrimSpace(string(config.ChatID))}, nil
}

type sent struct {
	// The chat's number.
	ChatID string `json:"chat_id"`
	// The message's number in the chat.
	MessageID int64 `json:"message_id"`
}

// sendTelegram sends a message to a Telegram chat. It is shown as plain text: HTML and Markdown are not rendered.
//
// Args:
//   - text: The message.
//   - chatID: A chat's number, such as "-1001234567890", or a channel's "@name". Leave it out for the configured chat.
//
//toolgen:tool constructor=SendTelegramTool
//toolgen:param text minlen=1 maxlen=4096
//toolgen:param chatID optional maxlen=255
func (c *Client) sendTelegram(ctx context.Context, text, chatID string) (sent, error) {
	if chatID = cmp.Or(strings.TrimSpace(chatID), c.chatID); chatID == "" {
		return sent{}, runtime.Hint(errors.New("no chat is configured; give a chat_id"))
	}
	resp, err := c.post(ctx, text, chatID)
	if err != nil {
		return sent{}, c.api.Failed(err, service.Write)
	}
	defer resp.Body.Close()
	var a answer
	err = json.NewDecoder(resp.Body).Decode(&a)
	switch {
	case resp.StatusCode != http.StatusOK:
		return sent{}, c.refused(resp, a)
	case err != nil || !a.OK:
		return sent{}, c.api.Failed(cmp.Or(err, service.ErrForeign), service.Write)
	}
	return sent{ChatID: strconv.FormatInt(a.Result.Chat.ID, 10), MessageID: a.Result.MessageID}, nil
}

func (c *Client) post(ctx context.Context, text, chatID string) (*http.Response, error) {
	body, err := json.Marshal(map[string]any{
		"chat_id": chatID, "text": text, "link_preview_options": map[string]bool{"is_disabled": true},
	})
	if err != nil {
		return nil, err
	}
	address := c.api.Base.JoinPath("bot"+c.api.Token, "sendMessage").String()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	return c.client.Do(req)
}

type answer struct {
	OK     bool `json:"ok"`
	Result struct {
		MessageID int64 `json:"message_id"`
		Chat      struct {
			ID int64 `json:"id"`
		} `json:"chat"`
	} `json:"result"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter      int32 `json:"retry_after"`
		MigrateToChatID int64 `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

func (c *Client) refused(resp *http.Response, a answer) error {
	advice := "check the text and chat_id; a person must write to the bot before it can write to them"
	switch {
	case resp.StatusCode == http.StatusTooManyRequests && a.Parameters.RetryAfter > 0:
		return c.api.Limited("", time.Duration(a.Parameters.RetryAfter)*time.Second)
	case resp.StatusCode == http.StatusNotFound: // The token is part of the path.
		return runtime.Permanent(fmt.Errorf("%s knows no such bot; ask the user to check token and base_url in the tool's configuration", c.api.Base.Host))
	case a.Parameters.MigrateToChatID != 0:
		advice = fmt.Sprintf(`send it again with the chat_id "%d"`, a.Parameters.MigrateToChatID)
	}
	return c.api.Refused(resp, a.Description, advice, service.Write)
}
