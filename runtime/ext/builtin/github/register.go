package github

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("github_list_open_prs", "Lists a GitHub repository's open pull requests.", (*Client).ListOpenPRsTool),
		define("github_get_pr_changes", "Returns the description and diffs of a GitHub pull request.", (*Client).GetPRChangesTool),
		define("github_post_comment", "Comments on a GitHub pull request or issue.", (*Client).PostCommentTool),
		define("github_approve", "Approves a GitHub pull request.", (*Client).ApproveTool),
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
