package driver

import (
	"encoding/json"

	"github.com/toolgen-dev/toolgen/runtime"
)

// PipesVariable names the environment variable that holds the child's ends of the two
// pipes, as numbers: first the one that it reads, then the one that it writes.
//
// Both ends come from one toolgen, so there is no version.
const PipesVariable = "TOOLGEN_PIPES"

// A Command goes from the parent to the child. It starts, resumes or cancels the call with its ID.
type Command struct {
	ID                  uint64
	Scope, CallID, Tool string
	Caller              []byte   // as JSON, or nil for none
	Args                []byte   // as they came, which may not be JSON
	Control             *Control // nil to start the call
}

// A Control cancels a call or resumes it.
type Control struct {
	Cancel    bool
	Paused    []byte // a Reply's
	Decisions []runtime.Decision
}

// Hello is the child's first message.
type Hello struct {
	Tools []Definition
	Error string // why there are none
}

// A Definition is what the parent needs to stand in for a tool.
type Definition struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage `json:",omitempty"`
	Examples                  []json.RawMessage

	TakesContext, MayPause bool
	// Policies are those that concern the batch or the host, by their keys.
	Policies map[string]string
}

// A Reply reports on the command with its ID.
type Reply struct {
	ID      uint64
	JSON    []byte   // the result's value
	Details *Details // nil if that is all
}

// Details are the parts of a reply that most calls lack.
type Details struct {
	// Progress or Attempts is set in every reply but the last.
	Progress *runtime.Progress
	Attempts *int

	// Changed is what [runtime.OnChange] reports, in a reply to no command.
	Changed *runtime.Change

	Media   []runtime.Media
	Partial string
	Failure *Failure

	// Paused is the stored batch, if the call waits for Requests.
	Paused   []byte
	Requests []runtime.Request
}

// A Failure is a call's error.
type Failure struct {
	Kind  runtime.Kind
	Mark  runtime.Mark
	Text  string
	Panic string // its value, for the host alone
	Stack []byte
}
