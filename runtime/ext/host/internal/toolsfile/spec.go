package toolsfile

import "time"

//go:generate toolgen

// The parts of the file. Each is decoded alone, so that a mistake in one hides none in another.
// Their comments are what an editor shows.

// Tools, and the agents and flows that use them.
//
//toolgen:type
type fileSpec struct {
	Model    any    `json:"model,omitempty"`     // The model of agents that have none of their own.
	StateDir string `json:"state_dir,omitempty"` // The folder for the store, and for the files of tools that keep some; .toolrun if left out.
	Store    any    `json:"store,omitempty"`
	Tools    []any  `json:"tools,omitempty"`
	Agents   []any  `json:"agents,omitempty"`
	Flows    []any  `json:"flows,omitempty"`
}

// Where requests, runs and their log are kept, and who may decide.
//
//toolgen:type
type storeSpec struct {
	// A PostgreSQL database, such as postgres://user:password@host/database. If left out, SQLite in state_dir.
	//
	//toolgen:field secret
	DSN string `json:"dsn,omitempty"`
	// The only names that may let a call go on. If left out, anyone may.
	Deciders []string `json:"deciders,omitempty"`
	// Whether people may approve the calls of their own commands; true if left out.
	SelfApproval *bool `json:"self_approval"`
	// How long a request waits before its work ends; for ever if left out.
	//
	//toolgen:field min=1s
	ExpireAfter time.Duration `json:"expire_after,omitempty"`
}

// A tool, or a group of tools.
//
//toolgen:type
type toolSpec struct {
	// One of those that "toolrun types" lists.
	//
	//toolgen:field minlen=1
	Type   string         `json:"type"`
	Config map[string]any `json:"config,omitempty"` // The type's own settings.
	// Another name for the tool.
	//
	//toolgen:field pattern=`^[A-Za-z0-9_.-]{1,64}$`
	Name   string `json:"name,omitempty"`
	Policy any    `json:"policy,omitempty"`
}

// A language model, and where to reach it.
//
//toolgen:type
type modelSpec struct {
	// Whose API the server speaks.
	//
	//toolgen:field enum=openai,anthropic,gemini
	Provider string `json:"provider"`
	// The provider's name for the model.
	//
	//toolgen:field minlen=1
	Name    string `json:"name"`
	BaseURL string `json:"base_url,omitempty"` // The server, if it is not the provider's own.
	// For the provider's own server, and no other, the default is OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY.
	//
	//toolgen:field secret
	APIKey string `json:"api_key,omitempty"`
	// Which of OpenAI's APIs to use. The default is responses for OpenAI itself, and chat for any other server.
	//
	//toolgen:field enum=responses,chat
	API string `json:"api,omitempty"`
	// The most tokens in one reply, with its reasoning.
	//
	//toolgen:field min=1 max=10000000
	MaxTokens *int64 `json:"max_tokens"`
	// How much the model reasons. No model takes every level.
	//
	//toolgen:field enum=none,minimal,low,medium,high,xhigh,max
	ReasoningEffort string `json:"reasoning_effort,omitempty"`
	// How much replies vary. Many models that reason refuse it.
	//
	//toolgen:field min=0 max=2
	Temperature *float64 `json:"temperature"`
	// Whether the provider caches the start of each request. By default it does where a later request is likely to read it.
	PromptCache *bool `json:"prompt_cache"`
}

// A model with instructions and tools.
//
//toolgen:type
type agentSpec struct {
	//toolgen:field pattern=`^[A-Za-z0-9_.-]{1,64}$`
	Name         string     `json:"name"`
	Instructions string     `json:"instructions,omitempty"` // The system prompt.
	Model        any        `json:"model,omitempty"`
	Tools        []string   `json:"tools,omitempty"` // Names of tools and flows, or patterns such as "git__*".
	Search       searchSpec `json:"search,omitzero"` // When tools are deferred.
	Budget       budgetSpec `json:"budget,omitzero"` // What the model reads of a long conversation.
	Limits       limitsSpec `json:"limits,omitzero"` // Bounds on one run.
	Prices       pricesSpec `json:"prices,omitzero"` // What a million tokens cost.
}

type searchSpec struct {
	// What the tools' definitions may take of one request. With more, the model searches for its tools. By default 20000.
	//
	//toolgen:field min=1
	Tokens int `json:"tokens,omitempty"`
}

type budgetSpec struct {
	// What the messages may take of one request. With more, old results are cleared, and then old turns left out. By default 100000.
	//
	//toolgen:field min=1000
	Tokens int `json:"tokens,omitempty"`
	// Has the model summarise the turns that are left out.
	Summarize bool `json:"summarize,omitempty"`
}

type limitsSpec struct {
	// How often the model is asked.
	//
	//toolgen:field min=1
	Turns int `json:"turns,omitempty"`
	// Input and output together.
	//
	//toolgen:field min=1
	Tokens int `json:"tokens,omitempty"`
	// In the currency of the prices.
	Cost float64 `json:"cost,omitempty" jsonschema:"exclusiveMinimum=0"`
	// How often in a row the model may try again after a mistake.
	//
	//toolgen:field min=0
	Retries *int `json:"retries"`
}

type pricesSpec struct {
	//toolgen:field min=0
	Input float64 `json:"input,omitempty"`
	//toolgen:field min=0
	Output float64 `json:"output,omitempty"`
	// For input that the provider read from its cache.
	//
	//toolgen:field min=0
	Cached float64 `json:"cached,omitempty"`
	// For input that it wrote there. By default a quarter more than input.
	//
	//toolgen:field min=0
	CacheWrite float64 `json:"cache_write,omitempty"`
}
