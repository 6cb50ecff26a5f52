package github

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, nil, New, family.Summaries{
		"github_list_open_prs":  "Lists a GitHub repository's open pull requests.",
		"github_get_pr_changes": "Returns the description and diffs of a GitHub pull request.",
		"github_post_comment":   "Comments on a GitHub pull request or issue.",
		"github_approve":        "Approves a GitHub pull request.",
	})
}
