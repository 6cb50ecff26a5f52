package mcptool_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A cluster is replicas of one server. Its tool "refund" needs approval, "lookup" is external, and "slow" runs until it is released.
type cluster struct {
	t                  *testing.T
	st                 *store.Store
	urls               []string
	refunds            atomic.Int32
	release, cancelled chan struct{}
}

// newCluster has two replicas, or with no store one.
func newCluster(t *testing.T, config *store.Config) *cluster {
	c := &cluster{t: t, release: make(chan struct{}), cancelled: make(chan struct{})}
	refund := tool("refund", func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult(fmt.Sprint("refund ", c.refunds.Add(1)), runtime.Media{MIMEType: "image/png", Data: []byte("receipt")}), nil
	})
	lookup := tool("lookup", echo)
	slow := tool("slow", func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		select {
		case <-c.release:
			return runtime.Result{JSON: json.RawMessage(`{"n":9007199254740993}`)}, nil
		case <-ctx.Done():
			close(c.cancelled)
			return runtime.Result{}, ctx.Err()
		}
	})
	refund.Config.Approval, lookup.Config.External = new(true), new(true)
	add := func(options ...runtime.Option) {
		set := must(runtime.NewToolset([]*runtime.Tool{refund, lookup, slow}, options...))
		c.urls = append(c.urls, listenBehind(t, serverOf(t, set), mcptool.HTTPConfig{}, func(r *http.Request) context.Context {
			if user := r.Header.Get("User"); user != "" {
				return runtime.WithCaller(runtime.WithScope(r.Context(), "acme"), runtime.Caller{Subject: user})
			}
			return r.Context()
		}))
	}
	if config == nil {
		add()
		return c
	}
	c.st = store.InMemory(*config)
	add(c.st.Keep("shop"))
	add(c.st.With(*config).Keep("shop"))
	return c
}

// decide answers the one pending request as a manager.
func (c *cluster) decide(d runtime.Decision) {
	c.t.Helper()
	requests, _, _ := c.st.Requests(c.t.Context(), store.Query{AllScopes: true})
	if len(requests) != 1 {
		c.t.Fatalf("%d requests wait, want 1", len(requests))
	}
	d.ID, d.By = requests[0].ID, "manager"
	must(c.st.Decide(c.t.Context(), d))
}

// A wireClient sends each message to the next replica.
type wireClient struct {
	*cluster
	user, version, capabilities, session string
	turn                                 int
}

const takesTasks, asks = `{"extensions":{"io.modelcontextprotocol/tasks":{}}}`, `{"elicitation":{}}`

func (c *cluster) client(user, version, capabilities string) *wireClient {
	w := &wireClient{cluster: c, user: user, version: version, capabilities: capabilities}
	if version == older {
		wantIn(c.t, w.do("initialize", `"protocolVersion":"`+older+`","clientInfo":{"name":"t","version":"0"},"capabilities":`+capabilities), `"tasks":{"cancel":{}`)
	}
	return w
}

// A response is a stream of events, or one message.
type response struct {
	*http.Response
	lines  *bufio.Scanner
	lastID string
}

func (w *wireClient) send(method, body string, header ...string) *response {
	w.turn++
	req := must(http.NewRequestWithContext(w.t.Context(), method, w.urls[w.turn%len(w.urls)], strings.NewReader(body)))
	header = append(header, "Content-Type", "application/json", "Accept", "application/json, text/event-stream",
		"User", w.user, "Mcp-Protocol-Version", w.version, "Mcp-Session-Id", w.session)
	for i := 0; i < len(header); i += 2 {
		if header[i+1] != "" {
			req.Header.Set(header[i], header[i+1])
		}
	}
	resp := must(http.DefaultClient.Do(req)) //nolint:bodyclose // the test reads on, and closes it at its end
	w.t.Cleanup(func() { resp.Body.Close() })
	if id := resp.Header.Get("Mcp-Session-Id"); id != "" {
		w.session = id
	}
	return &response{Response: resp, lines: bufio.NewScanner(resp.Body)}
}

// next returns the next message.
func (r *response) next() string {
	for r.lines.Scan() {
		if id, ok := strings.CutPrefix(r.lines.Text(), "id: "); ok {
			r.lastID = id
		} else if message := strings.TrimPrefix(r.lines.Text(), "data: "); strings.HasPrefix(message, "{") {
			return message
		}
	}
	return r.Status
}

