package slack

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("slack_send", "Posts a plain-text message to a Slack channel.", ConfigSchema(), ConfigFromJSON,
		func(_ registry.Env, config Config) (runtime.Source, error) {
			bot, err := New(config)
			if err != nil {
				return nil, err
			}
			return registry.Single(bot.SlackSendTool()), nil
		}))
}
