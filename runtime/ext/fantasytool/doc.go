// Package fantasytool gives a toolset to Fantasy's agents.
//
//	agent, err := fantasytool.NewAgent(ctx, model, set, fantasy.WithSystemPrompt("You help with orders."))
//
// Each call goes through the toolset, in the context that the agent is run with. Put the scope, the caller and
// the provided values there. A call that fails becomes an error result for the model. Only an error marked
// [runtime.Fatal], or the end of the context, fails the run.
//
// # Approval
//
// Fantasy has no interrupts. Give the context an approver, with [runtime.WithApprover], and it answers while the call waits.
// If there is none, or it does not decide, the call does not run and the model is told so.
//
// # Schemas and results
//
// Fantasy takes no definitions with a schema, so types are written out. Where a type contains itself,
// a description refers the model to the outer one. Arguments are still checked at every depth.
//
// A result can carry one image, and its text names any other media. Fantasy's Google provider does not pass on a result that has one.
//
// # Policies
//
// In a stream, calls run in parallel, except for those that may ask the approver. If the toolset has a sequential tool,
// all its calls run one at a time, in the model's order. A stop tool ends the run once it succeeds.
// [runtime.WithWatcher] gives you the result of a show_result tool.
//
// ActiveTools only hides a tool, and Fantasy still runs it if the model calls it. [runtime.Filter] does both.
// Of two tools with one name, Fantasy runs the later, so remove a tool of your own once the toolset has it.
package fantasytool