// request takes the members of its params, and has the id turn+1.
func (w *wireClient) request(method, params string) *response {
	if w.version == newer {
		params = strings.TrimPrefix(params+`,"_meta":{"io.modelcontextprotocol/protocolVersion":"`+newer+`","io.modelcontextprotocol/clientCapabilities":`+w.capabilities+"}", ",")
	}
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, w.turn+1, method, params)
	return w.send(http.MethodPost, body, "Mcp-Method", method, "Mcp-Name", stringAt("(?:name|taskId)", params))
}

func (w *wireClient) do(method, params string) string { return w.request(method, params).next() }

func stringAt(key, message string) string {
	return append(regexp.MustCompile(`"`+key+`":"([^"]*)"`).FindStringSubmatch(message), "", "")[1]
}

// start makes a call that becomes a task, and returns the params that name it.
func (w *wireClient) start(name string) string {
	w.t.Helper()
	created := w.do("tools/call", `"name":"`+name+`","task":{}`)
	wantIn(w.t, created, `"status":"working"`)
	return `"taskId":"` + stringAt("taskId", created) + `"`
}

// await polls until the task's state has the text.
func (w *wireClient) await(task, text string) (state string) {
	w.t.Helper()
	for range 1000 {
		if state = w.do("tasks/get", task); strings.Contains(state, text) {
			return state
		}
		time.Sleep(10 * time.Millisecond)
	}
	w.t.Fatalf("got %s, want %s in it", state, text)
	return state
}

func (w *wireClient) result(task string) string {
	if state := w.await(task, `"completed"`); w.version == newer {
		return state
	}
	return w.do("tasks/result", task)
}

func eachVersion(t *testing.T, test func(t *testing.T, version string)) {
	for _, version := range []string{older, newer} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, version)
		})
	}
}

func TestSlowCallBecomesATaskOfItsCaller(t *testing.T) {
	for name, config := range map[string]*store.Config{"memory": nil, "store": {}} {
		t.Run(name, func(t *testing.T) {
			eachVersion(t, func(t *testing.T, version string) {
				c := newCluster(t, config)
				for _, user := range []string{"ann", ""} {
					client := c.client(user, version, takesTasks)
					task := client.start("slow")
					wantIn(t, c.client("bob", version, takesTasks).do("tasks/get", task), "-32602", "no such task")
					c.release <- struct{}{}
					wantIn(t, client.result(task), `"structuredContent":{"n":9007199254740993}`)
				}
			})
		})
	}
}

func TestCancelReachesAnotherReplica(t *testing.T) {
	eachVersion(t, func(t *testing.T, version string) {
		c := newCluster(t, &store.Config{})
		ann := c.client("ann", version, takesTasks)
		task := ann.start("slow")
		time.Sleep(50 * time.Millisecond) // for the function to start
		wantIn(t, ann.do("tasks/cancel", task), `"result"`)
		<-c.cancelled
		wantIn(t, ann.do("tasks/get", task), `"cancelled"`)
	})
}

func TestTaskWaitsForSomeoneElse(t *testing.T) {
	eachVersion(t, func(t *testing.T, version string) {
		c := newCluster(t, &store.Config{MayDecide: store.NotRequester})
		ann := c.client("ann", version, `{"elicitation":{},`+takesTasks[1:])
		task := ann.start("refund")
		ann.await(task, "waits for someone's approval")
		c.decide(runtime.Decision{Approve: true})
		wantIn(t, ann.result(task), "refund 1", `"type":"image"`)

		task = ann.start("lookup")
		ann.await(task, "comes from outside")
		c.decide(runtime.Decision{Result: new(runtime.TextResult("found"))})
		wantIn(t, ann.result(task), `"text":"found"`)

		task = ann.start("refund")
		ann.await(task, "waits")
		ann.do("tasks/cancel", task)
		requests, _, _ := c.st.Requests(t.Context(), store.Query{AllScopes: true})
		wantJSON(t, len(requests), "0")
	})
}

