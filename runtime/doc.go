// Package runtime runs tools for LLM agents.
//
// A [Tool] comes from generated code or from [NewTool]. [Tool.Invoke] runs one
// call. A [Toolset] runs the calls of a model's turn as a [Batch], which may
// pause for a person and be resumed later, in another process if need be.
//
// Every call takes the same steps:
//
//	decode and validate → guard → user input and approval → validate and guard again
//	→ before → cache → attempts, or the external pause → after
//
// What belongs to one request travels in its context: see [Provide],
// [WithScope], [WithApprover], [WithSession] and [WithProgress].
package runtime
