package email

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"
)

const maxRecipients = 50

func compose(from *mail.Address, to, subject, body string) (*gomail.Msg, error) {
	recipients, err := parseRecipients(strings.TrimSpace(to))
	if err != nil {
		return nil, err
	}
	if subject = strings.TrimSpace(subject); strings.ContainsAny(subject, "\r\n") {
		return nil, errors.New("subject has a line break; keep it to one line, and put the rest in the body")
	}
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(from)
	msg.ToMailAddress(recipients...)
	msg.Subject(literal(subject))
	// The library's own id would tell every recipient this machine's name.
	msg.SetMessageIDWithValue(rand.Text() + from.Address[strings.LastIndex(from.Address, "@"):])
	msg.SetBodyString(gomail.TypeTextPlain, body)
	return msg, nil
}

func parseRecipients(to string) ([]*mail.Address, error) {
	if strings.ContainsAny(to, "\r\n") {
		return nil, errors.New("to has a line break; give the addresses on one line, separated by commas")
	}
	recipients, err := mail.ParseAddressList(to)
	switch {
	case err != nil:
		return nil, fmt.Errorf(`to is not a list of addresses (%w); write it as "a@example.com, b@example.com"`, err)
	case len(recipients) == 0 || len(recipients) > maxRecipients:
		return nil, fmt.Errorf("to has %d addresses; give 1 to %d", len(recipients), maxRecipients)
	}
	return recipients, nil
}

// literal encodes a subject that looks encoded already. Otherwise the recipient would read something other than what
// was approved.
func literal(subject string) string {
	if !strings.Contains(subject, "=?") {
		return subject
	}
	const runesInWord = 11 // keeps a word within the 75 bytes of RFC 2047
	var words []string
	for chunk := range slices.Chunk([]rune(subject), runesInWord) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(chunk)))+"?=")
	}
	return strings.Join(words, " ")
}
