package adapter

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	_ "image/gif" // for the sizes of images, like the next two
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"regexp"
	"slices"
	"strings"

	_ "golang.org/x/image/webp" // likewise

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/mediatype"
)

// PDF is the one type of document that the providers take in a result.
const PDF = "application/pdf"

// MediaLimits say what an API takes of the media in results. Sizes are before base64. The zero value takes none.
type MediaLimits struct {
	Types []string
	// ImageBytes and Side, in pixels, bound one image. Zero is no limit.
	ImageBytes, Side int
	// Bytes and Count bound a request.
	Bytes, Count int
	// A request with more than Many attachments may have no side longer than SideOfMany.
	Many, SideOfMany int
}

// Outcomes returns the outcomes of a batch that has ended, with only the media that the API takes.
// Their texts name the other media, so that the model knows of them.
func (l MediaLimits) Outcomes(batch *runtime.Batch) ([]runtime.Outcome, error) {
	if batch.Paused() {
		return nil, errPaused
	}
	messages, _ := l.fit([]runtime.Message{{Outcomes: batch.Outcomes()}}, 0)
	return messages[0].Outcomes, nil
}

// Send calls send with a conversation whose results have only the media that the API takes, the newest first.
// No limit foretells a damaged image or a locked document. So if the API refuses the request for its media, as told
// by the status and text that refusal finds in an error, it is sent with only the last message's, and then with none.
func (l MediaLimits) Send(
	messages []runtime.Message, refusal func(error) (status int, text string), send func([]runtime.Message) (agent.Reply, error),
) (reply agent.Reply, err error) {
	refused := -1
	for _, from := range []int{0, len(messages) - 1, len(messages)} {
		fitted, count := l.fit(messages, from)
		if count == refused {
			continue
		}
		if reply, err = send(fitted); err == nil || count == 0 || !blamesMedia(refusal(err)) {
			break
		}
		refused = count
	}
	return reply, err
}

var mediaWords = regexp.MustCompile(`(?i)image|pdf|document|\bfiles?\b|file_data|media|mime|multimodal|vision|payload size`)

func blamesMedia(status int, text string) bool {
	return status == http.StatusRequestEntityTooLarge || IsInvalid(status) && mediaWords.MatchString(text)
}

// IsInvalid reports whether a status finds fault with what is in a request.
func IsInvalid(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

// fit returns a copy of messages in which none before from has media, and the number of attachments that are left.
func (l MediaLimits) fit(messages []runtime.Message, from int) ([]runtime.Message, int) {
	room := room{MediaLimits: l}
	messages = slices.Clone(messages)
	for i := len(messages) - 1; i >= 0; i-- {
		room.closed = i < from
		messages[i].Outcomes = slices.Clone(messages[i].Outcomes)
		for j := range messages[i].Outcomes {
			room.fit(&messages[i].Outcomes[j])
		}
	}
	return messages, room.count
}

// A room counts what one request has taken in.
type room struct {
	MediaLimits
	bytes, count, longestSide int
	closed                    bool
}

func (r *room) fit(outcome *runtime.Outcome) {
	media := outcome.Result.Media
	if outcome.Result.Media = nil; outcome.ShowResult || outcome.Err != nil {
		return
	}
	lines := []string{outcome.Text}
	for _, m := range media {
		if _, isText := m.Text(); isText { // the outcome's text has it
			continue
		}
		m.MIMEType = mediatype.Of(m)
		var reason string
		if len(m.Data) > 0 && slices.Contains(r.Types, m.MIMEType) {
			if reason = r.take(m); reason == "" {
				outcome.Result.Media = append(outcome.Result.Media, m)
				continue
			}
		}
		label := slices.DeleteFunc([]string{m.Name, cmp.Or(m.MIMEType, "unknown type"), m.URI, reason}, func(s string) bool { return s == "" })
		lines = append(lines, fmt.Sprintf("[attachment not shown: %s]", strings.Join(label, ", ")))
	}
	outcome.Text = strings.Join(lines, "\n")
}

// take counts an attachment in, or returns why it cannot be sent.
func (r *room) take(m runtime.Media) (reason string) {
	limit, side := r.Bytes, 0
	if m.MIMEType != PDF {
		size, _, _ := image.DecodeConfig(bytes.NewReader(m.Data)) // the provider judges what cannot be read here
		limit, side = cmp.Or(r.ImageBytes, limit), max(size.Width, size.Height)
	}
	switch {
	case len(m.Data) > limit:
		return fmt.Sprintf("%d bytes where the limit is %d", len(m.Data), limit)
	case r.Side > 0 && side > r.Side:
		return fmt.Sprintf("a side of %d pixels where the limit is %d", side, r.Side)
	case r.closed:
		return "the provider refused a request that had it"
	case r.bytes+len(m.Data) > r.Bytes || r.count == r.Count || r.Many > 0 && r.count >= r.Many && max(side, r.longestSide) > r.SideOfMany:
		return "the request has no room for more"
	}
	r.bytes, r.count, r.longestSide = r.bytes+len(m.Data), r.count+1, max(side, r.longestSide)
	return ""
}
