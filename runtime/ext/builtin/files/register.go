package files

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("read_file", "Reads lines of a text file.", (*Files).ReadFileTool),
		define("write_file", "Creates or replaces a file.", (*Files).WriteFileTool),
		define("edit_file", "Replaces a piece of text in a file.", (*Files).EditFileTool),
		define("list_dir", "Lists a folder.", (*Files).ListDirTool),
		define("glob", "Finds paths that match a pattern.", (*Files).GlobTool),
	)
}

func define(name, summary string, tool func(*Files) *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(env registry.Env, config Config) (runtime.Source, error) {
		protect := []string{env.File, env.State("")}
		for _, path := range config.Protect {
			protect = append(protect, env.Path(path))
		}
		f, err := New(Config{RootDir: env.Path(config.RootDir), Protect: protect})
		if err != nil {
			return nil, err
		}
		return registry.Single(tool(f)), nil
	})
}
