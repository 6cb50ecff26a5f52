package mcptool_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func sleep(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
	select {
	case <-time.After(5 * time.Second):
		return runtime.TextResult("slept"), nil
	case <-ctx.Done():
		return runtime.Result{}, ctx.Err()
	}
}

// taskMessage returns a request of a client that takes tasks, given the members of its params.
func taskMessage(version, method, params string) string {
	if version == newer {
		params += `,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + newer + `","io.modelcontextprotocol/clientCapabilities":` + takesTasks + "}"
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, params)
}

// overStdio returns a function that sends a request and reads its response, within a synctest bubble.
func overStdio(t *testing.T, server *mcp.Server, version string) (do func(method, params string) string) {
	in, requests := io.Pipe()
	responses, out := io.Pipe()
	go mcptool.ServeStdio(context.Background(), server, in, out) //nolint:errcheck // the test judges by the responses
	t.Cleanup(func() { requests.Close() })
	lines := bufio.NewReader(responses)
	do = func(method, params string) string {
		defer synctest.Wait() // until the id is free again
		fmt.Fprintln(requests, taskMessage(version, method, params))
		return must(lines.ReadString('\n'))
	}
	if version == older {
		do("initialize", `"protocolVersion":"`+older+`","clientInfo":{"name":"t","version":"0"},"capabilities":{}`)
	}
	return do
}

func TestTasksOverStdioEndAreLoggedAndExpire(t *testing.T) {
	for version, forResult := range map[string]string{older: "tasks/result", newer: "tasks/get"} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			server := serverOf(t, toolset(tool("slow", sleep)))
			server.AddReceivingMiddleware(mcptool.LogCalls(slog.New(slog.NewTextHandler(&log, nil))))
			do := overStdio(t, server, version)
			start := func() string {
				return `"taskId":"` + stringAt("taskId", do("tools/call", `"name":"slow","task":{}`)) + `"`
			}

			kept, dropped := start(), start()
			do("tasks/cancel", dropped)
			wantIn(t, do("tasks/get", kept), `"working"`)
			time.Sleep(59 * time.Minute)
			wantIn(t, do(forResult, kept), "slept")
			wantIn(t, do("tasks/get", dropped), `"cancelled"`)
			wantIn(t, &log, "msg=tools/call tool=slow outcome=pending", "msg=task tool=slow outcome=cancelled", "msg=task tool=slow outcome=ok")
			if strings.Count(log.String(), "\n") != 4 {
				t.Errorf("want two lines for each task, got %s", &log)
			}
			time.Sleep(2 * time.Minute)
			wantIn(t, do("tasks/get", kept), "no such task")
		})
	}
}