func TestModelWithNoTasksGetsItsResultLater(t *testing.T) {
	eachVersion(t, func(t *testing.T, version string) {
		for _, user := range []string{"ann", ""} {
			c := newCluster(t, &store.Config{})
			client := c.client(user, version, "{}")
			wantIn(t, client.do("tools/list", ""), "get_call_result")
			waits := client.do("tools/call", `"name":"refund"`)
			wantIn(t, waits, `"isError":true`, "waits for someone's approval", "get_call_result")
			later := `"name":"get_call_result","arguments":{"id":"` + strings.Split(waits, `\"`)[1] + `"}`
			wantIn(t, client.do("tools/call", later), "no result yet")
			known := user != "" || version == older
			if known {
				wantIn(t, client.do("tools/call", `"name":"refund"`), "no result yet", "not been made a second time")
			}
			if c.decide(runtime.Decision{Approve: true}); known {
				wantIn(t, client.do("tools/call", `"name":"refund"`), "refund 1")
			}
			wantIn(t, client.do("tools/call", later), "refund 1", `"type":"image"`)
			wantIn(t, c.client("bob", version, "{}").do("tools/call", later), "no call with that id")
			wantIn(t, client.do("tools/call", `"name":"refund"`), "no result yet")
			wantJSON(t, c.refunds.Load(), "1")
		}
	})
}

func TestReplicasShareTheKeyAndLogWhoAnswered(t *testing.T) {
	c := newCluster(t, &store.Config{})
	ann := c.client("ann", newer, asks)
	answer := `"name":"refund","inputResponses":{"user":{"action":"accept"}},"requestState":"` + stringAt("requestState", ann.do("tools/call", `"name":"refund"`)) + `"`
	wantIn(t, ann.do("tools/call", answer), "refund 1")
	wantIn(t, ann.do("tools/call", answer), "refund 1")
	entries, _, _ := c.st.Log(t.Context(), store.Query{AllScopes: true})
	wantJSON(t, []any{entries[1].Event, entries[1].By}, `["decision","ann"]`)
}

func TestSessionAndItsQuestionMoveBetweenReplicas(t *testing.T) {
	for _, user := range []string{"ann", ""} {
		c := newCluster(t, &store.Config{})
		client := c.client(user, older, asks)
		first := client.request("tools/call", `"name":"refund"`)
		question := first.next()
		wantIn(t, question, "elicitation/create", "Allow refund")
		first.Body.Close()
		for range 2 {
			wantIn(t, client.send(http.MethodPost, `{"jsonrpc":"2.0","id":"`+stringAt("id", question)+`","result":{"action":"accept"}}`).Status, "202")
		}
		wantIn(t, client.send(http.MethodGet, "", "Last-Event-ID", first.lastID).next(), `"id":2,`, "refund 1")
		wantJSON(t, c.refunds.Load(), "1")

		wantIn(t, client.send(http.MethodDelete, "").Status, "204")
		wantIn(t, client.do("ping", "")+client.do("ping", ""), "404 Not Found404")
	}
}

func TestSessionCancelsACallOnAnotherReplica(t *testing.T) {
	c := newCluster(t, &store.Config{})
	ann := c.client("ann", older, "{}")
	caller, ended := *ann, make(chan struct{})
	go func() {
		defer close(ended)
		caller.request("tools/call", `"name":"slow"`)
	}()
	ann.turn++
	ann.send(http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	<-c.cancelled
	<-ended
}

func TestTaskAsksItsUserThroughItsResult(t *testing.T) {
	c := newCluster(t, nil)
	ann := c.client("ann", older, asks)
	wantIn(t, ann.do("tools/list", ""), `"taskSupport":"optional"`)
	task := ann.start("refund")
	ann.await(task, "input_required")
	result := ann.request("tasks/result", task)
	wantIn(t, result.next(), "elicitation/create", "related-task")
	ann.send(http.MethodPost, `{"jsonrpc":"2.0","id":1,"result":{"action":"accept"}}`)
	wantIn(t, result.next(), "refund 1", "related-task")
	wantIn(t, ann.do("tasks/cancel", task), "-32602")
}

func TestRunningTasksAreLimited(t *testing.T) {
	c := newCluster(t, nil)
	ann, tasks := c.client("ann", older, "{}"), []string{}
	for range 100 {
		tasks = append(tasks, ann.start("slow"))
	}
	wantIn(t, ann.do("tools/call", `"name":"slow","task":{}`), "100 tasks running")
	bob := c.client("bob", older, "{}")
	last := bob.start("slow")
	close(c.release)
	for _, task := range tasks {
		ann.result(task)
	}
	bob.result(last)
}
