package redis

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, nil, New, family.Summaries{
		"redis": "Reads and writes strings, lists, sets and hashes in Redis.",
	})
}
