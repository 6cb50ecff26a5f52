package flow_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
)

func TestBehaviour(t *testing.T) {
	suite.Run(t, func(t *testing.T) (flow.Engine, func(...*flow.Flow)) {
		return open(t, t.TempDir()), func(...*flow.Flow) {}
	})
}

func open(t testing.TB, dir string) flow.Engine {
	t.Helper()
	engine, err := flow.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return engine
}

func build(t testing.TB, d flow.Definition) *flow.Flow {
	t.Helper()
	d.Name = "main"
	f, err := flow.New(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return f
}
