package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/lru"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// This file keeps the whole of the results that were cut, for the model to read on in.

const (
	keptFor     = 24 * time.Hour
	largestKept = 16 << 20
	keptVersion = 1
)

// keptInMemory serves the agents that have no store, so that one bound holds for the process.
var keptInMemory = lru.Cache[*store.Value]{Room: 64 << 20, Largest: 64 << 20}

// A keptResult is stored as a line of JSON, and then its text.
type keptResult struct {
	Version  int      `json:"version"`
	Requires []string `json:"requires,omitempty"`

	text    string
	expires time.Time
}

// keepCut is the toolset's [runtime.OnCut]. The id follows from the text, so a step that is taken again gives the same.
func keepCut(ctx context.Context, tool *runtime.Tool, text string) (kept, advice string) {
	l := ctx.Value(frameKey{}).(*frame).loop
	text = l.mask().textOrJSON(text)
	if len(text) > largestKept {
		return text, ""
	}
	id := fmt.Sprintf("%s%.6x", keptPrefix, sha256.Sum256(fmt.Appendf(nil, "%q %s", tool.Name, text)))
	if !l.keep(id, keptResult{keptVersion, tool.Config.Requires, text, time.Now().Add(keptFor)}) {
		return text, ""
	}
	return text, l.advice(id)
}

const keptPrefix, keptIDLength = "r", 13

func (l *loop) keptValues() store.Values { return l.config.Store.Values("results of " + l.config.Name) }

func (l *loop) memoryKey(id string) string {
	return strconv.Quote(l.config.Name) + strconv.Quote(runtime.ScopeOf(l.ctx)) + id
}

// keep reports whether it could. If not, the model still has the start of the result.
func (l *loop) keep(id string, result keptResult) bool {
	head, _ := json.Marshal(result) // it holds nothing that cannot be written
	value := store.Value{Data: append(append(head, '\n'), result.text...), Expires: result.expires}
	if l.config.Store == nil {
		keptInMemory.Set(l.memoryKey(id), &value, cap(value.Data))
		return true
	}
	err := l.keptValues().Put(context.WithoutCancel(l.ctx), runtime.ScopeOf(l.ctx), id, value)
	if err != nil {
		slog.WarnContext(l.ctx, "an agent could not keep a result that was cut", "agent", l.config.Name, "error", l.mask().error(err).Error())
	}
	return err == nil
}

var errNotKept = errors.New("no result is kept under that id; if the id is right, it has expired, and only calling its tool again can give it")

func (l *loop) kept(ctx context.Context, id string) (result keptResult, err error) {
	var value *store.Value
	if l.config.Store == nil {
		value = keptInMemory.Get(l.memoryKey(id))
	} else if value, err = l.keptValues().Get(ctx, runtime.ScopeOf(l.ctx), id); err != nil {
		return result, err
	}
	if value == nil || !time.Now().Before(value.Expires) {
		return result, errNotKept
	}
	head, text, _ := strings.Cut(string(value.Data), "\n")
	if json.Unmarshal([]byte(head), &result) != nil || result.Version != keptVersion {
		return keptResult{}, errNotKept
	}
	result.text, result.expires = text, value.Expires
	return result, nil
}

// maskKept takes the secrets that a run met later out of the results that it kept.
func (l *loop) maskKept(mask mask) {
	if mask.Masker == nil {
		return
	}
	done := map[string]bool{}
	for _, message := range l.run.Messages[l.run.earlier:] {
		for _, outcome := range message.Outcomes {
			for _, rest := range strings.Split(outcome.Text, readerName+withID)[1:] {
				id := rest[:min(len(rest), keptIDLength)]
				if done[id] {
					continue
				}
				done[id] = true
				result, err := l.kept(context.WithoutCancel(l.ctx), id)
				if masked := mask.textOrJSON(result.text); err == nil && masked != result.text {
					result.text = masked
					l.keep(id, result)
				}
			}
		}
	}
}
