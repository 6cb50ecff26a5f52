package tooltest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

const recordingVersion = 1

// A recording has the model's replies, and digests of what it read. What a case expects is not in it, and may change freely.
type (
	recording struct {
		Version      int                   `json:"version"`
		Instructions string                `json:"instructions"`
		SearchTokens int                   `json:"search_tokens,omitempty"`
		Tools        map[string]definition `json:"tools"`
		Cases        []recordedCase        `json:"cases"`
	}
	// A definition has a digest or a word for each part that the tool has.
	definition   map[string]string
	recordedCase struct {
		Prompt  string          `json:"prompt"` // masked, and only for people to read
		Digest  string          `json:"digest"`
		Replies []recordedReply `json:"replies"`
	}
	recordedReply struct {
		Times int `json:"times"`
		reply
	}
)

// digest is the same whichever line ends a checkout gave the texts.
func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// compact returns JSON without its layout, and anything else as it is.
func compact(data []byte) string {
	if value, err := jsontree.Parse(string(data)); err == nil {
		return value.String()
	}
	return string(data)
}

func conversationDigest(c Case) string {
	texts := []string{c.Prompt}
	for _, message := range c.Earlier {
		texts = append(texts, string(message.Role), message.Text)
		for _, call := range message.Calls {
			texts = append(texts, call.Name, compact(call.Args))
		}
		for _, outcome := range message.Outcomes {
			texts = append(texts, outcome.Text, string(runtime.KindOf(outcome.Err)))
			for _, media := range outcome.Result.Media {
				texts = append(texts, media.URI, string(media.Data))
			}
		}
	}
	return digest(texts...)
}

func definitionOf(tool *runtime.Tool) definition {
	d := definition{"description": digest(tool.Description), "schema": digest(compact(tool.InputSchema))}
	var examples []string
	for _, example := range tool.Examples {
		examples = append(examples, compact(example))
	}
	if examples != nil {
		d["examples"] = digest(examples...)
	}
	for name, policy := range map[string]*bool{"strict": tool.Config.Strict, "deferred": tool.Config.Deferred} {
		if policy != nil {
			d[name] = strconv.FormatBool(*policy)
		}
	}
	return d
}

// heading returns a recording of this evaluation, as yet with no cases.
func (v *evaluation) heading() recording {
	r := recording{Version: recordingVersion, Instructions: digest(v.Instructions), SearchTokens: v.Search.Tokens, Tools: map[string]definition{}}
	for name, tool := range v.tools {
		r.Tools[name] = definitionOf(tool)
	}
	return r
}

// record writes equal replies once, in a fixed order, so that the file changes only if the model's behaviour has.
func (v *evaluation) record(replies [][]reply) error {
	r := v.heading()
	for i, c := range v.cases {
		kinds := map[string]recordedReply{}
		for _, one := range replies[i] {
			key := fmt.Sprintf("%q", one)
			kinds[key] = recordedReply{kinds[key].Times + 1, one}
		}
		recorded := recordedCase{Prompt: v.mask(c.Prompt), Digest: v.keys[i]}
		for _, key := range slices.Sorted(maps.Keys(kinds)) {
			recorded.Replies = append(recorded.Replies, kinds[key])
		}
		r.Cases = append(r.Cases, recorded)
	}
	var data bytes.Buffer
	enc := json.NewEncoder(&data)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := errors.Join(enc.Encode(r), os.MkdirAll(filepath.Dir(v.Recording), 0o750)); err != nil {
		return err
	}
	return os.WriteFile(v.Recording, data.Bytes(), 0o600)
}

// replay returns the recorded replies to each case, unless the model would now read something else.
func (v *evaluation) replay(test string) ([][]reply, error) {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	command := fmt.Sprintf("%s=1 go test -count=1 -run '%s'", recordVariable, strings.ReplaceAll(pattern, "'", "."))
	r, err := readRecording(v.Recording)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no recording at %s; to make one: %s", v.Recording, command)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the recording %s: %w\nto record it again: %s", v.Recording, err, command)
	}
	changes, replies := r.changesTo(v.heading()), make([][]reply, len(v.cases))
	for i, c := range v.cases {
		at := slices.IndexFunc(r.Cases, func(recorded recordedCase) bool { return recorded.Digest == v.keys[i] })
		if at < 0 {
			changes = append(changes, fmt.Sprintf("case %d is new or has changed: %q", i+1, c.Prompt))
		} else if times := r.Cases[at].times(); times != v.Repeats {
			changes = append(changes, fmt.Sprintf("Repeats changed from %d to %d", times, v.Repeats))
		} else {
			// The report shows the recorded prompt, as only the model's own calls told what in it is secret.
			replies[i], v.cases[i].Prompt = v.repliesOf(r.Cases[at]), r.Cases[at].Prompt
		}
	}
	if changes != nil {
		return nil, fmt.Errorf("the recording %s is stale:\n  %s\nto record it again: %s", v.Recording, strings.Join(slices.Compact(changes), "\n  "), command)
	}
	return replies, nil
}

func (c recordedCase) times() (sum int) {
	for _, r := range c.Replies {
		sum += r.Times
	}
	return sum
}

func (v *evaluation) repliesOf(c recordedCase) (replies []reply) {
	for _, r := range c.Replies {
		for i, call := range r.Calls {
			r.Calls[i] = v.revalidate(call)
		}
		replies = append(replies, slices.Repeat([]reply{r.reply}, r.Times)...)
	}
	return replies
}

func readRecording(path string) (r recording, err error) {
	data, err := os.ReadFile(path) //nolint:gosec // the test names it
	if err != nil {
		return r, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return r, err
	}
	switch err = json.Unmarshal(data, &r); {
	case r.Version > recordingVersion:
		return r, fmt.Errorf("it is in version %d of the format, and this release reads up to version %d", r.Version, recordingVersion)
	case err != nil:
		return r, err
	case r.Version < 1:
		return r, errors.New("it has no version")
	}
	const mostTimes = 1 << 20
	for _, c := range r.Cases {
		if slices.ContainsFunc(c.Replies, func(r recordedReply) bool { return r.Times < 1 || r.Times > mostTimes }) {
			return r, fmt.Errorf(`a reply to %q has no valid "times"`, c.Prompt)
		}
	}
	return r, nil
}

func (r recording) changesTo(now recording) (changes []string) {
	if r.Instructions != now.Instructions {
		changes = append(changes, "the instructions changed")
	}
	if r.SearchTokens != now.SearchTokens {
		changes = append(changes, fmt.Sprintf("Search.Tokens changed from %d to %d", r.SearchTokens, now.SearchTokens))
	}
	for _, name := range keysOfBoth(r.Tools, now.Tools) {
		switch old, current := r.Tools[name], now.Tools[name]; {
		case old == nil:
			changes = append(changes, name+": added")
		case current == nil:
			changes = append(changes, name+": removed")
		default:
			for _, part := range keysOfBoth(old, current) {
				if old[part] != current[part] {
					changes = append(changes, name+": "+part+" changed")
				}
			}
		}
	}
	return changes
}

func keysOfBoth[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}
