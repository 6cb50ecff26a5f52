//go:build integration

package flow_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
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

func napping(t *testing.T, l *till) *flow.Flow {
	return build(t, flow.Definition{Nodes: []flow.Node{
		flow.ToolNode{Tool: l.tool("reserve", false)}, flow.TimerNode{Name: "nap", Duration: 3 * time.Second}, flow.ToolNode{Tool: l.tool("ship", false)},
	}})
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
	}), napping(t, new(till)), "one", nil))
}

func takeOverTimer(t *testing.T, dsn string) {
	var (
		l       till
		serving sync.WaitGroup
	)
	st, _ := openPostgres(t, dsn)
	f, ended := napping(t, &l), make(chan *store.Work, 1)
	second := replica(st, store.Config{OnEnd: func(_ context.Context, w *store.Work) { ended <- w }}, f)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer serving.Wait()
	defer stop()
	serving.Go(func() { second.Serve(ctx) })

	first := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestIntegrationNappingProcess$")
	first.Env = append(os.Environ(), "FLOW_TEST_VICTIM="+dsn)
	stdout := must(first.StdoutPipe())
	is(t, first.Start(), nil)
	t.Log(must(bufio.NewReader(stdout).ReadString('\n')))
	wake := must(flow.NewEngine(st).Status(ctx, "one")).Steps[1].Until
	_, err := flow.NewEngine(st).Resume(ctx, f, "one")
	is(t, err, flow.ErrHeld)
	is(t, first.Process.Kill(), nil)
	_ = first.Wait() // which reports the kill

	select {
	case work := <-ended:
		equal(t, work.Output, `"ship done"`)
		equal(t, l.effects, []string{"ship"})
		equal(t, !wake.IsZero() && !time.Now().Before(wake), true)
	case <-ctx.Done():
		t.Fatal("nobody took the run over")
	}
}
