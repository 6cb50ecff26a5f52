// Package runtime runs tools for LLM agents. It needs only the standard library.
//
// # Tools
//
// A [Tool] comes from generated code, or from [NewTool] if it is known only at run time. [Tool.Invoke]
// runs one call, under the policies of its [Config], and gives a [Result] or a [*CallError].
// Every call takes the same steps:
//
//	decode and validate → guard → user input and approval → validate and guard again
//	→ before → cache → attempts, or the external pause → after
//
// A tool's function can take a [*Context], and mark its error as [Transient], [Permanent], a [Hint] or [Fatal].
//
// # Toolsets
//
// A [Toolset] runs the calls of a model's turn as a [Batch], with an [Outcome] for each.
// An [Option] gives it defaults, [Middleware] or a [Source] of more tools.
//
// # Pauses
//
// A call that needs a person makes a [Request] and waits for a [Decision]. An [Approver] gives one at once.
// Without one the batch pauses, and [Toolset.Resume] goes on with it later, in another process if need be.
//
// # The context
//
// What belongs to one request travels in its context: see [Provide], [WithScope], [WithApprover],
// [WithProgress] and [WithSession]. The last tells a tool of the conversation, with its [Message] list and [Memory].
package runtime
