package codec

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxMistakes = 20   // are listed
	maxCounted  = 1000 // end the reading, as a mistake costs far more than a value does
)

var errTooMany = errors.New("too many mistakes to count")

// A mistake is one thing wrong with the arguments.
type mistake struct {
	path   string // grows at the front as the containers around the value move on
	claim  string // such as "want an integer"
	got    string
	advice string
}

func (m mistake) String() string {
	text := m.claim
	if m.path != "" {
		text = strings.TrimPrefix(m.path, ".") + ": " + text
	}
	if m.got != "" {
		text += ", got " + m.got
	}
	if m.advice != "" {
		text += "; " + m.advice
	}
	return text
}

// full reports whether further mistakes are only counted, so that describing them is wasted work.
func (d *Decoder) full() bool { return d.count >= maxMistakes }

func (d *Decoder) record(m mistake) {
	if !d.full() {
		d.mistakes = append(d.mistakes, m)
	}
	if d.count++; d.count == maxCounted {
		d.in.Stop(errTooMany)
	}
}

// refuse records that the value just read cannot be used.
func (d *Decoder) refuse(want, got, advice string) {
	d.refused = true
	d.record(mistake{claim: "want " + want, got: got, advice: advice})
}

// mismatch skips the next value, which is not of the wanted kind.
func (d *Decoder) mismatch(want string) {
	if d.absent {
		d.refused = true
		d.record(mistake{claim: "required but missing", advice: "want " + want})
		return
	}
	d.refuse(want, describe(d.in.Skip()), "")
}

// locate puts step before the path of each mistake after the first since.
func (d *Decoder) locate(since int, step string) {
	d.refused = false
	for i := since; i < len(d.mistakes); i++ {
		d.mistakes[i].path = step + d.mistakes[i].path
	}
}

// mask removes every trace of the value from each mistake after the first since.
func (d *Decoder) mask(since int) {
	for i := since; i < len(d.mistakes); i++ {
		if m := &d.mistakes[i]; m.got != "" {
			*m = mistake{claim: m.claim, got: "a secret value that is not shown"}
		}
		d.mistakes[i].path = ""
	}
}

// err reports broken JSON alone, as the mistakes before it may be its symptoms.
func (d *Decoder) err() error {
	if d.count == 0 {
		return d.in.Err
	}
	cutShort := errors.Is(d.in.Err, errTooMany)
	if d.in.Err != nil && !cutShort {
		return d.in.Err
	}
	if d.count == 1 {
		return errors.New(d.mistakes[0].String())
	}
	var text strings.Builder
	if cutShort {
		fmt.Fprintf(&text, "at least %d mistakes; the first %d:", maxCounted, maxMistakes)
	} else {
		fmt.Fprintf(&text, "%d mistakes:", d.count)
	}
	for _, m := range d.mistakes {
		text.WriteString("\n- " + m.String())
	}
	if more := d.count - len(d.mistakes); more > 0 && !cutShort {
		fmt.Fprintf(&text, "\nand %d more", more)
	}
	return errors.New(text.String())
}

// describe shortens a value's JSON text for a message.
func describe(value string) string {
	switch {
	case strings.HasPrefix(value, "{"):
		return "an object"
	case strings.HasPrefix(value, "["):
		return "an array"
	}
	return clip(value, 60)
}

func quote(text string) string { return strconv.Quote(clip(text, 60)) }

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// keyStep is the part of a path that names a key: .city, or ["odd key"].
func keyStep(key string) string {
	odd := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if key = clip(key, 100); key == "" || strings.ContainsFunc(key, odd) {
		return "[" + strconv.Quote(key) + "]"
	}
	return "." + key
}
