// Package store keeps paused calls, agent runs and the record of who decided what, in the host's own database.
//
// Give a [Store] to a toolset with [Store.Keep], or to an agent in its Config. Each batch or run is then a piece of
// [Work], which is saved as it goes. Each pause is a [Request] that any process can list with [Store.Requests] and
// answer with [Store.Decide]. [Store.Log] has what happened.
//
// A toolset's Resume and inline approvers work as they do without a store, under the same rule and log.
// [runtime.Tool.Invoke] runs no batch, and is not recorded.
//
// # After a crash
//
// A call is recorded before it starts, and its outcome when it ends. An agent's run is also saved at each turn,
// with the runs of the agents that it calls. [Store.Serve], in any replica, takes over from a process that has
// died:
//
//   - A call that never started runs, with the approval that it had.
//   - A call that had ended gives its stored result.
//   - A call that had started runs again if its tool is read-only or idempotent.
//   - Any other call that had started waits for a person: see [Request.IsInquiry].
//
// Guards, hooks and middleware run again for a call whose outcome was not recorded. The secret values of ask
// parameters are never stored, so they are asked for again.
//
// Stored work goes on by itself, so do not start it anew after a crash or after [ErrInterrupted]. It ends early
// only if the context of the Run that began it ends, or through [Store.Abort] or [Store.Cancel].
//
// # What is stored
//
// Unfinished work holds what it needs to go on, including the model's secret arguments, and is not encrypted. That
// is deleted when the work ends. The bytes stay in the database's files until they are reused. On SQLite, PRAGMA
// secure_delete has them overwritten; toolrun sets it, and you can on your own connections.
//
// Ended work keeps its output as a model would read it, its requests, its log and the history, all with secret
// arguments masked. A flow keeps its output as it is, and after a failure or a denial also its input. An MCP call
// that paused or became a task keeps its whole result, with secrets masked, until the task expires.
//
// [Store.Prune] removes data by age, and [Store.Erase] all of one scope.
//
// # Adding a store to a running service
//
// Resume takes in a batch or run that was paused before you had a store. Keep the [runtime.Claims] option that it
// was paused under, since only that knows whether it has run. If there was none, give
// runtime.Claims([Store.Claims]). In package sqlitememory, CopyTo brings a file's facts and conversations into a
// store.
//
// # Other kinds of work
//
// Agents and flows are built on [Store.Register], [Store.Start], [Runs] and [Job]. A host needs none of those.
package store
