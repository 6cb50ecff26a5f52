package email

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("send_email", "Sends a plain-text email through an SMTP server.", ConfigSchema(), ConfigFromJSON,
		func(_ registry.Env, config Config) (runtime.Source, error) {
			mailer, err := New(config)
			if err != nil {
				return nil, err
			}
			return registry.Single(mailer.SendEmailTool()), nil
		}))
}
