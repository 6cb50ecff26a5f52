// Package calltest checks how the built-in tools answer and fail.
package calltest

import (
	"database/sql"
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// Object is a configuration, or a call's arguments.
type Object = map[string]any

// Create makes the registered type's one tool, and closes it when the test ends.
func Create(t testing.TB, env registry.Env, name string, config Object) *runtime.Tool {
	t.Helper()
	source, err := registry.Default.Create(env, name, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = source.Close() })
	tools, err := source.Tools(t.Context())
	if err != nil || len(tools) != 1 || tools[0].Name != name {
		t.Fatalf("the type %s gives %v, %v", name, tools, err)
	}
	return tools[0]
}

// Refused checks that the type refuses a configuration with an error that holds want, and returns the error's text.
func Refused(t testing.TB, name string, config Object, want string) string {
	t.Helper()
	_, err := registry.Default.Create(registry.Env{Dir: t.TempDir()}, name, config)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("%s with %v: got the error %v, want one with %q", name, config, err, want)
	}
	return err.Error()
}

// Call returns the result of a call that must succeed.
func Call[T any](t testing.TB, tool *runtime.Tool, args Object) T {
	t.Helper()
	return tooltest.Call[T](t, tool, encode(t, args), tooltest.Scope(runtime.Local))
}

// Fail checks that one attempt fails with the mark and with an error that holds want, and returns that error.
func Fail(t testing.TB, tool *runtime.Tool, args Object, mark runtime.Mark, want string) error {
	t.Helper()
	once := *tool
	once.Config.Retries = new(0)
	err := tooltest.Fail(t, runtime.Failed, &once, encode(t, args), tooltest.Scope(runtime.Local))
	if got := runtime.MarkOf(err); got != mark || !strings.Contains(err.Error(), want) {
		t.Errorf("%v: got %q marked %q, want an error with %q marked %q", args, err, got, want, mark)
	}
	return err
}

// RaiseVersion makes the stores in a SQLite file look like those of a later release. The caller links the driver.
func RaiseVersion(t testing.TB, path string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`UPDATE toolgen_versions SET version = 99`); err != nil {
		t.Fatal(err)
	}
}

func encode(t testing.TB, args Object) string {
	t.Helper()
	data, err := json.Marshal(args)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Whole returns the tool as a flow calls it.
func Whole(tool *runtime.Tool) *runtime.Tool {
	whole := *tool
	whole.Config.WholeResult = true
	return &whole
}
