package sql

import (
	"cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("sql_query", "Runs a read-only SQL statement.", (*DB).QueryTool),
		define("sql_list_tables", "Lists a database's tables and views.", (*DB).ListTablesTool),
		define("sql_describe", "Describes a table's columns, keys and indexes.", (*DB).DescribeTool),
	)
}

func define(name, summary string, tool func(*DB) *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(env registry.Env, config Config) (runtime.Source, error) {
		if config.dbType() == SQLite {
			config.Path = env.Path(cmp.Or(config.Path, defaultPath))
		}
		db, err := New(config)
		if err != nil {
			return nil, err
		}
		return registry.Single(tool(db)), nil
	})
}
