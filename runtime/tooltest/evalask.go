package tooltest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// An evaluation is one run of an Eval. It asks through an agent, so that the model reads what it would in production.
type evaluation struct {
	Eval
	ctx   context.Context
	agent *agent.Agent

	tools   map[string]*runtime.Tool // those that the caller may see
	names   []string                 // of tools, sorted
	schemas map[string]*jsontree.Value

	cases []Case
	keys  []string // a digest of each case's conversation
	wants [][]want

	secrets []string
	masker  *secret.Masker
}

func newEvaluation(ctx context.Context, e Eval, cases []Case) (v *evaluation, err error) {
	v = &evaluation{Eval: e, ctx: ctx, cases: slices.Clone(cases), schemas: map[string]*jsontree.Value{}}
	var model agent.Model = stopper{e.Model}
	if limit, ok := e.Model.(agent.ToolLimit); ok {
		model = limitedStopper{stopper{e.Model}, limit}
	}
	if v.agent, err = agent.New(agent.Config{Name: "eval", Model: model, Instructions: e.Instructions, Tools: e.Tools, Search: e.Search}); err != nil {
		return nil, err
	}
	if v.tools, err = v.agent.Tools(ctx); err != nil {
		return nil, err
	}
	if v.names = slices.Sorted(maps.Keys(v.tools)); v.names == nil {
		return nil, errors.New("the evaluation has no Tools, or its Context lacks the permissions that they require")
	}
	for name, tool := range v.tools {
		if v.schemas[name], err = jsontree.ParseSchema(tool.InputSchema); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", name, err)
		}
	}
	for i, c := range cases {
		if err := v.add(c); err != nil {
			return nil, fmt.Errorf("case %d: %w", i+1, err)
		}
	}
	v.masker = secret.NewMasker(v.secrets...)
	return v, nil
}

func (v *evaluation) add(c Case) (err error) {
	if c.Prompt == "" && len(c.Earlier) == 0 {
		return errors.New("it has no prompt")
	}
	key := conversationDigest(c)
	if i := slices.Index(v.keys, key); i >= 0 {
		return fmt.Errorf("it has the prompt of case %d; to send one again, set Repeats", i+1)
	}
	for _, message := range c.Earlier {
		v.noteSecrets(message.Calls)
	}
	calls := CallTools(c.Calls...).Message.Calls
	v.noteSecrets(calls)
	wants := make([]want, len(calls))
	for i, call := range calls {
		if wants[i], err = v.want(call); err != nil {
			return err
		}
	}
	v.keys, v.wants = append(v.keys, key), append(v.wants, wants)
	return nil
}

// askAll returns the replies to each case, with no secret in them. The model's first failure ends it.
func (v *evaluation) askAll() ([][]reply, error) {
	ctx, cancel := context.WithCancelCause(v.ctx)
	defer cancel(nil)
	answers, slots := make([]agent.Reply, len(v.cases)*v.Repeats), make(chan struct{}, v.Parallel)
	var group sync.WaitGroup
	for i := range answers {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		group.Go(func() {
			defer func() { <-slots }()
			var err error
			if answers[i], err = v.ask(ctx, v.cases[i/v.Repeats]); err != nil {
				cancel(fmt.Errorf("case %d: %w", i/v.Repeats+1, err))
			}
		})
	}
	group.Wait()
	for _, answer := range answers {
		v.noteSecrets(answer.Message.Calls)
	}
	v.masker = secret.NewMasker(v.secrets...)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	replies := make([][]reply, len(v.cases))
	for i, answer := range answers {
		replies[i/v.Repeats] = append(replies[i/v.Repeats], v.read(answer))
	}
	return replies, nil
}

// ask returns the model's first reply that is not only a search for tools. If it searches to the end, that is the last search.
func (v *evaluation) ask(ctx context.Context, c Case) (agent.Reply, error) {
	var last turn
	_, err := v.agent.Run(context.WithValue(ctx, turnKey{}, &last), c.Prompt, c.Earlier...)
	if last.answered {
		return last.reply, nil
	}
	return agent.Reply{}, err
}

// A turn is how the model's latest request ended.
type turn struct {
	reply    agent.Reply
	answered bool
}

type turnKey struct{}

var errStopped = errors.New("the evaluation has its reply")

// A stopper ends an agent's run before any call but a search can run.
type stopper struct{ model agent.Model }

type limitedStopper struct {
	stopper
	agent.ToolLimit
}

func (s stopper) Generate(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	reply, err := s.model.Generate(ctx, prompt)
	*ctx.Value(turnKey{}).(*turn) = turn{reply, err == nil}
	isOther := func(call runtime.Call) bool { return prompt.SearchTool == nil || call.Name != prompt.SearchTool.Name }
	if calls := reply.Message.Calls; err == nil && (len(calls) == 0 || slices.ContainsFunc(calls, isOther)) {
		err = errStopped
	}
	return reply, err
}

var errValid = errors.New("the arguments are valid")

// validate takes a call through its tool's pipeline, as far as a guard that refuses everything. It returns the arguments
// that the guard saw. If an injected value is missing, they have been decoded but do not get that far.
func (v *evaluation) validate(tool *runtime.Tool, args json.RawMessage) (json.RawMessage, error) {
	guarded, seen := *tool, make(chan json.RawMessage, 1)
	guarded.Config = runtime.Config{Strict: tool.Config.Strict, Guard: func(_ context.Context, call runtime.Call) error {
		select {
		case seen <- call.Args:
		default: // middleware has sent the call again
		}
		return errValid
	}}
	_, err := guarded.Invoke(v.ctx, args)
	if len(seen) > 0 {
		return <-seen, nil
	}
	if failed, ok := errors.AsType[*runtime.CallError](err); ok && (failed.Kind == runtime.BadArguments || failed.Kind == runtime.Panic) {
		return args, failed.Err
	}
	return args, nil
}
