package tooltest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// An Eval tests whether a model makes the right calls of some tools. No tool runs, nor any guard or hook.
//
// Only the model's first reply counts, after any search for deferred tools. To test a later step, give a [Case] its
// Earlier messages.
//
// Each call must pass its tool's validation, through any middleware that the tool carries. The Validate methods of
// argument types run only if Context provides the tool's injected values.
type Eval struct {
	// Model may be nil while a recording is replayed.
	Model agent.Model

	// Instructions, Tools and Search are as in [agent.Config]. The model may search for deferred tools before it calls one.
	Instructions string
	Tools        []*runtime.Tool
	Search       agent.ToolSearch
	// Context adds what the tools need of their caller, such as permissions.
	Context []Option

	// Repeats is how often each prompt is sent. Zero means once.
	Repeats int
	// Threshold is the share of each prompt's replies that must be right, such as 0.8. Zero means all.
	Threshold float64
	// Parallel is how many requests may be under way at once. Zero means one.
	Parallel int

	// Recording names a file whose replies stand in for the model's.
	// With TOOLTEST_RECORD=1 in the environment, the model is asked and the file is written.
	// With no Recording, every run asks the model. Give each evaluation a file of its own.
	//
	// The test fails as stale when a tool's definition, the Instructions, a prompt or Repeats changes. You may change the
	// expected calls and the Threshold freely. The file does not know its model, so record again when you change that.
	//
	// The file has *** for secret arguments and for credentials in URLs. But a short secret can be guessed from
	// the digest of its prompt, so use made-up secrets.
	Recording string
}

// A Case is a prompt, with the calls that the model should answer it with.
type Case struct {
	Prompt string
	// Earlier is the conversation before the prompt. With no prompt, the model goes on from there.
	Earlier []runtime.Message
	// Calls are written as for [CallTools], in any order. The model must make these and no others, with valid arguments.
	//
	// Only the keys that a call names are compared, at any depth, once the tool's defaults are filled in.
	// Numbers, instants, durations and UUIDs may be spelled in any way, and other text must match exactly.
	// Null stands for a value that is left out. A secret that a call names must be given, but its value is not compared.
	Calls []string
}

// Expect returns the case that a prompt leads to these calls, or with none, to no call.
func Expect(prompt string, calls ...string) Case { return Case{Prompt: prompt, Calls: calls} }

// A Score is how many of the replies to a prompt were right.
type Score struct{ Passed, Repeats int }

// Run fails the test for each case below the threshold, and says what the model did instead. It logs the others,
// and returns the score of each. The test ends there if a case is mistaken, the model fails or the recording is stale.
func (e Eval) Run(t testing.TB, cases ...Case) []Score {
	t.Helper()
	e.Repeats, e.Threshold, e.Parallel = cmp.Or(e.Repeats, 1), cmp.Or(e.Threshold, 1), cmp.Or(e.Parallel, 1)
	if err := e.check(cases); err != nil {
		t.Fatalf("%v", err)
	}
	v, err := newEvaluation(apply(t, e.Context), e, cases)
	if err != nil {
		t.Fatalf("%v", err)
	}
	replies, err := v.replies(t.Name())
	if err != nil {
		t.Fatalf("%s", v.mask(err.Error()))
	}
	scores, passed := make([]Score, len(cases)), 0
	for i := range cases {
		var report string
		scores[i], report = v.score(i, replies[i])
		if passed += scores[i].Passed; float64(scores[i].Passed)/float64(e.Repeats) < e.Threshold {
			t.Errorf("below %.4g%%: %s", 100*e.Threshold, report)
		} else {
			t.Logf("%s", report)
		}
	}
	t.Logf("in all, %s", Score{passed, len(cases) * e.Repeats})
	return scores
}

func (s Score) String() string {
	return fmt.Sprintf("%d of %d right (%d%%)", s.Passed, s.Repeats, 100*s.Passed/max(1, s.Repeats))
}

func (e Eval) check(cases []Case) error {
	switch {
	case len(cases) == 0:
		return errors.New("the evaluation has no cases")
	case e.Repeats < 0 || e.Parallel < 0:
		return errors.New("the evaluation's Repeats and Parallel cannot be negative")
	case !(e.Threshold > 0 && e.Threshold <= 1):
		return fmt.Errorf("the evaluation's Threshold is %v; want a share between 0 and 1, such as 0.8", e.Threshold)
	}
	return nil
}

const recordVariable = "TOOLTEST_RECORD"

// replies returns those to each case, from the model or the recording.
func (v *evaluation) replies(test string) ([][]reply, error) {
	value := cmp.Or(os.Getenv(recordVariable), "0")
	record, err := strconv.ParseBool(value)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is %q; set it to 1 to record, or unset it", recordVariable, value)
	case v.Recording != "" && !record:
		return v.replay(test)
	case v.Model == nil:
		return nil, errors.New("the evaluation has no Model to ask")
	}
	replies, err := v.askAll()
	if err != nil || v.Recording == "" {
		return replies, err
	}
	return replies, v.record(replies)
}

// mask takes out credentials, and the secret arguments of all the calls that are expected or have been made.
func (v *evaluation) mask(text string) string { return secret.Credentials(v.masker.Text(text)) }
