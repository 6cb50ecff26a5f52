package runtime

import (
	"slices"
	"time"
)

// A Policy is a setting of a [Config] under the name that directives, tools.yaml and listings give it.
type Policy struct {
	Key string
	// Meaning and Default are for help and the manual. Default is empty if that is off.
	Meaning, Default string
	// OfBatch says that it concerns the batch or the host, and not the call itself. A tool that relays its calls keeps these.
	OfBatch bool

	setting setting
	// gained and lost say what harm it does to those who rely on a tool if the policy is switched on, or off.
	gained, lost string
	harmless     func(old, now *Config) bool
	// harm takes their place for a policy that is more than on or off.
	harm func(old, now *Config) string
}

// Policies returns every policy, in the order of the manual.
func Policies() []Policy { return slices.Clone(policies) }

var policies = []Policy{
	{
		Key: "readonly", Meaning: "The tool changes nothing; a hint for MCP clients and for retries", OfBatch: true,
		setting: claim(func(c *Config) *bool { return &c.ReadOnly }),
		gained:  "calls may be repeated and cached, and clients may run them without asking",
	},
	{
		Key: "idempotent", Meaning: "Repeating a call has no further effect; a hint for MCP clients and for retries", OfBatch: true,
		setting:  claim(func(c *Config) *bool { return &c.Idempotent }),
		gained:   "a call whose outcome is unknown may be repeated",
		harmless: func(old, _ *Config) bool { return old.ReadOnly },
	},
	{
		Key: "destructive", Meaning: "The tool may delete or overwrite; a hint for MCP clients", OfBatch: true,
		setting: claim(func(c *Config) *bool { return &c.Destructive }),
		lost:    "clients may not warn before a call, and a host may cache it",
	},
	{
		Key: "requires", Meaning: "The caller must hold these permissions to see or run the tool. They add to those of defaults", OfBatch: true,
		setting: requiresSetting(),
		harm:    dropsPermission,
	},
	{
		Key: "approval", Meaning: "A person must approve every call",
		setting: approvalSetting(),
	},
	{
		Key: "external", Meaning: "The body never runs; the call pauses and the host supplies the result",
		setting: flag(func(c *Config) **bool { return &c.External }),
		lost:    "the body runs",
	},
	{
		Key: "timeout", Meaning: "Limit on each attempt", Default: "none in `Invoke`, 30s in a Toolset",
		setting: durationOrNone(func(c *Config) **time.Duration { return &c.Timeout }),
	},
	{
		Key: "retries", Meaning: "Further attempts after any error but a permanent one", Default: "5, for transient errors only",
		setting: count(func(c *Config) **int { return &c.Retries }),
	},
	{
		Key: "retry_interval", Meaning: "Wait before the first retry; later waits grow", Default: "200ms",
		setting: duration(func(c *Config) **time.Duration { return &c.RetryInterval }),
	},
	{
		Key: "retry_on", Meaning: "Which errors are retried", Default: "`any` if `retries` is given, else `transient`",
		setting: retryOnSetting(),
	},
	{
		Key: "cache", Meaning: "Caches results by their arguments, for that long if a duration is given. " +
			"Not for a tool that is marked as writing; as a default, only for `readonly` tools",
		setting:  cacheSetting(),
		gained:   "a repeated call does not run, though the tool is not readonly",
		harmless: func(_, now *Config) bool { return now.ReadOnly },
	},
	{
		Key: "cache_dir", Meaning: "Keeps the results of `cache` on disk", Default: "in the store, or in memory",
		setting: cacheDirSetting(),
	},
	{
		Key: "cache_shared", Meaning: "Shares the results of `cache` across scopes",
		setting: flag(func(c *Config) **bool { return &c.CacheShared }),
		gained:  "one user may get another's result",
	},
	{
		Key: "sequential", Meaning: "Runs alone, after the earlier calls of its batch and before the later ones", OfBatch: true,
		setting: flag(func(c *Config) **bool { return &c.Sequential }),
		lost:    "a call may overtake others of its batch",
	},
	{
		Key: "show_result", Meaning: "The result goes to the user, and the model gets a short acknowledgement", OfBatch: true,
		setting: flag(func(c *Config) **bool { return &c.ShowResult }),
		lost:    "the model reads the result",
	},
	{
		Key: "stop", Meaning: "The agent's run ends once this call succeeds", OfBatch: true,
		setting: flag(func(c *Config) **bool { return &c.Stop }),
	},
	{
		Key: "strict", Meaning: "Arguments are never converted, and providers get their strict form",
		setting: flag(func(c *Config) **bool { return &c.Strict }),
		gained:  "arguments that were converted are refused",
	},
	{
		Key: "deferred", Meaning: "The model reads the definition only once it has searched for the tool", OfBatch: true,
		Default: "only if an agent has too many tools",
		setting: flag(func(c *Config) **bool { return &c.Deferred }),
	},
}

// IsFlag reports whether the policy's value may be "true" or "false".
func (p Policy) IsFlag() bool { return p.setting.isFlag }

// Syntax says what other values it takes, as help spells that: "N", "DURATION|none". It is empty for a plain flag.
func (p Policy) Syntax() string { return p.setting.syntax }

// Example returns a value that switches the policy on.
func (p Policy) Example() string { return p.setting.example }

// Get returns the policy's value in c as a directive spells it, or "" if it is unset.
func (p Policy) Get(c *Config) string { return p.setting.get(c) }

// Set gives the policy in c the value that text spells; permissions are added to those that c has. The error says what is wanted instead.
func (p Policy) Set(c *Config, text string) error { return p.setting.set(c, text) }

// Harm says why changing the policy from old to now breaks what a tool's callers rely on, or returns "".
func (p Policy) Harm(old, now *Config) string {
	isOn := func(c *Config) bool { return p.Get(c) != "" && p.Get(c) != "false" }
	switch {
	case p.harm != nil:
		return p.harm(old, now)
	case isOn(old) == isOn(now) || p.harmless != nil && p.harmless(old, now):
		return ""
	case isOn(now):
		return p.gained
	}
	return p.lost
}
