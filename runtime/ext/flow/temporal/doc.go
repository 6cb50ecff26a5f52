// Package temporal runs flows and agents on Temporal. [NewEngine] starts and resumes flows, and [Serve] is their worker.
// For agents, see [Agents] and [ServeAgents]. The rest of this comment is about flows.
//
// A run is a workflow whose type is the flow's name, and whose id is the run's. In a user's scope, the id is followed by
// @ and a digest of the scope. Calls of tools, agents and models are activities, timers are Temporal's, and a retry of a
// failed run is a new execution. So a run moves on as long as a worker is up, whether or not anybody waits for it.
//
// Inputs, outputs and decisions are in the workflow's history. That includes secrets and the values of ask parameters,
// so encrypt them with the client's data converter.
//
// # Answering a request
//
// A paused run waits for an update or a signal named "decide". Its argument is a list of decisions:
//
//	[{"id": "review", "approve": true}]
//
// A decision on a request that is not open is refused: an update fails, and a signal is logged. Send the decisions for a
// nested run to the outer one, or the outer run's list of requests goes out of date.
//
// # Workers
//
// A worker leaves the runs of another definition to a worker that has it. When you change a flow, keep an old worker until
// its runs have ended, or pass both definitions to Serve. Reading the status of an open run needs a worker too.
//
// Ten seconds after a worker dies, its calls go to another. For a call that may have written, the run asks a person
// instead. After a timeout, it asks only once the tool's function has returned.
//
// Abort gives the workers five seconds, and then has the server end the run. In that case no callback is told.
//
// # Limits
//
// A run's input and output, and each call's input and result, may take 2 MB as JSON in a string. More is refused, or fails
// the node or the run. The status of a very large run leaves out the steps that are done.
//
// A run has at most 1,000 calls under way at once, with 3 MB of input among them. Others wait their turn, whatever a
// foreach's Parallel says.
//
// By default Temporal ends a run at 50 MB of history or at 51,200 events, which is some 8,000 calls. Split a larger
// foreach into batches, and run each in a nested flow.
package temporal
