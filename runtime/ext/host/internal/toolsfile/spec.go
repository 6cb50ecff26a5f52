package toolsfile

import "time"

//go:generate toolgen

// The parts of the file. Each is decoded alone, so that a mistake in one hides none in another.
//
// Their comments are what an editor shows, and docs/reference/tools-yaml.md is generated from them.
// A key's first paragraph goes in a table there, and may end with a sentence such as "Default: 10.".

// The tools, agents and flows that toolrun runs.
//
// Paths are relative to the file, or to your home folder if they begin with `~/`. YAML anchors, aliases and `<<` work, and
// a top-level key that begins with `x-` can hold anything, such as anchors. The file is UTF-8, or UTF-16 with a byte order mark.
//
// # Variables
//
// Any value can use environment variables. Inside `{ }` or `[ ]`, YAML needs quotes around them.
//
//   - `${NAME}` is the variable. It is a mistake if it is not set.
//   - `${NAME:-default}` is the variable, or the default if it is unset or empty.
//   - `$${` is the text `${`.
//
// Variables are replaced after parsing, so their content is never read as YAML. It counts as a number or a boolean where
// the key needs one. A setting that comes out empty counts as left out.
//
// An error shows a variable's name instead of its value if the variable or its key looks like a credential, for example with
// `token`, `secret`, `password`, `_key`, `auth` or `dsn` in its name.
//
//toolgen:type
type fileSpec struct {
	// The model of agents that have none of their own.
	Model any `json:"model,omitempty"`
	// The folder for the SQLite store, and for the files that some tools keep. Default: `.toolrun`.
	StateDir string `json:"state_dir,omitempty"`
	// Where requests and runs are kept, and who may approve. Default: SQLite in `state_dir`.
	Store any `json:"store,omitempty"`
	// The tools, and groups of tools.
	Tools []any `json:"tools,omitempty"`
	// The agents. Default: one with every tool, if the file has a `model`.
	Agents []any `json:"agents,omitempty"`
	// The flows. Each is also a tool.
	Flows []any `json:"flows,omitempty"`
}

// Where requests, runs and their log are kept, and who may approve. Without a `dsn`, this is the SQLite file `toolgen.db`
// in `state_dir`. Data stays until you run `toolrun prune`.
//
// Files in one folder share a store, so a chat or a call only continues under the file name that it began with. If two
// files have the same name and different tools, give each its own database or schema.
//
// If the file has neither `store` nor `state_dir`, and its folder is read-only, then `chat`, `call` and `serve` say so and
// keep nothing. `list`, `schema` and `check` never open the store.
//
//toolgen:type
type storeSpec struct {
	// A PostgreSQL database, as a URL or as `key=value` pairs.
	//
	// The tables begin with `toolgen_`, and are created on first use in the first schema of `search_path`. No message shows the password.
	//
	//toolgen:field secret
	DSN string `json:"dsn,omitempty"`
	// The only people who may approve a call. Default: anyone.
	//
	// Whoever made a request may still deny it, or give the input that it asks for. Names are not verified, so this key and
	// `self_approval` guard against mistakes, and not against someone who can open the store.
	Deciders []string `json:"deciders,omitempty"`
	// Whether people may approve the calls of their own commands, which includes `--yes` and the terminal. Default: `true`.
	SelfApproval *bool `json:"self_approval"`
	// How long a request waits before its chat, call or flow is ended. A question about a call's unknown outcome never
	// expires, and neither does a flow on Temporal. Default: for ever.
	//
	//toolgen:field min=1s
	ExpireAfter time.Duration `json:"expire_after,omitempty"`
}

// A tool, or a group of tools such as an MCP server's.
//
//toolgen:type
type toolSpec struct {
	// A built-in tool, `mcp`, a preset, `openapi` or a plugin's type. `toolrun types` lists them.
	//
	//toolgen:field minlen=1
	Type string `json:"type"`
	// The type's own settings, which `toolrun types TYPE` describes.
	Config map[string]any `json:"config,omitempty"`
	// Another name for the tool, as when a type is used twice. A group's tools are named after `config.id` instead.
	// Default: the tool's own.
	//
	//toolgen:field pattern=`^[A-Za-z0-9_.-]{1,64}$`
	Name string `json:"name,omitempty"`
	// How the tool is run. For a group, this applies to each of its tools.
	Policy any `json:"policy,omitempty"`
}

