package analyze

import (
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/runtime"
)

// policies reads the run-time options. Those that are not given stay unset.
func policies(options, own directive.Options) runtime.Config {
	var config runtime.Config
	for _, p := range runtime.Policies() {
		if option, given := options.Get(p.Key); given {
			_ = p.Set(&config, option.Value) // it has been checked, and fails only for approval's predicate
		}
	}
	for _, option := range options {
		if option.Key == "requires" { // those of the package, the type and the tool add up
			config.Requires = append(config.Requires, strings.Split(option.Value, ",")...)
		}
	}
	config.Requires = slices.Compact(slices.Sorted(slices.Values(config.Requires)))
	config.ReadOnly, config.Destructive = prevails(options, "readonly", "destructive"), prevails(options, "destructive", "readonly")
	_, asked := cacheOption(own)
	switch {
	case asked && config.Cache == nil:
		config.Cache = new(true)
	case !asked && !config.ReadOnly && options.On("cache"): // a cached write would be dropped
		config.Cache, config.CacheTTL = nil, nil
	}
	return config
}

// prevails reports whether a flag is on, and was not followed by the one that excludes it. So the nearer default wins.
func prevails(options directive.Options, key, opposite string) bool {
	last := 0
	for i, option := range options {
		if option.Key == key {
			last = i
		}
	}
	return options.On(key) && !options[last:].On(opposite)
}

// cacheOption returns the option by which a tool itself asks for a cache.
// Among defaults, cache_dir and cache_shared only say how tools that cache do so.
func cacheOption(own directive.Options) (directive.Option, bool) {
	for _, key := range []string{"cache", "cache_dir", "cache_shared"} {
		if own.On(key) {
			return own.Get(key)
		}
	}
	return directive.Option{}, false
}

// checkPolicies reports a tool's own options that would lose a write, or do nothing.
func (a *analyzer) checkPolicies(tool *ir.Tool, own directive.Options) {
	config := tool.Config
	if cache, asked := cacheOption(own); asked {
		const dropped = "%s is %s, so it writes, and a cache would drop a repeated call; remove %s"
		switch {
		case !*config.Cache:
			a.diags.Addf(cache.Pos, "%s would do nothing, as %s has cache=false; remove one", cache.Key, tool.FullName())
		case config.Destructive:
			a.diags.Addf(cache.Pos, dropped, tool.FullName(), "destructive", cache.Key)
		case config.Idempotent && !config.ReadOnly:
			a.diags.Addf(cache.Pos, dropped+", or mark it readonly if it changes nothing", tool.FullName(), "idempotent and not readonly", cache.Key)
		}
	}
	for _, option := range own {
		isRetry := option.Key == "retry_on" || option.Key == "retry_interval"
		switch {
		case config.External != nil && *config.External && (isRetry || option.Key == "retries" && option.Count() > 0):
			a.diags.Addf(option.Pos, "%s would do nothing, as %s is external and its body never runs; remove it", option.Key, tool.FullName())
		case isRetry && config.Retries != nil && *config.Retries == 0:
			a.diags.Addf(option.Pos, "%s would do nothing, as %s has retries=0; remove one", option.Key, tool.FullName())
		case option.Key == "ask" && own.On("ask") && tool.Ask == nil:
			a.diags.Addf(option.Pos, "ask would do nothing, as %s has no parameter for the user to supply; to have a person confirm the call, write approval", tool.FullName())
		}
	}
}
