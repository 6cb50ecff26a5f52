// Package email has the tool send_email, which sends plain text through an SMTP server.
//
// The model chooses the recipients, the subject and the body, and can add no header: a line break in the first two is
// refused. Any address that the server relays to can be written to, so give the tool an approval or a guard if that is
// too wide. A message has at most 50 recipients, a subject of 500 characters and a body of a million.
//
// The connection is encrypted, and the server's certificate checked, unless starttls is off. Even then, a password
// travels in the clear only to localhost. Each message has a connection of its own, which lasts two minutes at most.
//
// If the server refuses one recipient, nobody gets the message. A call is retried only when it is certain that nothing
// was sent. If the connection breaks once the text is on its way, the error says that the message may have arrived, and
// is permanent whatever the tool's retry policy.
package email

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

//go:generate toolgen

// Config says which server sends the mail, and as whom.
type Config struct {
	// The SMTP server's name or address, without a port.
	Host string `json:"host"`
	// The server's port, 587 by default. On 465, the connection is TLS from the start.
	Port int `json:"port,omitempty"`
	// The name to log in with. Without one, there is no login.
	Username string `json:"username,omitempty"`
	// The password to log in with.
	Password string `json:"password,omitempty"` //toolgen:field secret
	// The sender, such as "Reports <reports@example.com>". It may be left out if the username is an address.
	FromAddr string `json:"from_addr,omitempty"`
	// Whether the server must encrypt the connection with STARTTLS, as it must by default.
	StartTLS *bool `json:"starttls,omitempty"`
}

const (
	submissionPort  = 587
	implicitTLSPort = 465
)

// A Client has the tool send_email.
type Client struct {
	server server
	from   *mail.Address
}

// New returns a mailer. It connects to nothing.
func New(config Config) (*Client, error) {
	s := server{
		host:        strings.TrimSpace(config.Host),
		port:        cmp.Or(config.Port, submissionPort),
		username:    config.Username,
		password:    config.Password,
		startTLS:    config.StartTLS == nil || *config.StartTLS,
		implicitTLS: config.Port == implicitTLSPort,
	}
	switch {
	case s.host == "" || strings.ContainsAny(s.host, ":/@ ") && net.ParseIP(s.host) == nil:
		return nil, errors.New(`host must be a name or an address alone, such as "smtp.example.com"; the port has its own key`)
	case s.port < 1 || s.port > 65535:
		return nil, fmt.Errorf("port %d is not between 1 and 65535", s.port)
	case (s.username == "") != (s.password == ""):
		return nil, errors.New("set both username and password, or neither")
	}
	from, err := mail.ParseAddress(cmp.Or(config.FromAddr, config.Username))
	if err != nil && config.FromAddr != "" {
		return nil, fmt.Errorf("from_addr %q is not an address: %w", config.FromAddr, err)
	}
	return &Client{server: s, from: from}, nil
}

type receipt struct {
	// The addresses that the server took the message for. It may still bounce later.
	To []string `json:"to"`
	// The message's Message-ID header.
	MessageID string `json:"message_id"`
}

// sendEmail sends a plain-text email at once. It cannot be taken back.
//
// Args:
//   - to: The recipients, separated by commas, such as "a@example.com, Sales <b@example.com>".
//   - subject: The subject, on one line.
//   - body: The message. HTML and Markdown are not rendered.
//
//toolgen:tool constructor=SendEmailTool
//toolgen:param to maxlen=10000
//toolgen:param subject maxlen=500
//toolgen:param body maxlen=1000000
func (c *Client) sendEmail(ctx context.Context, to, subject, body string) (receipt, error) {
	if c.from == nil {
		return receipt{}, runtime.Permanent(errors.New("no sender is configured; ask the user to set from_addr"))
	}
	msg, err := compose(c.from, to, subject, body)
	if err != nil {
		return receipt{}, runtime.Hint(err)
	}
	if err := c.server.deliver(ctx, msg); err != nil {
		return receipt{}, err
	}
	sent := receipt{MessageID: msg.GetMessageID()}
	for _, recipient := range msg.GetTo() {
		sent.To = append(sent.To, recipient.Address)
	}
	return sent, nil
}
