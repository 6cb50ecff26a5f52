package data

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type csvConfig = CSVConfig

func init() {
	family.RegisterFunctions(Tools, family.Summaries{
		"json_parse": "Checks and formats JSON.",
		"yaml_parse": "Turns YAML into JSON.",
	})
	family.Register(csvConfigSchema(), csvConfigFromJSON, resolve, NewCSV, family.Summaries{
		"csv_query": "Reads, filters and aggregates a CSV file.",
	})
}

func resolve(env registry.Env, config *CSVConfig) {
	config.RootDir = env.Path(config.RootDir)
	if config.Path != "" {
		config.Path = env.Path(config.Path)
	}
}
