// Package genkittool gives a toolset to Genkit's Generate.
//
//	tools, err := genkittool.NewTools(ctx, set)
//	reply, err := genkit.Generate(ctx, g, ai.WithPrompt("Where is order 7?"),
//		ai.WithTools(tools.Refs()...), ai.WithMiddleware(tools.Middleware))
//
// Each call goes through the toolset, in the context that Generate is given. Put the scope, the caller and
// the provided values there. The toolset checks the arguments in Genkit's place, so a call that fails becomes
// text for the model. Only an error marked [runtime.Fatal], or the end of the context, fails Generate.
// Genkit keeps the text of that error, but not its chain.
//
// A prompt finds only registered tools. Give each of [Tools.Refs] to genkit.RegisterAction, and the middleware to Execute.
//
// Genkit v1.4.0 does not compile with v0.14 of github.com/invopop/jsonschema, which Fantasy and
// v2 of Anthropic's SDK require. So a module cannot use this package with fantasytool or anthropictool.
//
// # Pauses
//
// A call that waits for a person interrupts Generate. Store the reply's History, and show what [Tools.Requests] finds
// in it. [Tools.Resume] takes the decisions, and returns the responses that Generate goes on with.
// Do not restart these interrupts: Genkit cannot pause a restarted call again, and drops its result if the model then fails.
//
// An interrupt holds the calls as a sealed [runtime.Batch], so a client that holds the conversation can neither forge nor change them.
// Resume in the scope and with the provided values of the user who made the request. To resume in another process,
// give [WithKey], and give the toolset [runtime.Claims].
//
// If the toolset has a store, decide through Resume. A call that is decided in the store's inbox runs there, and the conversation cannot go on.
//
// With [runtime.WithApprover], calls are answered inline, and nothing is interrupted.
//
// # Schemas and results
//
// Types are written out in a schema. Where a type contains itself, a description refers the model to the
// outer one. Arguments are still checked at every depth. Genkit passes numbers as floats, so the model is asked
// to send an integer of 2^53 or more as a string.
//
// A call's output is the text that the model reads. Images and PDF files go in the response's Content, which only
// some of Genkit's plugins send. Genkit drops that Content if the call has ended and another of its turn interrupts.
//
// The span of a call has its secret arguments masked. Genkit's spans of the model hold them as the model wrote them.
//
// Genkit does not act on stop and show_result. [runtime.WithWatcher] gives you each call's outcome, with the result to show.
package genkittool
