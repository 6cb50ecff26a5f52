// Package flow chains tools and agents into workflows that outlive a process.
//
// [New] checks a [Definition] and returns a [Flow]. An [Engine] runs it. The engine from [Open] or [NewEngine] runs in
// this process and saves a checkpoint after each node, and package temporal has one for Temporal. [Flow.Tool] makes a
// flow into a tool.
//
// # Expressions
//
// Expressions are in the language of github.com/expr-lang/expr. They can use these names:
//
//   - flow.input is the run's input, with the defaults of its top-level properties filled in.
//   - flow.NODE.output and flow.NODE.error belong to a node from which edges lead to this one. They are nil if it has
//     none, as when it was skipped. Write a name with a hyphen as flow["my-node"].
//   - item is the innermost foreach's item, and index is the innermost foreach's or loop's count, from 0.
//   - Inside a foreach, at any depth, flow.EACH.item and flow.EACH.index are those of the foreach named EACH.
//   - Inside a loop, flow.LOOP.output is the output of the last pass that ended, and flow.LOOP.index is the count.
//
// A property of nil is nil. A resumed run evaluates its expressions again, so they must always give the same result.
// For that reason now() is refused, and keys, values and toPairs are sorted by key.
//
// A number that is only passed on keeps every digit. Arithmetic, comparisons, sort, min and max work on 64-bit integers
// and floats. An integer result that does not fit is an error.
//
// # Calls whose outcome is unknown
//
// A call to a tool that is neither readonly nor idempotent is recorded before it starts. A kill, a cancellation, a full
// disk, a timeout or a broken connection can then leave its outcome unknown. The run pauses with a request for which
// [runtime.Request.IsInquiry] is true. There are three answers:
//
//   - [runtime.RunAgain] repeats the call, with the approval that it had. This is refused while the last attempt is
//     still running.
//   - [runtime.UseResult] supplies the node's output, which must fit its schema.
//   - [runtime.Deny] fails the node.
//
// The request asks for input, so an approver that approves everything leaves it open. A terminal or an MCP client shows
// it as a form. Check before you answer: a service may finish a request after its caller has died, and so may a Temporal
// worker that has lost its server.
//
// A tool reports such a doubt with [runtime.InDoubt]. Any other error is taken to mean that nothing was done, and can be
// retried. Examples are a status of 429, a refused connection and a program's own exit code. So give retries only to a
// program that can start over after it has failed.
//
// Two built-in tools fail their node instead of pausing: http_request when a write gets a status of 500 or more, and
// shell after a signal or an exit code above 128. Neither is retried, and [Engine.Retry] asks before it repeats them.
//
// A readonly or idempotent call simply runs again, with the same [IdempotencyKey].
//
// # Cost
//
// A run's steps and outputs are in memory while it moves. Each Resume reads the steps again, and so does each pause of a
// flow that is called as a tool. If a run pauses thousands of times in a row, answer it with an approver in the context
// of its own Run, which keeps it in memory.
package flow
