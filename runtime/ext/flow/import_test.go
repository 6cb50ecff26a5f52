package flow_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// sampleDir returns a folder with a copy of a flows.db, and the database of its store.
func sampleDir(t *testing.T, sample string) (string, *sql.DB) {
	dir := t.TempDir()
	is(t, os.CopyFS(dir, os.DirFS(sample)), nil)
	db := must(sqlite.OpenStore(dir))
	t.Cleanup(func() { db.Close() })
	return dir, db
}

func listed(t *testing.T, st *store.Store) (lines []string) {
	for _, r := range pending(t, st) {
		lines = append(lines, fmt.Sprintf("%s: %s %s %s", r.Requester, r.Run, r.Call, r.Args))
	}
	slices.Sort(lines)
	return lines
}

var sampleRequests = []string{
	`ann: at a question ask {"prompt":"How many?"}`,
	`ann: in a nested flow ship/send {"n":7}`,
	`ann: in an agent each[1].clerk/call {"n":2}`,
}

func TestImportedRunsAreListedAndDecided(t *testing.T) {
	for _, sample := range []string{storeV1, storeV2} {
		dir, _ := sampleDir(t, sample)
		st := store.InMemory(store.Config{})
		engine := flow.NewEngine(st)
		flows := suite.NewSample(t, engine, suite.Later)
		engine.Register(flows.Flow, flows.Nested)
		is(t, engine.Import(t.Context(), dir), nil)
		equal(t, listed(t, st), sampleRequests)
		nested := pending(t, st)[slices.IndexFunc(pending(t, st), func(r store.Request) bool { return r.Run == "in a nested flow" })]
		equal(t, must(st.Work(t.Context(), nested.Work)).State, store.Paused)
		equal(t, must(st.Decide(t.Context(), runtime.Approve(nested.ID))).Output, suite.SampleOutput)
		equal(t, must(filepath.Glob(filepath.Join(dir, "flows*"))), nil)
	}
}

func TestAnImportIsDoneOnceByManyAndAfterAFailure(t *testing.T) {
	dir, db := sampleDir(t, storeV1)
	st := must(store.Open(t.Context(), db, store.Config{}))
	must(db.Exec(`CREATE TRIGGER cut BEFORE INSERT ON toolgen_work WHEN (SELECT count(*) FROM toolgen_work) = 5 BEGIN SELECT raise(FAIL, 'cut off'); END`))
	if _, err := flow.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "cut off") {
		t.Fatal(err)
	}
	must(db.Exec(`DROP TRIGGER cut`))
	var engines sync.WaitGroup
	for range 6 {
		engines.Go(func() {
			if engine, err := flow.Open(t.Context(), dir); err != nil {
				t.Error(err)
			} else {
				engine.Close()
			}
		})
	}
	engines.Wait()
	equal(t, len(story(t, st)), len(sampleRequests))

	// Without its flow, the import could not tell which arguments are secret.
	equal(t, strings.HasSuffix(listed(t, st)[2], `"***"`), true)
	engine := open(t, dir)
	expect(t, flow.Paused)(engine.Resume(runtime.WithScope(t.Context(), "ann"), suite.NewSample(t, engine, suite.Original).Flow, "in an agent"))
	equal(t, listed(t, st)[2], sampleRequests[2])
}

// TestImportingProcess is the body of the processes that TestAnImportSurvivesKills starts.
func TestImportingProcess(t *testing.T) {
	dir := os.Getenv("FLOW_TEST_VICTIM")
	if dir == "" {
		t.Skip("only for a process of its own")
	}
	fmt.Println("ready")
	open(t, dir)
}

func TestAnImportSurvivesKills(t *testing.T) {
	t.Parallel()
	whole, _ := sampleDir(t, storeV1)
	begun := time.Now()
	engine := open(t, whole)
	span, want := time.Since(begun), must(engine.AllUnfinished(t.Context()))
	databases := map[string]*sql.DB{}
	suite.Kill(t, "TestImportingProcess", min(*suite.Kills, 50), span, func() string {
		dir, db := sampleDir(t, storeV1)
		databases[dir] = db
		return dir
	})
	for dir, db := range databases {
		equal(t, must(open(t, dir).AllUnfinished(t.Context())), want)
		equal(t, len(story(t, must(store.Open(t.Context(), db, store.Config{})))), len(sampleRequests))
	}
}

func TestAnImportKeepsAFileThatItCannotTakeWhole(t *testing.T) {
	refused := func(dir, want string) {
		t.Helper()
		if _, err := flow.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		must(os.Stat(filepath.Join(dir, "flows.db")))
	}
	for statement, want := range map[string]string{
		`UPDATE toolgen_versions SET version = 3`:   "version 3 of the format",
		`UPDATE flow_steps SET step = '{"path":7}'`: "damaged",
	} {
		dir, _ := sampleDir(t, storeV2)
		old := must(sql.Open("sqlite", filepath.Join(dir, "flows.db")))
		must(old.Exec(statement))
		old.Close()
		refused(dir, want)
	}

	dir, db := sampleDir(t, storeV2)
	engine := flow.NewEngine(must(store.Open(t.Context(), db, store.Config{})))
	expect(t, flow.Done)(engine.Run(runtime.WithScope(t.Context(), "ann"), build(t, flow.Definition{Nodes: suite.Chain(1)}), "done", nil))
	refused(dir, "another run of that id")

	dir, _ = sampleDir(t, storeV1)
	inUse := must(sql.Open("sqlite", filepath.Join(dir, "flows.db")))
	defer inUse.Close()
	must(inUse.Exec(`SELECT * FROM flow_runs`))
	refused(dir, "stop it")
}
