package temporal_test

import (
	"log/slog"
	"testing"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
)

// A released history is never written again. For a new version of the format, add another.
const (
	historyV1 = "testdata/history-v1.json"
	historyV2 = "testdata/history-v2.json"
	historyV3 = "testdata/history-v3.json"
)

func TestAStoredHistoryReplays(t *testing.T) {
	for _, history := range []string{historyV1, historyV2, historyV3} {
		t.Run(history, func(t *testing.T) { replay(t, history) })
	}
}

func replay(t *testing.T, history string) {
	for name, wording := range map[string]suite.Wording{"original": suite.Original, "later": suite.Later} {
		t.Run(name, func(t *testing.T) {
			replayer := worker.NewWorkflowReplayer()
			temporal.Register(t.Context(), replayer, suite.NewSample(t, nil, wording).Flow)
			if err := replayer.ReplayWorkflowHistoryFromJSONFile(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), history); err != nil {
				t.Fatal(err)
			}
			var report driver.Report
			err := replayer.(interface{ GetWorkflowResult(string, any) error }).GetWorkflowResult("", &report)
			if err != nil || report.End.Output != suite.SampleOutput || report.Steps[0].Retries != 1 {
				t.Errorf("got %+v and the error %v", report, err)
			}
		})
	}
}
