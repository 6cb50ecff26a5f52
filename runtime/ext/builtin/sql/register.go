package sql

import (
	"cmp"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"sql_query":       "Runs a read-only SQL statement.",
		"sql_list_tables": "Lists a database's tables and views.",
		"sql_describe":    "Describes a table's columns, keys and indexes.",
	})
}

func resolve(env registry.Env, config *Config) {
	if config.dbType() == SQLite {
		config.Path = env.Path(cmp.Or(config.Path, defaultPath))
	}
}
