package gitlab

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("gitlab_list_open_mrs", "Lists a GitLab project's open merge requests.", (*Client).ListOpenMRsTool),
		define("gitlab_get_mr_changes", "Returns the description and diffs of a GitLab merge request.", (*Client).GetMRChangesTool),
		define("gitlab_post_note", "Comments on a GitLab merge request.", (*Client).PostNoteTool),
		define("gitlab_approve", "Approves a GitLab merge request.", (*Client).ApproveTool),
	)
}

func define(name, summary string, tool func(*Client) *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(_ registry.Env, config Config) (runtime.Source, error) {
		client, err := New(config)
		if err != nil {
			return nil, err
		}
		return registry.Single(tool(client)), nil
	})
}
