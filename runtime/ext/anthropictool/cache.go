package anthropictool

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

// caches reports whether to mark a request for the prompt cache. Writing to it costs more than plain input,
// so by default a request is marked only if it has tools: a call is followed at once by a request that begins with this one.
// A person may take longer to answer than the cache lasts.
func (m *Model) caches(params anthropic.MessageNewParams) bool {
	if m.PromptCache != nil {
		return *m.PromptCache
	}
	own, err := json.Marshal(m.Params)
	return err == nil && !bytes.Contains(own, []byte(`"cache_control":`)) && len(params.Tools) > 0
}

// markCache marks the end of what an agent's conversations share, and the end of this one. It marks blocks,
// as not every server of this API takes a mark on the request. The last message must be the request's own.
func markCache(params *anthropic.MessageNewParams) {
	mark := anthropic.NewCacheControlEphemeralParam()
	if last := len(params.System) - 1; last >= 0 {
		params.System = slices.Clone(params.System)
		params.System[last].CacheControl = mark
	} else if last := len(params.Tools) - 1; last >= 0 && params.Tools[last].OfTool != nil {
		tool := *params.Tools[last].OfTool
		tool.CacheControl = mark
		params.Tools = append(slices.Clone(params.Tools[:last]), anthropic.ToolUnionParam{OfTool: &tool})
	}
	if user := params.Messages[len(params.Messages)-1].OfUser; user != nil {
		if control := user.Content[len(user.Content)-1].GetCacheControl(); control != nil {
			*control = mark
		}
	}
}
