package slack

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, nil, New, family.Summaries{
		"slack_send": "Posts a plain-text message to a Slack channel.",
	})
}
