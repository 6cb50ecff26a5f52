//go:build integration

package postgrestest_test

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func openPostgres(t *testing.T, dsn string) (*store.Store, *flow.Embedded) {
	db := must(sql.Open("pgx", dsn))
	st := must(store.Open(t.Context(), db, store.Config{}))
	engine := flow.NewEngine(st)
	t.Cleanup(func() { engine.Close(); db.Close() })
	return st, engine
}

func TestIntegrationPostgres(t *testing.T) {
	empty := servertest.PostgresSchemas(t)
	t.Run("behaviour", func(t *testing.T) {
		suite.Run(t, func(t *testing.T) (flow.Engine, func(...*flow.Flow)) {
			_, engine := openPostgres(t, empty(t))
			return engine, engine.Register
		})
	})
	t.Run("a replica takes over the timer of one that was killed", func(t *testing.T) { takeOverTimer(t, empty(t)) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// napping returns a flow that waits between two tools, each of which adds its name to ran.
func napping(t *testing.T, ran *[]string) *flow.Flow {
	node := func(name string) flow.Node {
		definition := runtime.Tool{Name: name, InputSchema: []byte(`{"type":"object"}`)}
		return flow.ToolNode{Tool: runtime.NewTool(definition, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
			*ran = append(*ran, name)
			return runtime.TextResult(name + " done"), nil
		})}
	}
	return must(flow.New(t.Context(), flow.Definition{Name: "main", Nodes: []flow.Node{
		node("reserve"), flow.TimerNode{Name: "nap", Duration: 3 * time.Second}, node("ship"),
	}}))
}

// TestIntegrationNappingProcess is the replica that takeOverTimer kills.
func TestIntegrationNappingProcess(t *testing.T) {
	dsn := os.Getenv("FLOW_TEST_VICTIM")
	if dsn == "" {
		t.Skip("only for a process of its own")
	}
	_, engine := openPostgres(t, dsn)
	must(engine.Run(runtime.WithProgress(t.Context(), func(p runtime.Progress) {
		if p.Done == 2 {
			fmt.Println(p.Message)
			<-t.Context().Done() // so that it is killed before it wakes, however slow the machine
		}
	}), napping(t, new([]string)), "one", nil))
}

func takeOverTimer(t *testing.T, dsn string) {
	var (
		ran     []string
		serving sync.WaitGroup
	)
	st, _ := openPostgres(t, dsn)
	f, ended := napping(t, &ran), make(chan *store.Work, 1)
	second := st.With(store.Config{OnEnd: func(_ context.Context, w *store.Work) { ended <- w }})
	flow.NewEngine(second).Register(f)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer serving.Wait()
	defer stop()
	serving.Go(func() { second.Serve(ctx) })

	first := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestIntegrationNappingProcess$")
	first.Env = append(os.Environ(), "FLOW_TEST_VICTIM="+dsn)
	stdout := must(first.StdoutPipe())
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	t.Log(must(bufio.NewReader(stdout).ReadString('\n')))
	wake := must(flow.NewEngine(st).Status(ctx, "one")).Steps[1].Until
	if _, err := flow.NewEngine(st).Resume(ctx, f, "one"); !errors.Is(err, flow.ErrHeld) {
		t.Errorf("resuming a run that is held gave %v", err)
	}
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = first.Wait() // which reports the kill

	select {
	case work := <-ended:
		if work.Output != `"ship done"` || !slices.Equal(ran, []string{"ship"}) {
			t.Errorf("the second replica ran %q, and ended with %s", ran, work.Output)
		}
		if wake.IsZero() || time.Now().Before(wake) {
			t.Errorf("the run ended before its timer, at %v", wake)
		}
	case <-ctx.Done():
		t.Fatal("nobody took the run over")
	}
}
