package runtime_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/codec"
)

// The files under testdata are what users have stored. They are never rewritten: a new version of a format adds a folder.
const samples = "testdata/v1"

func sampleBatch() *runtime.Batch {
	b := new(runtime.Batch)
	return must(b, json.Unmarshal(must(os.ReadFile(filepath.Join(samples, "batch.json"))), b))
}

func copyOfSample(t *testing.T, name string) string {
	dir := t.TempDir()
	return must(dir, os.CopyFS(dir, os.DirFS(filepath.Join(samples, name))))
}

func TestTheSampleBatchResumes(t *testing.T) {
	set, _ := mixedBatch(t, runtime.Claims(runtime.DirClaims(t.TempDir())))
	finishMixedBatch(t, set, sampleBatch())
}

func TestTheSampleTokenResumes(t *testing.T) {
	bubble(t, func(t *testing.T) { // whose clock stands where it did when the token was sealed
		set, _ := mixedBatch(t, runtime.Claims(runtime.DirClaims(t.TempDir())))
		finishMixedBatch(t, set, must(runtime.Unseal(sealKey, string(must(os.ReadFile(filepath.Join(samples, "sealed.txt")))))))
	})
}

func TestTheSampleClaimHolds(t *testing.T) {
	set, _ := mixedBatch(t, runtime.Claims(runtime.DirClaims(copyOfSample(t, "claims"))))
	_, err := set.Resume(runtime.WithScope(t.Context(), "ada"), sampleBatch())
	wantIs(t, err, runtime.ErrBatchResumed)
}

func TestTheSampleCacheEntryIsAHit(t *testing.T) {
	tool, ran := pay(runtime.Config{Cache: new(true), CacheDir: copyOfSample(t, "cache")}, origin("example.com/bank.Pay"))
	wantText(t.Context(), t, tool, toAda, "10 to ada")
	ran.want(t)
}

// laterSample is a batch of version 2, paused by another process that kept its claims in memory.
func laterSample() *runtime.Batch {
	b := new(runtime.Batch)
	return must(b, json.Unmarshal(must(os.ReadFile("testdata/v2/batch.json")), b))
}

func laterSampleTools(opts ...runtime.Option) (*runtime.Toolset, *journal) {
	tool, ran := pay(gated, injectBank)
	part := simple("part", unset, func(ctx context.Context) error { runtime.ContextOf(ctx).Partial("the first page"); return nil })
	return must(runtime.NewToolset([]*runtime.Tool{tool, part}, opts...)), ran
}

func asAda(ctx context.Context) context.Context {
	return runtime.Provide(runtime.Provide(runtime.WithScope(ctx, "acme"), bank("first-bank")), &user{ID: 7, Name: "ada", Roles: map[string]bool{"buyer": true}})
}

func TestTheLaterSampleResumes(t *testing.T) {
	set, _ := laterSampleTools(runtime.Claims(runtime.DirClaims(t.TempDir())))
	wantIs(t, approveFirst(runtime.Provide(asAda(t.Context()), bank("other-bank")), set, laterSample()), runtime.ErrBatchForeign)

	needsUser := runtime.Defaults(runtime.Config{Before: func(ctx context.Context, _ runtime.Call) error {
		var u *user
		return codec.Inject(ctx, &u)
	}})
	set, _ = laterSampleTools(runtime.Claims(runtime.DirClaims(t.TempDir())), needsUser)
	done := must(set.Resume(asAda(t.Context()), laterSample(), runtime.Approve("1")))
	wantOutcomes(t, done, "10 to ada first-bank", "part\n[this is only a part: the first page]")
	if got := done.Outcomes()[1].Result.Partial; got != "the first page" {
		t.Errorf("the result lacks %q", got)
	}
}

func TestClaimsInMemoryVouchOnlyForTheirOwnProcess(t *testing.T) {
	set, ran := laterSampleTools()
	ctx := asAda(t.Context())
	wantIs(t, approveFirst(ctx, set, laterSample()), runtime.ErrBatchForeign, "another process", "runtime.Claims(")

	durable, _ := laterSampleTools(runtime.Claims(runtime.DirClaims(t.TempDir())))
	wantIs(t, approveFirst(ctx, set, must(durable.Run(ctx, calls("pay")))), runtime.ErrBatchForeign, "another claim store")
	older, _ := mixedBatch(t)
	_, err := older.Resume(runtime.WithScope(t.Context(), "ada"), sampleBatch(), runtime.Deny("3", ""))
	wantIs(t, err, runtime.ErrBatchForeign, "another process")
	ran.want(t)

	wantOutcomes(t, must(set.Resume(ctx, must(durable.Run(ctx, calls("pay"))), runtime.Deny("1", ""))), "<denied>")
	held, other := must(durable.Run(ctx, calls("pay"))), must(durable.Run(ctx, calls("pay")))
	ctx = runtime.Claimed(ctx, must(json.Marshal(held)))
	wantIs(t, approveFirst(ctx, set, other), runtime.ErrBatchForeign)
	wantIs(t, approveFirst(ctx, set, held), nil)
	wantIs(t, approveFirst(ctx, set, held), runtime.ErrBatchResumed)
}

func TestTheSampleMessageKeepsItsView(t *testing.T) {
	sample := must(os.ReadFile("testdata/v2/message.json"))
	var message runtime.Message
	if err := json.Unmarshal(sample, &message); err != nil {
		t.Fatal(err)
	}
	want := runtime.View{Sent: 9, Whole: 3, Limit: 2000, Summary: "Ada asked for a refund."}
	if again := must(json.Marshal(message)); *message.View != want || string(again)+"\n" != string(sample) {
		t.Errorf("got %+v, and wrote %s", message.View, again)
	}
}
