package analyze

import (
	"time"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/runtime"
)

// policies reads the run-time options. Those that are not given stay unset.
func policies(options, own directive.Options) runtime.Config {
	flag := func(key string) *bool {
		if _, ok := options.Get(key); !ok {
			return nil
		}
		return new(options.On(key))
	}
	duration := func(key string) *time.Duration {
		option, ok := options.Get(key)
		if !ok || option.Value == "true" || option.Value == "false" {
			return nil
		}
		parsed, _ := time.ParseDuration(option.Value) // zero for "none"
		return &parsed
	}
	retryOn, _ := options.Get("retry_on")
	cacheDir, _ := options.Get("cache_dir")
	config := runtime.Config{
		Timeout: duration("timeout"), RetryInterval: duration("retry_interval"), RetryOn: runtime.RetryOn(retryOn.Value),
		Cache: flag("cache"), CacheTTL: duration("cache"), CacheDir: cacheDir.Value, CacheShared: flag("cache_shared"),
		External: flag("external"), Sequential: flag("sequential"), ShowResult: flag("show_result"), Stop: flag("stop"), Strict: flag("strict"),
		Idempotent: options.On("idempotent"),
		// The two exclude each other, so a tool's own one cancels a default of the other.
		ReadOnly:    options.On("readonly") && !own.On("destructive"),
		Destructive: options.On("destructive") && !own.On("readonly"),
	}
	if retries, ok := options.Get("retries"); ok {
		config.Retries = new(retries.Count())
	}
	if approval, _ := options.Get("approval"); approval.Value == "true" || approval.Value == "false" {
		config.Approval = flag("approval")
	}
	// Among defaults these two only say how tools that cache do so.
	if config.Cache == nil && (own.On("cache_dir") || own.On("cache_shared")) {
		config.Cache = new(true)
	}
	return config
}
