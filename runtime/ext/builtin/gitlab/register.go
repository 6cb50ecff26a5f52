package gitlab

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, nil, New, family.Summaries{
		"gitlab_list_open_mrs":  "Lists a GitLab project's open merge requests.",
		"gitlab_get_mr_changes": "Returns the description and diffs of a GitLab merge request.",
		"gitlab_post_note":      "Comments on a GitLab merge request.",
		"gitlab_approve":        "Approves a GitLab merge request.",
	})
}
