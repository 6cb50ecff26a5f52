package toolcli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A policy is one setting of a tool, under the name that its directive gives it.
type policy struct {
	name  string
	value any // true, a number or a string
}

// policies returns those that are set.
func policies(c runtime.Config) []policy {
	cache := any(on(c.Cache))
	if on(c.Cache) && c.CacheTTL != nil && *c.CacheTTL > 0 {
		cache = c.CacheTTL.String()
	}
	var retries any
	if c.Retries != nil {
		retries = *c.Retries
	}
	return slices.DeleteFunc([]policy{
		{"readonly", c.ReadOnly},
		{"idempotent", c.Idempotent},
		{"destructive", c.Destructive},
		{"approval", on(c.Approval)},
		{"external", on(c.External)},
		{"timeout", duration(c.Timeout, "none")},
		{"retries", retries},
		{"retry_interval", duration(c.RetryInterval, "0s")},
		{"retry_on", string(c.RetryOn)},
		{"cache", cache},
		{"cache_dir", c.CacheDir},
		{"cache_shared", on(c.CacheShared)},
		{"sequential", on(c.Sequential)},
		{"show_result", on(c.ShowResult)},
		{"stop", on(c.Stop)},
		{"strict", on(c.Strict)},
	}, func(p policy) bool { return p.value == nil || p.value == false || p.value == "" })
}

func policyWords(tool *runtime.Tool) string {
	var words []string
	for _, p := range policies(tool.Config) {
		if p.value != true {
			p.name = fmt.Sprintf("%s=%v", p.name, p.value)
		}
		words = append(words, p.name)
	}
	if tool.MayPause() && !alwaysPauses(tool) {
		words = append(words, "may_pause")
	}
	return strings.Join(words, " ")
}

func alwaysPauses(tool *runtime.Tool) bool {
	return on(tool.Config.Approval) || on(tool.Config.External)
}

func on(flag *bool) bool { return flag != nil && *flag }

func duration(d *time.Duration, zero string) string {
	switch {
	case d == nil:
		return ""
	case *d == 0:
		return zero
	}
	return d.String()
}
