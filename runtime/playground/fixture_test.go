package playground_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/playground"
)

const token = "a-token-for-the-tests-alone"

// A fixture is a running server, whose builds are those that the test saves.
type fixture struct {
	t         *testing.T
	url, file string
	builds    chan func(output io.Writer) playground.Build
	saves     int
	state     state
}

type state struct {
	Instance         string
	Version          int
	Building, Failed bool
	Build            struct{ Number int }
	Problems         []struct {
		Message string
		Lines   []struct{ Text, Marked string }
	}
	Calls  []call
	Pauses []struct{ ID, Args string }
	Topics map[string]int
}

type call struct {
	ID, Tool, From, State, Args, Text, JSON, Output string
	Attempts                                        int
	Cached                                          bool
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, screens ...playground.Screen) *fixture {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	f := &fixture{t: t, url: "http://" + listener.Addr().String(), file: filepath.Join(t.TempDir(), "source")}
	f.builds = make(chan func(io.Writer) playground.Build)
	server := playground.New(playground.Config{
		Token: token, Screens: screens, Files: func() []string { return []string{f.file} },
		Load: func(ctx context.Context, output io.Writer) playground.Build {
			select {
			case build := <-f.builds:
				return build(output)
			case <-ctx.Done():
				return playground.Build{}
			}
		},
	})
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { check(t, <-ended) })
	return f
}

// save changes the watched file, unless this is the first build, and waits until the page has what build returns.
func (f *fixture) save(build func(output io.Writer) playground.Build) {
	f.t.Helper()
	if f.saves++; f.saves > 1 {
		check(f.t, os.WriteFile(f.file, []byte(strings.Repeat("one two\n", f.saves)), 0o600))
	}
	f.builds <- build
	f.state = state{}
	f.await(func(s state) bool { return !s.Building })
}

func (f *fixture) saveTools(tools []*runtime.Tool, options ...runtime.Option) {
	f.t.Helper()
	set, err := runtime.NewToolset(tools, options...)
	check(f.t, err)
	f.save(func(io.Writer) playground.Build { return playground.Build{Tools: set} })
}

func (f *fixture) await(done func(state) bool) state {
	f.t.Helper()
	for path := "state"; ; path = fmt.Sprintf("state?instance=%s&version=%d", f.state.Instance, f.state.Version) {
		before := f.state.Version
		if f.state = request[state](f, path, nil); done(f.state) {
			return f.state
		} else if path != "state" && f.state.Version == before {
			f.t.Fatalf("the state stays at %+v", f.state)
		}
	}
}

// send makes a request with the token, and with headers in pairs.
func (f *fixture) send(method, path, body string, headers ...string) (status int, text string, _ http.Header) {
	f.t.Helper()
	r, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body))
	check(f.t, err)
	r.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	check(f.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(f.t, err)
	return response.StatusCode, string(content), response.Header
}

func request[T any](f *fixture, path string, body map[string]any) (value T) {
	f.t.Helper()
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	encoded, err := json.Marshal(body)
	check(f.t, err)
	status, text, _ := f.send(method, "/api/"+path, string(encoded))
	if status != http.StatusOK {
		f.t.Fatalf("%s: %d %s", path, status, text)
	}
	check(f.t, json.Unmarshal([]byte(text), &value))
	return value
}

func (f *fixture) start(tool, args string) call {
	f.t.Helper()
	return request[call](f, "calls", map[string]any{"tool": tool, "args": args})
}

// ended waits for the end of the latest call.
func (f *fixture) ended() call {
	f.t.Helper()
	s := f.await(func(s state) bool { return s.Calls[0].State != "running" && s.Calls[0].State != "paused" })
	return request[call](f, "calls/"+s.Calls[0].ID, nil)
}

// answer waits for a pause, and returns the arguments that it showed.
func (f *fixture) answer(answer map[string]any) string {
	f.t.Helper()
	pause := f.await(func(s state) bool { return len(s.Pauses) > 0 }).Pauses[0]
	request[struct{}](f, "pauses/"+pause.ID, answer)
	return pause.Args
}

// echo returns a tool whose result is its arguments.
func echo(tool runtime.Tool) *runtime.Tool {
	return runtime.NewTool(tool, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		return runtime.Result{JSON: args}, nil
	})
}
