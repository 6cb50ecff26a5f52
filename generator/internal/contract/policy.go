package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/runtime"
)

const always = "always"

// gates are what can keep a call from running. Each gives a tool's setting, or "" if it has none.
var gates = []struct {
	name    string
	setting func(*ir.Tool) string
}{
	{"approval", approval},
	{"guard", func(tool *ir.Tool) string { return hookName(tool.Guard) }},
	{"before hook", func(tool *ir.Tool) string { return hookName(tool.Before) }},
}

// SafeguardsHelp lists the changes to a tool's options that are breaking, for "toolgen diff --help".
func SafeguardsHelp() string {
	var b strings.Builder
	for _, gate := range gates {
		fmt.Fprintf(&b, "  %s dropped\n", gate.name)
	}
	for _, p := range runtime.Policies() {
		var without, with runtime.Config
		_ = p.Set(&with, p.Example()) // a policy takes its own example
		if harm := p.Harm(&with, &without); harm != "" {
			fmt.Fprintf(&b, "  %s dropped\n      %s\n", p.Key, harm)
		}
		if harm := p.Harm(&without, &with); harm != "" {
			fmt.Fprintf(&b, "  %s added\n      %s\n", p.Key, harm)
		}
	}
	return b.String()
}

// safeguards compares the gates.
func (c *comparer) safeguards(old, now *ir.Tool) {
	for _, gate := range gates {
		switch name, was, is := gate.name, gate.setting(old), gate.setting(now); {
		case was == is:
		case is == "":
			c.report(true, "", "%s dropped", name)
		case was == "":
			c.report(false, "", "%s added", name)
		default:
			c.report(was == always, "", "%s changed from %s to %s", name, was, is)
		}
	}
}

func approval(tool *ir.Tool) string {
	if on(tool.Config.Approval) {
		return always
	}
	return hookName(tool.Approval)
}

func hookName(hook *ir.Hook) string {
	if hook == nil {
		return ""
	}
	return hook.Name + "()"
}

func on(flag *bool) bool { return flag != nil && *flag }

func (c *comparer) policies(old, now runtime.Config) {
	for _, p := range runtime.Policies() {
		was, is := cmp.Or(p.Get(&old), "unset"), cmp.Or(p.Get(&now), "unset")
		if was == is || p.Key == "approval" { // which safeguards compares, with its predicate
			continue
		}
		message, harm := fmt.Sprintf("%s changed from %s to %s", p.Key, was, is), p.Harm(&old, &now)
		if harm != "" {
			message += ", so " + harm
		}
		c.report(harm != "", "", "%s", message)
	}
}

// injected reports the values that the host provided, and that the model or the user now chooses.
func (c *comparer) injected(old, now *ir.Tool) {
	for _, was := range old.Params {
		chosen := func(is *ir.Param) bool {
			return (is.Role == ir.FromModel || is.Role == ir.FromUser) && (is.Name == was.Name || is.Go.String() == was.Go.String())
		}
		if was.Role == ir.Injected && !c.presetParameter(was, now) && slices.ContainsFunc(now.Params, chosen) {
			c.report(true, was.Name, "no longer injected by the host")
		}
	}
}
