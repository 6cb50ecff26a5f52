// Package mcptool serves a toolset over the Model Context Protocol, and imports the tools of other servers.
//
// [Add] puts a toolset on a server of the official SDK. [ServeStdio], [Serve] and [Handler] connect that server to
// clients. [Import] goes the other way, and makes a server's tools a [runtime.Source].
//
// Both directions speak both generations of the protocol: the one with sessions, up to 2025-11-25, and the
// stateless one that began with 2026-07-28.
//
// # Scopes
//
// A scope keeps one caller's cached results, paused calls and memory apart from another's; see [runtime.WithScope].
// A call gets the first of these that applies:
//
//  1. The scope of its token. See the Issuer and Verify fields of [HTTPConfig].
//  2. The scope that you put in the request's context, or else one for the [runtime.Caller] there.
//  3. [runtime.Local], if [ServeStdio] reads standard input. The client then shares its cache, memory and flow runs
//     with the command line. An HTTP caller never gets this scope, even from the context.
//  4. A scope for its session or connection.
//  5. A scope for that call alone, which therefore gets no cache hits.
//
// The last two are anonymous, and a tool that keeps a memory refuses such a caller. To give callers a memory, give
// each a token.
//
// # Approval and input
//
// A call that needs approval or input becomes an elicitation. The client shows its user the arguments, with secrets
// masked, and a form for any input. Accepting approves the call. Forms are flat, so the user types an object as
// JSON, and also a list unless it is one of choices.
//
// The user has 15 minutes, and is asked again after an answer that does not fit. In a session, the third such
// answer fails the call. If the context has an approver, it is asked first, and the client is asked only what it
// leaves open. A store logs the user's answer under the caller's name.
//
// A stateless client may send input before it is asked, but never an approval. Still, the server cannot tell a
// person's answer from one that the client made up. Use a guard or a filter for rules that must hold against the
// client.
//
// # Waiting for someone else
//
// The client cannot be asked in these cases:
//
//   - It has not declared form elicitation.
//   - The tool needs a secret from the user, which MCP forbids in a form. An optional secret is left out of the
//     form.
//   - The tool is external.
//
// If the toolset has no store, such a call fails without running. With a store, it waits there until someone
// decides it, in any process. So does a call that the store's MayDecide rule does not let its own caller approve.
//
// A client that supports tasks polls for the result. With any other client, the model is told to call
// get_call_result later. That tool is listed only for callers who may need it. If the model repeats the call
// instead, it gets the state or result of the first one, until it has had the result once. An anonymous stateless
// caller cannot be recognised, so its repeat makes a new request.
//
// # Tasks
//
// A task is a call that the client polls, so that no request stays open. A stateless client that declares the
// extension io.modelcontextprotocol/tasks gets one when a call has run for 500 ms, or waits for someone else. A
// 2025-11-25 client can ask for a task with any tool.
//
// A task's result is what the call would have returned, and its progress is its status message. The tool's timeout
// still applies. A task belongs to its caller and scope. For an anonymous stateless caller, knowing its id is the
// only proof of that. There is no tasks/list, and no notification of status.
//
// Cancelling a task withdraws its open requests. Its context ends within about a second, or five if the store has
// resumed it.
//
// A process runs up to 100 tasks for each caller, and 10,000 in all. Without a store, tasks may also fill 64 MiB of
// memory for each caller and 256 MiB in all, and each counts as at least 16 KiB. The limits are checked when a task
// begins, so the results of running tasks can exceed them. At a limit, a slow call keeps its request open, and a
// client that asks for a task gets an error.
//
// # Replicas
//
// Replicas whose toolsets have the same store share their sessions and tasks. An answer or a cancellation may then
// reach any of them, and an open approval survives a restart. Some limits remain:
//
//   - After a restart, a client with a session must resume its stream to get the result. The TypeScript SDK tries
//     that for about 10 s. An answer that is sent while no replica is up is lost, and the call does not run.
//   - If a replica dies, its running calls fail at the client. Its tasks are recovered like any other stored work.
//   - Each replica counts its own sessions against the limits. It also keeps its own subscriptions, and the
//     questions that your own SDK handlers ask.
//   - A stream can be resumed only while it waits for a task or for the user.
//
// Without a store, have the load balancer stick to the header Mcp-Session-Id, and to Mcp-Name for tasks. For
// stateless clients, see the Key field of [Config].
package mcptool

const (
	lastWithSessions = "2025-11-25"
	firstStateless   = "2026-07-28"
)
