package openapitool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

// An exchange is one attempt at a call.
type exchange struct {
	*endpoint
	ctx        context.Context
	hidden     secrets  // the service's, and this call's tokens
	answered   *url.URL // where the last request went
	redirected bool
	seeOther   string // where a 303 led
}

func (e *endpoint) call(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
	x := &exchange{endpoint: e, ctx: ctx, hidden: e.secrets}
	resp, token, err := x.send(args, "")
	// A token may end before its time, or have none. A request that it did not admit has done nothing.
	if err == nil && e.tokens != nil && resp.StatusCode == http.StatusUnauthorized && !x.redirected {
		resp.Body.Close()
		resp, _, err = x.send(args, token)
	}
	if err != nil {
		return runtime.Result{}, err
	}
	defer resp.Body.Close()
	return x.read(resp, args)
}

// send makes the request, with another access token than the refused one if it needs any.
func (x *exchange) send(args json.RawMessage, refused string) (resp *http.Response, token string, err error) {
	settings := x.configured
	if x.tokens != nil {
		if token, err = x.token(x.ctx, refused); err != nil {
			return nil, "", err
		}
		settings, x.hidden = append(slices.Clip(settings), setting{inHeader, "Authorization", "Bearer " + token}), x.hidden.with(token)
	}
	req, err := x.request(x.ctx, args, settings)
	if err != nil {
		return nil, "", err
	}
	client := x.client
	client.CheckRedirect, x.answered = x.follow, req.URL
	if resp, err = client.Do(req); err != nil {
		return nil, "", x.unanswered(withoutURL(err))
	}
	return resp, token, nil
}

func (x *exchange) follow(next *http.Request, via []*http.Request) error {
	x.redirected = true
	if next.Response.StatusCode == http.StatusSeeOther {
		x.seeOther = next.Response.Header.Get("Location")
	}
	err := httpcall.FollowOrigin(next, via)
	if err == nil {
		x.answered = next.URL
	}
	return err
}

// repeatable goes by the tool's policies, so that a host can vouch for a POST.
func (x *exchange) repeatable() bool {
	tool := runtime.ContextOf(x.ctx).Tool
	return tool.Config.ReadOnly || tool.Config.Idempotent
}

// unanswered marks the error of a request that may have done its work, unless it never left.
func (x *exchange) unanswered(err error) error {
	mark := runtime.MarkOf(err)
	network, _ := errors.AsType[*net.OpError](err)
	if text := x.hidden.redact(err.Error(), shortestInError); text != err.Error() {
		err = errors.New(text)
	}
	switch {
	case x.seeOther != "" && !x.repeatable():
		return runtime.InDoubt(fmt.Errorf("the request was received, so do not repeat it, but its redirect failed: %w", err))
	case mark == runtime.MarkPermanent:
		return runtime.Permanent(err)
	case x.ctx.Err() != nil:
		return err
	case x.repeatable() || network != nil && network.Op == "dial" && !x.redirected:
		return runtime.Transient(err)
	}
	return httpcall.InDoubt(err)
}

// refused marks the error for a status. One with no mark is retried only if the host has asked for retries.
func (x *exchange) refused(resp *http.Response, err error) error {
	switch {
	case !x.safe && x.seeOther == "" && httpcall.DropsWrite(x.method, resp):
		return httpcall.InDoubt(fmt.Errorf("the redirect was not followed, as it would turn the %s into a GET: %w", x.method, err))
	case !x.repeatable() && (resp.StatusCode >= 500 && resp.StatusCode != http.StatusNotImplemented || x.redirected):
		return runtime.InDoubt(err) // After a redirect, even a refusal is not that of the write.
	case !httpcall.IsTransient(resp.StatusCode):
		return runtime.Permanent(err)
	case !x.repeatable():
		return err
	}
	return httpcall.Retry(resp, err)
}
