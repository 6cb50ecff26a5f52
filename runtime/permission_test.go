package runtime_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

func holding(ctx context.Context, permissions ...string) context.Context {
	return runtime.WithCaller(runtime.WithScope(ctx, "shop"), runtime.Caller{Subject: "ann", Permissions: permissions})
}

func counted(name string, config runtime.Config, runs *int) *runtime.Tool {
	return simple(name, config, func(context.Context) error { *runs++; return nil })
}

func wantLacking(t *testing.T, err error, missing ...string) {
	t.Helper()
	lack, ok := errors.AsType[*runtime.PermissionError](err)
	if !ok || runtime.KindOf(err) != runtime.Denied || !slices.Equal(lack.Missing, missing) {
		t.Fatalf("got %v, want a denial for the lack of %q", err, missing)
	}
}

func TestRequirementsAddUpAndHideTheTool(t *testing.T) {
	runs := 0
	inner := toolset(counted("refund", runtime.Config{Requires: []string{"write"}}, &runs))
	set := must(runtime.NewToolset(nil, runtime.Sources(inner), runtime.Defaults(runtime.Config{Requires: []string{"read"}})))
	for _, c := range []struct {
		ctx     context.Context
		missing []string
	}{
		{t.Context(), []string{"read", "write"}},
		{runtime.WithScope(t.Context(), runtime.Local), []string{"read", "write"}},
		{holding(t.Context(), "read", "*"), []string{"write"}},
		{runtime.AsOperator(holding(t.Context(), "write")), []string{"read"}},
	} {
		if tools := must(set.Tools(c.ctx)); len(tools) > 0 {
			t.Errorf("it is listed without %q", c.missing)
		}
		wantLacking(t, must(set.Run(c.ctx, []runtime.Call{{Name: "refund"}})).Outcomes()[0].Err, c.missing...)
		_, err := set.Lookup(c.ctx, "refunds")
		wantMessage(t, err, "there are no tools")
	}
	for _, ctx := range []context.Context{holding(t.Context(), "read", "write"), runtime.AsOperator(t.Context())} {
		tool := must(set.Tools(ctx))[0]
		must(tool.Invoke(ctx, nil))
		wantLacking(t, errOf(t.Context(), tool, "{}"), "read", "write")
	}
	if runs != 2 {
		t.Errorf("it ran %d times, want 2", runs)
	}
}

func TestPermissionComesBeforeApprovalAndCache(t *testing.T) {
	runs := 0
	config := runtime.Config{Requires: []string{"read"}, Approval: new(true), ReadOnly: true, Cache: new(true), CacheShared: new(true)}
	set := toolset(counted("report", config, &runs))
	with, without := holding(t.Context(), "read"), holding(t.Context())
	report := []runtime.Call{{ID: "1", Name: "report"}}

	paused := must(set.Run(with, report))
	_, err := set.Resume(without, paused, runtime.Approve("1"))
	wantLacking(t, err, "read")
	if err := must(set.Resume(with, paused, runtime.Approve("1"))).Outcomes()[0].Err; err != nil || runs != 1 {
		t.Fatalf("after the refusal, it ran %d times and ended with %v", runs, err)
	}
	wantLacking(t, must(set.Run(without, report)).Outcomes()[0].Err, "read")

	denied := must(set.Resume(without, must(set.Run(with, report)), runtime.Deny("1", "too late")))
	wantError(t, denied.Outcomes()[0].Err, runtime.Denied, "too late")
}

func TestCallersOfOneScopeShareNoCachedResult(t *testing.T) {
	runs := 0
	tool := counted("inbox", runtime.Config{ReadOnly: true, Cache: new(true)}, &runs)
	for _, subject := range []string{"ann", "bob", "ann"} {
		must(tool.Invoke(runtime.WithCaller(runtime.WithScope(t.Context(), "shop"), runtime.Caller{Subject: subject}), nil))
	}
	if runs != 2 {
		t.Errorf("it ran %d times, want once for each caller", runs)
	}
}

func TestMalformedPermissionsAreRefused(t *testing.T) {
	for _, name := range []string{"", "a b", "a,b", `a"`} {
		_, err := runtime.NewToolset([]*runtime.Tool{counted("t", runtime.Config{Requires: []string{name}}, new(0))})
		wantMessage(t, err, "one permission in each item")
	}
}
