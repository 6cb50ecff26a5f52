//go:build integration

package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
)

// A service has an inbox under a path of its own, at which "manager" is signed in.
type service struct {
	t               *testing.T
	store           *store.Store
	set             *runtime.Toolset
	ran             chan string // the arguments of each refund
	cutOff          context.CancelFunc
	signedOut, down atomic.Bool
}

func openInbox(t *testing.T) (*service, *page) {
	t.Helper()
	s := &service{t: t, store: store.InMemory(store.Config{MayDecide: store.NotRequester}), ran: make(chan string, 10)}
	gated := runtime.Config{Approval: new(true)}
	refund := runtime.NewTool(runtime.Tool{
		Name: "refund_order", Config: gated,
		InputSchema: json.RawMessage(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`),
	}, func(args json.RawMessage) error {
		if strings.Contains(string(args), `"amount":-`) {
			return errors.New("amount: want at least 0")
		}
		return nil
	}, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		s.ran <- string(args)
		return runtime.TextResult("The order is refunded."), nil
	})
	charge := runtime.NewTool(runtime.Tool{Name: "charge_card", Config: gated}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		s.cutOff()
		<-ctx.Done()
		return runtime.Result{}, ctx.Err()
	})
	count := runtime.NewTool(runtime.Tool{Name: "count_stock", Config: runtime.Config{External: new(true)}}, nil, nil)
	var err error
	s.set, err = runtime.NewToolset([]*runtime.Tool{refund, charge, count}, s.store.Keep("shop"), runtime.PauseLifetime(48*time.Hour))
	check(t, err)
	inbox := http.StripPrefix("/back/office", approvalhttp.Inbox(s.store, func(*http.Request) (approvalhttp.Access, error) {
		if s.signedOut.Load() {
			return approvalhttp.Access{}, errors.New("no session")
		}
		return approvalhttp.Access{Caller: runtime.Caller{Subject: "manager"}, AllScopes: true}, nil
	}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		inbox.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p := open(t, server.URL+"/back/office")
	p.do(chromedp.EmulateViewport(390, 844))
	return s, p
}

// ask makes a call that pauses, and returns its request.
func (s *service) ask(who, tool, args string) store.Request {
	s.t.Helper()
	ctx := runtime.WithCaller(runtime.WithScope(s.t.Context(), "shop"), runtime.Caller{Subject: who})
	batch, err := s.set.Run(ctx, []runtime.Call{{ID: "c", Name: tool, Args: []byte(args)}})
	check(s.t, err)
	return s.work(batch.Work()).Requests[0]
}

func (s *service) work(id string) *store.Work {
	s.t.Helper()
	work, err := s.store.Work(s.t.Context(), id)
	check(s.t, err)
	return work
}

// clearCards removes the cards that have closed, as a visit to another tab does.
func (p *page) clearCards() {
	p.t.Helper()
	p.click("Decided")
	p.click("Waiting")
}

func TestIntegrationInbox(t *testing.T) {
	s, p := openInbox(t)
	p.see("Nothing is waiting", "Signed in as manager")
	p.inspect("inbox-empty")

	s.ask("support", "refund_order", `{"order_id":9007199254740993,"amount":49.90,"notify":true,"pin":"hunter2",
		"note":"<b>Broken</b> \u202egnp.exe","items":[{"sku":"MUG-1","quantity":2}]}`)
	p.see("Refund order", "Order id", "9007199254740993", "<b>Broken</b> ⟨U+202E⟩gnp.exe", "support", "in 2 days", "***")
	p.seeNo("hunter2")
	p.inspect("inbox-phone")
	p.click("Edit")
	p.write("Amount", "-1")
	p.click("Approve with changes")
	p.see("could not be used", "want at least 0")
	p.inspect("inbox-edit")
	p.write("Amount", "20")
	p.click("Approve with changes")
	p.see("Approved by manager", "The order is refunded.")
	args := <-s.ran
	for _, want := range []string{`"order_id":9007199254740993`, `"amount":20`, `"pin":"hunter2"`, `"quantity":2`} {
		if !strings.Contains(args, want) {
			t.Errorf("the call ran with %s, which lacks %s", args, want)
		}
	}
	p.clearCards()

	s.ask("manager", "refund_order", `{"order_id":2}`)
	p.click("Approve")
	p.see("You may not decide this: someone other than the requester must decide")
	p.click("Deny…")
	p.press("It is my own")
	p.inspect("inbox-deny")
	p.press(kb.Tab + kb.Enter)
	p.see("Denied by manager: It is my own")
	p.clearCards()

	taken := s.ask("support", "refund_order", `{"order_id":3}`)
	outside := s.ask("support", "count_stock", `{"sku":"MUG-1"}`)
	p.see("Needs approval", "Needs a result")
	p.write("Result", "12 on the shelf")
	_, err := s.store.Decide(t.Context(), runtime.Decision{ID: taken.ID, Deny: true, By: "owner"})
	check(t, err)
	p.see("This was decided elsewhere. Denied by owner.")
	p.do(chromedp.EmulateViewport(1280, 800))
	p.inspect("inbox-wide")
	p.do(chromedp.EmulateViewport(390, 844))
	p.click("Send")
	p.see("Answered by manager")
	if output := s.work(outside.Work).Output; output != "12 on the shelf" {
		t.Errorf("the external result is %q", output)
	}

	p.click("Decided")
	p.until(`[...document.querySelectorAll("article h2")].map(e => e.textContent).join() === "Count stock,Refund order,Refund order,Refund order"`)
	p.inspect("inbox-decided")
	p.click("Log")
	p.see("Amount changed by manager", "Requested by support", "Succeeded", "It is my own")
	p.inspect("inbox-log")
	if len(s.ran) > 0 {
		t.Errorf("a denied call ran with %s", <-s.ran)
	}
}

func TestIntegrationInboxTroubles(t *testing.T) {
	s, p := openInbox(t)
	var ctx context.Context
	ctx, s.cutOff = context.WithCancel(t.Context())
	charge := s.ask("support", "charge_card", `{"amount":5}`)
	if _, err := s.store.Decide(ctx, runtime.Decision{ID: charge.ID, Approve: true, By: "owner"}); !errors.Is(err, store.ErrInterrupted) {
		t.Fatalf("the call was not cut off: %v", err)
	}
	go s.store.Serve(t.Context())
	p.see("Needs checking", "may or may not have taken effect")
	p.inspect("inbox-doubt")
	p.click("It took effect…")
	p.press("Receipt 81")
	p.click("Mark as done")
	p.see("Answered by manager")
	if output := s.work(charge.Work).Output; output != "Receipt 81" {
		t.Errorf("the call's result is %q", output)
	}
	p.clearCards()

	// The list cannot be loaded, so the page learns of the other decision only from its own.
	late := s.ask("support", "refund_order", `{"order_id":4}`)
	p.see("Needs approval")
	eval[bool](p, `window.realFetch = fetch; window.fetch = (url, init) => url.search ? Promise.reject() : realFetch(url, init); true`)
	p.see("The server does not answer.")
	_, err := s.store.Decide(t.Context(), runtime.Decision{ID: late.ID, Deny: true, By: "owner"})
	check(t, err)
	p.click("Approve")
	p.see("Someone was quicker, so your answer was not used. Denied by owner.")
	p.inspect("inbox-late")
	eval[bool](p, `window.fetch = realFetch; true`)

	for order := range 60 {
		s.ask("support", "refund_order", fmt.Sprintf(`{"order_id":%d}`, 1000+order))
	}
	p.see("50+")
	p.click("Show more")
	p.see("1059")

	s.down.Store(true)
	p.see("unexpected answer (502)")
	s.down.Store(false)
	s.signedOut.Store(true)
	p.do(chromedp.Reload())
	p.see("You are not signed in")
	p.seeNo("Refund order")
	p.inspect("inbox-signed-out")
}
