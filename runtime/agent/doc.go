// Package agent is the loop between a model and its tools.
//
// What belongs to one request travels in its context, as it does for a single call. [runtime.WithScope] names the
// user, and [runtime.WithSession] the conversation and the host's dependencies. [runtime.WithApprover] says who
// answers pauses, and [WithEvents] who watches. With no scope, each session is its own scope for the cache.
//
// # Long results
//
// A result that is past the toolset's [runtime.TextLimit] is cut, with a note that says how to go on:
//
//	[cut here: 950 of 1000 items are left out; call read_result with id r3f9a1c07be42, path /rows and offset 50]
//
// From then on the model has the tool read_result, which reads on, or picks a part by its JSON pointer. The
// original tool does not run again. If the agent has a tool of that name, this one is toolgen_read_result. The
// toolset's policies, filters and middleware do not apply to it. Like any new tool, it invalidates the prompt cache
// once.
//
// The whole result is kept for 24 hours in the agent's Store. With no Store, it is in 64 MiB of the process's
// memory, where the least recently used result goes first. So give an agent a Store if its runs move between
// processes. A result over 16 MiB is only cut.
//
// What is kept has no secret field, and no secret that the run has met. Only the same agent in the same scope can
// read it, for a caller who holds the permissions that the tool requires. With no scope or session id, only that
// run can.
//
// # Secrets
//
// When a run ends, each secret argument becomes *** wherever it occurs: in calls, results, errors, the user's and
// the model's text, Output and Shown. That includes the secrets of agents that were called as tools. The history
// gets the masked messages. A paused run still holds its secrets, since its calls and the model's next turn need
// them.
//
// Only a call shows that a value is secret. So text that was streamed before that call, or saved by an earlier run,
// is not masked. For a value that the model should never see, use an ask parameter.
//
//   - The arguments of a call to an unknown tool become {}, since nothing tells what is secret in them. So do
//     broken arguments for a tool with secrets.
//   - A secret field of a result keeps its value in Output, Shown and an event's Result, which are for the host. It
//     is *** in Messages, and for another agent.
//   - Credentials in URLs and connection strings are masked in the run's error, and in the arguments and outcome
//     text of events.
//
// A conversation can go on from masked messages, but without the provider's reasoning for them. If the model then
// passes *** as a secret, the call does not run, and the model is told to ask the user again.
package agent
