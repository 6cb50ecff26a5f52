// Package einotool gives a toolset to Eino's agents and graphs.
//
//	config, err := einotool.ToolsNodeConfig(ctx, set)
//	agent, err := adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
//		Model:       model,
//		ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: config},
//	})
//
// Each call goes through the toolset, in the context that Eino is run with. Put the scope, the caller and
// the provided values there. A call that fails becomes text for the model, and so does a call of a tool that does
// not exist. Only an error marked [runtime.Fatal], or the end of the context, fails Eino's run.
//
// # Pauses
//
// A call that waits for a person interrupts the run, and the interrupt's Info is a [*Pause]. Resume that
// interrupt with a [runtime.Decision] as its data, or with a slice of them if it has several requests.
// A call that gets no decision interrupts the run again, under a new id.
//
// Eino's checkpoint holds the call as a stored [runtime.Batch], so the rules of [runtime.Toolset.Resume] apply.
// Resume in the scope and with the provided values of the user who made the request. To resume in another process,
// give the toolset [runtime.Claims]. Whoever can write to the checkpoint store can forge a call.
//
// A resume that is repeated, too late or in another scope fails the run, and runs nothing. Any other decision
// that cannot be used interrupts the run again, with the reason in the request's Problem. Eino saves no checkpoint when a run fails,
// so if the model fails right after an approved call, that run cannot be resumed again.
//
// Eino tells the calls of an interrupted turn apart by their ids, and some models give none. A ChatModelAgent's
// model is then told to make a call that may pause alone. In a graph of your own, give each call an id.
//
// If the toolset has a store, decide through the interrupt. A call that is decided in the store's inbox runs there, and Eino's run cannot go on.
//
// With [runtime.WithApprover], calls are answered inline and need no checkpoint. The approver may be asked about
// several calls at once.
//
// # Schemas
//
// Types are written out in a schema. Where a type contains itself, a description refers the model to the
// outer one. Arguments are still checked at every depth.
//
// # Policies
//
// If the toolset has a sequential tool, the node runs all calls one at a time, in the model's order. In a
// ChatModelAgent, the calls after a paused one also wait for it. Their interrupts have no Pause, and need no data.
// A tools node in a graph of your own runs them meanwhile. Eino's own tools neither wait for a paused call nor hold one back.
//
// Eino does not act on stop and show_result. [runtime.WithWatcher] gives you each call's outcome,
// with the result to show. To end a run after a tool, name it in the agent's ReturnDirectly.
package einotool
