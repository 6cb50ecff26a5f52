package runtime_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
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