// A language model, and where to reach it.
//
//toolgen:type
type modelSpec struct {
	// Whose API the server speaks. `openai` also suits any other server that streams OpenAI's API.
	//
	//toolgen:field enum=openai,anthropic,gemini
	Provider string `json:"provider"`
	// The provider's name for the model.
	//
	//toolgen:field minlen=1
	Name string `json:"name"`
	// The server's address. For `openai` it usually ends in `/v1`. Default: the provider's own.
	BaseURL string `json:"base_url,omitempty"`
	// The key that is sent to the server. Default: `OPENAI_API_KEY`, `ANTHROPIC_API_KEY` or `GEMINI_API_KEY`.
	//
	// The default is only sent to the provider's own server. Any other server gets only the key that you write here, and may
	// need none. That includes a server named by `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` or `GOOGLE_GEMINI_BASE_URL`. For a
	// proxy that should get the provider's key, write `api_key: "${OPENAI_API_KEY}"`.
	//
	//toolgen:field secret
	APIKey string `json:"api_key,omitempty"`
	// Which of OpenAI's APIs to use. Set `responses` for a proxy in front of OpenAI. That API is told not to store the
	// conversation. Default: `responses` for OpenAI itself, otherwise `chat`.
	//
	//toolgen:field enum=responses,chat
	API string `json:"api,omitempty"`
	// The most tokens in one reply, including its reasoning. Default: 8192 for `anthropic`, otherwise the provider's.
	//
	//toolgen:field min=1 max=10000000
	MaxTokens *int64 `json:"max_tokens"`
	// How much the model reasons. No model takes every level. `anthropic` lacks `none` and `minimal`, and `gemini` lacks
	// `none` and `max`.
	//
	//toolgen:field enum=none,minimal,low,medium,high,xhigh,max
	ReasoningEffort string `json:"reasoning_effort,omitempty"`
	// How much replies vary, from 0 to 2, or to 1 for `anthropic`. Many models that reason refuse it.
	//
	//toolgen:field min=0 max=2
	Temperature *float64 `json:"temperature"`
	// Whether the provider caches the start of each request. `gemini` and OpenAI's older models cannot turn this off.
	// Default: the provider's choice, or for `anthropic`, on if the agent has tools.
	PromptCache *bool `json:"prompt_cache"`
}

// A model with instructions and tools. `toolrun chat` talks to one, and a flow's node can call one.
//
//toolgen:type
type agentSpec struct {
	// The name that `--agent` and a flow's nodes use.
	//
	//toolgen:field pattern=`^[A-Za-z0-9_.-]{1,64}$`
	Name         string `json:"name"`
	Instructions string `json:"instructions,omitempty"` // The system prompt.
	// The agent's own model. Default: the file's.
	Model any `json:"model,omitempty"`
	// The tools and flows that the agent may call, as names or as patterns with `*`, `?` and `[a-z]`. `["*"]` gives it all.
	// Default: none.
	//
	// A name or a pattern that matches no tool is a mistake. For an MCP server's tools, only the `id` can be checked in advance.
	Tools []string `json:"tools,omitempty"`
	// When the model searches for its tools, instead of reading every definition.
	Search searchSpec `json:"search,omitzero"`
	// How much of a long conversation the model reads.
	Budget budgetSpec `json:"budget,omitzero"`
	// Limits on one run.
	Limits limitsSpec `json:"limits,omitzero"`
	// What a million tokens cost, in any currency.
	Prices pricesSpec `json:"prices,omitzero"`
}

type searchSpec struct {
	// If the definitions take more tokens than this, the model searches. Default: 20000.
	//
	//toolgen:field min=1
	Tokens int `json:"tokens,omitempty"`
}

type budgetSpec struct {
	// If the messages take more tokens than this, old results are cleared, and then old turns are left out.
	// Default: 100000.
	//
	//toolgen:field min=1000
	Tokens int `json:"tokens,omitempty"`
	// Has the model summarise the turns that are left out. Default: `false`.
	Summarize bool `json:"summarize,omitempty"`
}

type limitsSpec struct {
	// The most requests to the model. Default: 10.
	//
	//toolgen:field min=1
	Turns int `json:"turns,omitempty"`
	// The most tokens, input and output together. Default: no limit.
	//
	//toolgen:field min=1
	Tokens int `json:"tokens,omitempty"`
	// The most money to spend. It needs `prices`. Default: no limit.
	Cost float64 `json:"cost,omitempty" jsonschema:"exclusiveMinimum=0"`
	// How many times in a row the model may try again after a mistake of its own. Default: 3.
	//
	//toolgen:field min=0
	Retries *int `json:"retries"`
}

type pricesSpec struct {
	// The price of input.
	//
	//toolgen:field min=0
	Input float64 `json:"input,omitempty"`
	// The price of output.
	//
	//toolgen:field min=0
	Output float64 `json:"output,omitempty"`
	// The price of input that the provider read from its cache.
	//
	//toolgen:field min=0
	Cached float64 `json:"cached,omitempty"`
	// The price of input that the provider wrote to its cache. Default: a quarter more than `input`.
	//
	//toolgen:field min=0
	CacheWrite float64 `json:"cache_write,omitempty"`
}
