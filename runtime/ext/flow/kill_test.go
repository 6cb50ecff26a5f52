package flow_test

import (
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
)

// TestVictimProcess is the body of the processes that TestKills starts. It does one run after another.
func TestVictimProcess(t *testing.T) {
	first, dir, ok := strings.Cut(os.Getenv("FLOW_TEST_VICTIM"), " ")
	if !ok {
		t.Skip("only for a process of its own")
	}
	ctx, stop := signal.NotifyContext(t.Context(), syscall.SIGTERM)
	defer stop()
	trial := suite.NewTrial(t, open(t, dir), dir, time.Millisecond)
	fmt.Println("ready")
	for i, _ := strconv.Atoi(first); ctx.Err() == nil; i++ {
		if err := trial.Finish(ctx, i); err != nil && ctx.Err() == nil {
			t.Fatal(err)
		}
	}
}

func TestKills(t *testing.T) {
	t.Parallel()
	dir, current := t.TempDir(), 0
	engine := open(t, dir)
	trial, begun := suite.NewTrial(t, engine, dir, time.Millisecond), time.Now()
	if err := trial.Finish(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	span := time.Since(begun) // so that kills fall all over a run, on any machine
	unfinished := func() int {
		for {
			if run, err := engine.Status(t.Context(), strconv.Itoa(current)); err != nil || run.State != flow.Done {
				return current
			}
			current++
		}
	}
	suite.Kill(t, "TestVictimProcess", *suite.Kills, span, func() string { return fmt.Sprint(unfinished(), " ", dir) })
	runs := unfinished() + 1
	for i := range runs {
		if err := trial.Finish(t.Context(), i); err != nil {
			t.Fatal(err)
		}
	}
	trial.Check(*suite.Kills, runs)
}
