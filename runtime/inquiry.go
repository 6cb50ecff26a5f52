package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"
)

// An inquiry asks for input, not for approval, so that an approver who approves everything cannot repeat a write.
// Its schema is flat, as the forms of MCP clients must be.
const inquirySchema = `{"type":"object","properties":{` +
	`"action":{"type":"string","enum":["run_again","use_result","fail"],"description":"The call may have taken effect, so check that before you choose."},` +
	`"result":{"type":"string","description":"For use_result, what the call gave, as JSON."}},"required":["action"],"additionalProperties":false}`

// Inquiry returns the nth request that asks what to do about a call which may or may not have taken effect.
// Answer it with [RunAgain], [UseResult], or [Deny] to fail the call.
func Inquiry(call Call, n int) Request {
	return Request{ID: fmt.Sprintf("%s:unknown-%d", call.ID, n), Tool: call.Name, Args: call.Args, InputSchema: json.RawMessage(inquirySchema)}
}

var inquiryID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`:unknown-\d+$`) })

// IsInquiry reports whether the request comes from [Inquiry].
func (r Request) IsInquiry() bool {
	return r.InputSchema != nil && !r.Approval && !r.External && inquiryID().MatchString(r.ID)
}

type verdict struct {
	Action string `json:"action"`
	Result string `json:"result,omitempty"`
}

const (
	runAgain  = "run_again"
	useResult = "use_result"
	giveUp    = "fail"
)

// RunAgain returns the decision that starts a call of unknown outcome once more.
func RunAgain(id string) Decision { return verdict{Action: runAgain}.decision(id) }

// UseResult returns the decision that takes a call of unknown outcome as done, with that result.
func UseResult(id string, result json.RawMessage) Decision {
	return verdict{useResult, string(result)}.decision(id)
}

func (v verdict) decision(id string) Decision {
	input, _ := json.Marshal(v) // strings always can be
	return Decision{ID: id, Input: input}
}

// Verdict reads the decision as the answer to an inquiry: to run the call again, to take result as its result, or with neither to fail it.
func (d Decision) Verdict() (again bool, result json.RawMessage, err error) {
	var v verdict
	switch {
	case d.Deny && !d.Approve:
		return false, nil, nil
	case d.Deny || json.Unmarshal(d.Input, &v) != nil || v.Action != runAgain && v.Action != useResult && v.Action != giveUp:
		return false, nil, errors.New("the call may have taken effect; choose the action run_again, use_result or fail")
	case v.Action == useResult && !json.Valid([]byte(v.Result)):
		return false, nil, errors.New("use_result needs a result, as JSON; write null for none")
	case v.Action != useResult && v.Result != "":
		return false, nil, errors.New("a result goes only with use_result")
	}
	return v.Action == runAgain, rawJSON(v.Result), nil
}
