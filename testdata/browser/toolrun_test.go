//go:build integration

package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var buildToolrun = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-C", "../../runtime/ext/cmd/toolrun", "-ldflags=-s -w", "-o", programs).CombinedOutput()
})

// scriptedModel answers a prompt with a sum, the sum's result with a write, and that with the number of messages so far.
func scriptedModel(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct {
			Role string
			Call string `json:"tool_call_id"`
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	call := func(words, tool, args string) string {
		return fmt.Sprintf(`{"content":%q,"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%[2]q,"arguments":%q}}]}`, words, tool, args)
	}
	delta, finish := fmt.Sprintf(`{"content":"It is <b>42</b>, after %d messages."}`, len(request.Messages)), "stop"
	switch last := request.Messages[len(request.Messages)-1]; {
	case last.Role == "user":
		delta, finish = call("I will work that out.", "calculator", `{"expression":"6 * 7"}`), "tool_calls"
	case last.Call == "calculator":
		delta, finish = call("", "write_file", `{"path":"answer.txt","content":"42"}`), "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"choices":[{"index":0,"delta":%s,"finish_reason":%q}],"usage":{"prompt_tokens":90,"completion_tokens":10}}`, delta, finish)
	fmt.Fprint(w, "\n\ndata: [DONE]\n\n")
}

func openDesk(t *testing.T) (project, *page) {
	t.Helper()
	if out, err := buildToolrun(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	model := httptest.NewServer(http.HandlerFunc(scriptedModel))
	t.Cleanup(model.Close)
	t.Setenv("MODEL_URL", model.URL)
	t.Setenv("MODEL_KEY", "quiet-heron-41")
	desk := project{t, t.TempDir()}
	check(t, os.CopyFS(desk.dir, os.DirFS("testdata/desk")))
	url, _ := desk.dev("toolrun")
	return desk, open(t, url)
}

func TestIntegrationToolrunChat(t *testing.T) {
	desk, p := openDesk(t)
	p.see("tools.yaml:2")
	p.try("calculator")
	p.write("expression", "2 + 3")
	p.click("Run")
	p.see("Succeeded")
	p.try("write_file")
	p.write("path", "tried.txt")
	p.write("content", "tried")
	p.click("Run")
	p.click("Approve")
	p.see("Succeeded")
	if written := desk.read("tried.txt"); written != "tried" {
		t.Errorf("the file holds %q", written)
	}

	p.click("Chat")
	p.see("Talk to clerk")
	p.write("Message", "Work out 6 times 7, and write it down."+kb.Enter)
	p.see("I will work that out.", "Succeeded", "Waiting for you", "Needs approval", "answer.txt")
	p.holds("Message", "")
	p.inspect("chat-paused")

	desk.edit("tools.yaml", "type: calculator", "type: calculater")
	p.click("Show the problems")
	p.see("tools.yaml:2:11", `did you mean "calculator"?`, "- type: calculater")
	p.inspect("toolrun-problems")
	desk.edit("tools.yaml", "type: calculater", "type: calculator\n  - type: current_time")
	p.seeNo("The source has")

	p.click("Inbox")
	p.see("Write file", "agent clerk")
	p.inspect("toolrun-inbox")
	p.click("Approve")
	p.see("Approved by")
	p.click("Chat")
	p.see("It is <b>42</b>, after 6 messages.", "300 tokens")
	if written := desk.read("answer.txt"); written != "42" {
		t.Errorf("the file holds %q", written)
	}

	p.write("Message", "Once more, with quiet-heron-41."+kb.Enter)
	p.click("Deny…")
	p.click("Deny")
	p.see("Denied", "after 12 messages.")
	p.do(chromedp.Reload())
	p.see("Once more, with ${MODEL_KEY}.")
	eval[bool](p, `document.querySelector(".chat-call").open = true`)
	p.inspect("chat")

	p.write("Message", "And again."+kb.Enter)
	p.see("Needs approval")
	p.click("Stop")
	p.see("it was cancelled", "Not run")
	p.click("New conversation")
	p.see("Talk to clerk")
}

func (p *page) nodeIs(name, state string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector('.flow-node[aria-label^="%s,"]')?.dataset.state === %q`, name, state))
}

func TestIntegrationToolrunFlows(t *testing.T) {
	_, p := openDesk(t)
	p.click("Flows")
	p.see("Works out a refund", "otherwise")
	p.click("JSON")
	p.write("Input as JSON", `{"sun": "1"}`)
	p.click("Run")
	p.see("Did not start", "sun")
	p.write("Input as JSON", `{}`)
	p.click("Form")
	p.write("sum", "1 +")
	p.click("Run")
	p.nodeIs("total", "failed")
	p.see("Retry")
	p.inspect("flows-failed")

	p.write("sum", "70 * 2")
	p.click("Run")
	p.nodeIs("review", "paused")
	p.nodeIs("total", "done")
	p.see("Who has checked 140?", "Needs an answer")
	p.inspect("flows-paused")
	p.write("Checker", "the owner")
	p.click("Send")
	p.nodeIs("parts", "done")
	p.nodeIs("wait", "skipped")
	p.see("2 of 2 done", `"total"`)
	p.inspect("flows")

	p.click("Run")
	p.nodeIs("review", "paused")
	p.click("Abort")
	p.see("Aborted")
	p.seeNo("Needs an answer")

	p.write("sum", "2")
	p.click("Run")
	p.nodeIs("review", "skipped")
	p.nodeIs("wait", "done")
}
