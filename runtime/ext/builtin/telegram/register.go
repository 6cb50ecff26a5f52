package telegram

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, nil, New, family.Summaries{
		"send_telegram": "Sends a plain-text message to a Telegram chat.",
	})
}
