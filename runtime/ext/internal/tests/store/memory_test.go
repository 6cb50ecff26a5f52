package storetest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/sqlitememory"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{
		"recall":             recall,
		"agent's memory":     agentsMemory,
		"copied memory":      copiedMemory,
		"copied memory, own": copiedBesideOwn,
	})
}

func recalled(ctx context.Context, memory runtime.Memory, query string, limit int) (keys []string) {
	for _, fact := range must(memory.Recall(ctx, query, limit)) {
		keys = append(keys, fact.Key)
	}
	return keys
}

func recall(t *testing.T, st *store.Store) {
	memory, ann, long := st.Memory(), as(t, "ann"), strings.Repeat("é/\x00", 2000)
	for _, fact := range [][2]string{{"tea", "Likes coffee"}, {"pet", "Has a cat"}, {"tea", "Likes GREEN tea at the café"}, {"car", "Drives a green car"}, {long, "green"}} {
		is(t, memory.Remember(ann, fact[0], fact[1]), nil)
	}
	equal(t, recalled(ann, memory, "", 1), []string{long})
	is(t, memory.Forget(ann, long), nil)
	is(t, memory.Remember(as(t, "ann/tea"), "tea", "Hates coffee"), nil)
	for query, want := range map[string][]string{
		"liking green?": {"tea", "car"}, " ": {"car", "tea"}, "pet": {"pet"}, "cafe": {"tea"}, "coffee": nil, `"*`: nil, `cats NOT (text:"`: {"pet"},
	} {
		equal(t, recalled(ann, memory, query, 2), want)
		equal(t, recalled(ann, memory, query, 0), nil)
	}

	_, err := memory.Recall(t.Context(), "", 1)
	for _, err := range []error{err, memory.Remember(t.Context(), "k", "v"), memory.Forget(t.Context(), "k")} {
		is(t, err, runtime.ErrNoOwner)
	}
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{})
	equal(t, must(st.Erase(t.Context(), "ann")), store.Pruned{Facts: 3})
	equal(t, recalled(as(t, "ann/tea"), memory, "", 5), []string{"tea"})
}

func agentsMemory(t *testing.T, st *store.Store) {
	var (
		s   shop
		ram agent.RAM
	)
	config := agent.Config{Name: "support", Model: &plan{calls: []runtime.Call{call("note", 1)}}, Tools: s.tools(), Store: st}
	support := must(agent.New(config))
	equal(t, must(support.Run(t.Context(), "Help.")).Output, "All done.")

	s.during = func(ctx context.Context) error {
		return runtime.ContextOf(ctx).Session().Memory.Remember(ctx, "key", "text")
	}
	_, err := support.Run(t.Context(), "Help.")
	is(t, err, runtime.ErrNoOwner)
	must(support.Run(as(t, "ann"), "Help."))
	equal(t, recalled(as(t, "ann"), st.Memory(), "", 5), []string{"key"})

	config.Memory = &ram
	must(must(agent.New(config)).Run(as(t, "bob"), "Help."))
	equal(t, [][]string{recalled(as(t, "bob"), &ram, "", 5), recalled(as(t, "bob"), st.Memory(), "", 5)}, [][]string{{"key"}, nil})
}

// sampleMemory opens a copy of the file in sqlitememory's first format.
func sampleMemory(t *testing.T) *sqlitememory.Store {
	dir := t.TempDir()
	is(t, os.CopyFS(dir, os.DirFS("../../../sqlitememory/testdata")), nil)
	file := must(sqlitememory.Open(filepath.Join(dir, "v1.db")))
	t.Cleanup(func() { file.Close() })
	return file
}

func copiedMemory(t *testing.T, st *store.Store) {
	file, owners := sampleMemory(t), []string{runtime.Local, "user-é"}
	for i := range 120 {
		is(t, file.Remember(as(t, owners[1]), fmt.Sprint(i), "text"), nil)
	}
	for range 2 {
		var replicas sync.WaitGroup
		for range 3 {
			replicas.Go(func() {
				if err := file.CopyTo(t.Context(), st); err != nil {
					t.Error(err)
				}
			})
		}
		replicas.Wait()
		for _, owner := range owners {
			ctx := as(t, owner)
			facts, messages := must(file.Recall(ctx, "", 1000)), must(file.Messages(ctx, "chat"))
			equal(t, len(facts) > 0 && len(messages) > 0, true)
			equal(t, must(st.Memory().Recall(ctx, "", 1000)), facts)
			equal(t, string(must(json.Marshal(must(st.History().Messages(ctx, "chat"))))), string(must(json.Marshal(messages))))
			is(t, file.Append(ctx, "chat", messages[:1]), nil) // as a replica would that has not been replaced yet
		}
	}

	is(t, file.CopyTo(t.Context(), st), nil)
	must(st.Erase(t.Context(), owners[1]))
	must(st.Prune(t.Context(), 0))
	is(t, file.CopyTo(t.Context(), st), nil)
	equal(t, must(st.Erase(t.Context(), owners[1])), store.Pruned{})
}

func copiedBesideOwn(t *testing.T, st *store.Store) {
	file, ctx := sampleMemory(t), as(t, runtime.Local)
	own := []runtime.Message{{Role: runtime.RoleUser, Text: "Later."}}
	is(t, st.Memory().Remember(ctx, "drink", "Water."), nil)
	is(t, st.History().Append(ctx, "chat", own), nil)
	is(t, file.CopyTo(t.Context(), st), nil)

	equal(t, must(st.Memory().Recall(ctx, "drink", 5)), []runtime.Fact{{Key: "drink", Text: "Water."}})
	messages := must(st.History().Messages(ctx, "chat"))
	equal(t, slices.IndexFunc(messages, func(m runtime.Message) bool { return m.Text == "Later." }), 2)
	if err := st.History().Import(ctx, "chat", own); err == nil || !strings.Contains(err.Error(), "another conversation") {
		t.Errorf("got %v", err)
	}
}
