package contract

import (
	"fmt"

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
			c.report(is.key == "strict" && on(now.Strict), "", "%s changed from %s to %s", is.key, was.value, is.value)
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
