package lock_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

type state struct {
	Acquired, Locked bool
	Token            string
	TTL              string `json:"ttl"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func args(action, token, ttl string) object {
	return object{"action": action, "key": "deploy", "token": token, "ttl": ttl}
}

func inDir(t *testing.T, dir string) *runtime.Tool {
	return calltest.Create(t, registry.Env{}, "lock", object{"dir": dir})
}

// checkHolding holds two users of one store to the rules of a lease.
func checkHolding(t *testing.T, a, b *runtime.Tool) {
	expect := func(tool *runtime.Tool, call object, acquired bool, left string) state {
		t.Helper()
		got := calltest.Call[state](t, tool, call)
		if got.Acquired != acquired || (got.Token != "") != acquired || got.Locked != (left != "") || !strings.HasPrefix(got.TTL, left) {
			t.Fatalf("%v: got %+v", call, got)
		}
		return got
	}
	expect(a, args("status", "", "1h"), false, "")
	token := expect(a, args("acquire", "", "90m"), true, "1h").Token
	expect(b, args("acquire", token, "5h"), false, "1h")
	expect(b, object{"action": "acquire", "key": "Deploy"}, true, "5m")
	for _, action := range []string{"release", "renew"} {
		_ = calltest.Fail(t, b, args(action, "guess", "5h"), runtime.MarkHint, "another token")
		_ = calltest.Fail(t, b, args(action, "", "5h"), runtime.MarkHint, "give the token")
	}
	expect(b, args("status", "", "5h"), false, "1h")
	expect(a, args("renew", token, "150m"), false, "2h")
	expect(b, args("status", "", "5h"), false, "2h")
	expect(b, args("release", token, "5h"), false, "")
	_ = calltest.Fail(t, a, args("release", token, "5h"), runtime.MarkHint, "nobody holds")

	token = expect(a, args("acquire", "", "5ms"), true, "5ms").Token
	time.Sleep(20 * time.Millisecond)
	_ = calltest.Fail(t, a, args("renew", token, "5h"), runtime.MarkHint, "expired")
	expect(b, args("acquire", "", "90m"), true, "1h")
	_ = calltest.Fail(t, a, args("release", token, "5h"), runtime.MarkHint, "another token")
}

func checkOneWinner(t *testing.T, a, b *runtime.Tool) {
	for _, key := range strings.Fields("k l m n o") {
		var winners atomic.Int32
		var wg sync.WaitGroup
		for i := range 16 {
			wg.Go(func() {
				result, err := []*runtime.Tool{a, b}[i%2].Invoke(t.Context(), []byte(`{"action": "acquire", "key": "`+key+`"}`))
				if err != nil {
					t.Error(err)
				} else if strings.Contains(result.Text(), `"acquired":true`) {
					winners.Add(1)
				}
			})
		}
		wg.Wait()
		if winners.Load() != 1 {
			t.Errorf("%d callers acquired %s", winners.Load(), key)
		}
	}
}

func TestFiles(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) { checkHolding(t, inDir(t, dir), inDir(t, dir)) })
	checkOneWinner(t, inDir(t, dir), inDir(t, dir))
}

func TestFilesStayInTheStateFolderAndHoldNoToken(t *testing.T) {
	env := registry.Env{Dir: t.TempDir()}
	token := calltest.Call[state](t, calltest.Create(t, env, "lock", nil), object{"action": "acquire", "key": "../../a/\x00"}).Token
	files, _ := filepath.Glob(filepath.Join(env.State("locks"), "*.json"))
	if entries, _ := os.ReadDir(env.Dir); len(files) != 1 || len(entries) != 1 {
		t.Fatalf("got the leases %q and the entries %v", files, entries)
	}
	if data, err := os.ReadFile(files[0]); err != nil || strings.Contains(string(data), token) {
		t.Errorf("the file holds %s, %v", data, err)
	}
}

// checkSample takes over the lease that each sample of version 1 holds.
func checkSample(t *testing.T, tool *runtime.Tool) {
	if got := calltest.Call[state](t, tool, args("acquire", "", "1h")); got.Acquired || !got.Locked {
		t.Errorf("the stored lease is not held: %+v", got)
	}
	calltest.Call[state](t, tool, args("renew", "SAMPLE", "90m"))
	if got := calltest.Call[state](t, tool, args("status", "", "1h")); !strings.HasPrefix(got.TTL, "1h") {
		t.Errorf("got %+v", got)
	}
}

func TestStoredLease(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	must(t, os.WriteFile(filepath.Join(dir, "draft"), []byte(strings.Repeat("left by a killed writer ", 20)), 0o600))
	tool := inDir(t, dir)
	checkSample(t, tool)

	files, _ := filepath.Glob(filepath.Join(dir, "*.json"))
	for content, want := range map[string]string{"": "damaged", `{"version": 1}`: "damaged", `{"version": 2, "holder": []}`: "a later release"} {
		must(t, os.WriteFile(files[0], []byte(content), 0o600))
		_ = calltest.Fail(t, tool, args("acquire", "", "1h"), "", want)
	}
}

func TestALostAcquireIsNotRepeated(t *testing.T) {
	tool := calltest.Create(t, registry.Env{}, "lock", object{"url": "redis://" + servertest.HangUp(t)})
	_ = calltest.Fail(t, tool, args("acquire", "", "1h"), runtime.MarkPermanent, "may have run")
	_ = calltest.Fail(t, tool, args("renew", "token", "1h"), runtime.MarkTransient, "did not answer")
}

func TestOneStoreAtATime(t *testing.T) {
	calltest.Refused(t, "lock", object{"dir": "locks", "host": "db.test"}, "not both")
}
