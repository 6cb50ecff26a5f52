// Package runtime runs tools for LLM agents. It needs only the standard library.
//
// A [Tool] comes from generated code, or from [NewTool] if it is known only at run time. [Tool.Invoke] runs one
// call under the policies of the tool's [Config], and gives a [Result] or a [*CallError].
//
// A [Toolset] runs all the calls of a model's turn as a [Batch], with an [Outcome] for each. An [Option] gives it
// defaults, [Middleware] or a [Source] of more tools.
//
// Every call takes the same steps:
//
//	permissions → decode and validate → guard → user input and approval → validate and guard again
//	→ before → cache → attempts, or the external pause → after
//
// # The context
//
// What belongs to one request travels in its context: see [Provide], [WithScope], [WithCaller], [WithApprover],
// [WithProgress], [WithWatcher] and [WithSession]. A tool's function reads it through a [*Context].
//
// # Arguments
//
// Bad arguments never run the function. The error lists up to 20 mistakes, always in the same order. Each has its
// path, what was wanted, what came, and the nearest valid key or value.
//
// Some loose spellings have only one meaning, and are always accepted:
//
//   - No arguments at all, or null, mean {}.
//   - A null for an optional value means that it is absent, so its default applies. An explicit zero is kept.
//   - 3.0 and 3e0 are the integer 3. Integers never pass through a float.
//
// These are converted too, unless the tool is strict:
//
//   - "3" for a number, and "true", "True" or "TRUE" for a bool.
//   - An array or object that comes as JSON text, or all the arguments encoded twice.
//   - "null", "Null", "NULL" or "None" for an optional or nullable value that cannot be a string.
//
// A value for a string or an untyped parameter is never converted.
//
// Broken or cut-off JSON is refused. So are unknown or repeated keys, a key or enum value in the wrong case, and
// arguments of more than 16 MiB or 256 levels.
//
// # Hooks
//
// The host can add its own hooks to any tool: Guard, ApproveIf, Before and After in [Config]. They do not replace
// the tool's typed hooks. The toolset's run first, then those in the tool's Config, then the tool's own. After
// hooks run in the reverse order.
//
// If a guard, an approval predicate or a before hook fails, panics or times out, the function does not run. After
// sees the end of every call that got past Before, even if its context was cancelled. No hook can change the
// arguments or the result; use [Middleware] for that.
//
// # Pauses
//
// A call that needs a person makes a [Request] and waits for a [Decision]. An [Approver] gives one at once. Without
// one the batch pauses, and [Toolset.Resume] continues it later, in another process if need be. Package store keeps
// paused batches in a database for you.
//
// # Secrets
//
// A value is secret if a directive marks it so, or if its schema says "writeOnly": true or "format": "password". It
// becomes *** in errors, logs and traces, even where an error quotes or URL-escapes it. If the secret cannot be
// located, as in broken JSON, everything that might hold it is hidden. See also [Tool.Mask] and [MaskCredentials].
//
// A result is masked in only three cases, since a signed link may be the very thing that was asked for:
//
//   - A field that is marked secret is left out of what the model reads.
//   - A value that an imported or hand-written output schema marks as secret is masked for a model or an MCP
//     client. The host's [Result] still has it.
//   - If the tool repeats a secret that the user supplied for an ask parameter, that is masked for the host too. A
//     secret of up to five letters or digits is masked only where it is a whole word or number.
package runtime
