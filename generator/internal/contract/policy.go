package contract

import (
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/runtime"
)

const always = "always"

// safeguards compares what can keep a call from running.
func (c *comparer) safeguards(old, now *ir.Tool) {
	for _, gate := range [][3]string{
		{"approval", approval(old), approval(now)},
		{"guard", hookName(old.Guard), hookName(now.Guard)},
		{"before hook", hookName(old.Before), hookName(now.Before)},
	} {
		switch name, was, is := gate[0], gate[1], gate[2]; {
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
	before, after := settings(old), settings(now)
	for i, was := range before {
		if is := after[i]; was != is {
			c.report(isBreaking(is.key, old, now), "", "%s changed from %s to %s", is.key, was.value, is.value)
		}
	}
}

// isBreaking judges a policy that has changed.
func isBreaking(key string, old, now runtime.Config) bool {
	switch key {
	case "strict":
		return on(now.Strict)
	case "external": // the body would run
		return on(old.External)
	case "cache_shared": // one user would get another's result
		return on(now.CacheShared)
	}
	return false
}

// injected reports the values that the host provided, and that the model or the user now chooses.
func (c *comparer) injected(old, now *ir.Tool) {
	for _, was := range old.Params {
		chosen := func(is *ir.Param) bool {
			return (is.Role == ir.FromModel || is.Role == ir.FromUser) && (is.Name == was.Name || is.Go.String() == was.Go.String())
		}
		if was.Role == ir.Injected && slices.ContainsFunc(now.Params, chosen) {
			c.report(true, was.Name, "no longer injected by the host")
		}
	}
}

type setting struct{ key, value string }

func settings(c runtime.Config) []setting {
	return []setting{
		{"timeout", show(c.Timeout)}, {"retries", show(c.Retries)}, {"retry_interval", show(c.RetryInterval)}, {"retry_on", orNone(string(c.RetryOn))},
		{"cache", show(c.Cache)}, {"cache lifetime", show(c.CacheTTL)}, {"cache_dir", orNone(c.CacheDir)}, {"cache_shared", show(c.CacheShared)},
		{"external", show(c.External)}, {"sequential", show(c.Sequential)}, {"show_result", show(c.ShowResult)}, {"stop", show(c.Stop)},
		{"strict", show(c.Strict)}, {"readonly", show(&c.ReadOnly)}, {"idempotent", show(&c.Idempotent)}, {"destructive", show(&c.Destructive)},
	}
}

func show[T any](value *T) string {
	if value == nil {
		return "unset"
	}
	return fmt.Sprint(*value)
}
