package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// The SDK has no tasks. This file has their messages, as 2025-11-25 defines them and as the extension of 2026-07-28 does.

const (
	tasksExtension = "io.modelcontextprotocol/tasks"
	metaRelated    = "io.modelcontextprotocol/related-task"
	// metaCreated carries a new task from a tool's handler, whose result has a fixed type, to intercept.
	metaCreated = "toolgen/created"

	methodGet    = "tasks/get"
	methodCancel = "tasks/cancel"
	methodResult = "tasks/result" // only with sessions
	methodUpdate = "tasks/update" // only in the extension
)

type taskParams struct {
	mcp.ParamsBase
	TaskID         string                       `json:"taskId"`
	InputResponses map[string]*mcp.ElicitResult `json:"inputResponses,omitempty"`
}

type taskRequest = mcp.ServerRequest[*taskParams]

// A wireTask has the fields of both generations.
type wireTask struct {
	mcp.ResultBase
	ResultType string    `json:"resultType,omitempty"`
	TaskID     string    `json:"taskId,omitempty"`
	Status     string    `json:"status,omitempty"`
	Message    string    `json:"statusMessage,omitempty"`
	Created    time.Time `json:"createdAt,omitzero"`
	Updated    time.Time `json:"lastUpdatedAt,omitzero"`

	TTL  int64     `json:"ttl,omitempty"`
	Poll int64     `json:"pollInterval,omitempty"`
	Task *wireTask `json:"task,omitempty"`

	TTLMs         int64               `json:"ttlMs,omitempty"`
	PollMs        int64               `json:"pollIntervalMs,omitempty"`
	InputRequests mcp.InputRequestMap `json:"inputRequests,omitempty"`
	Result        json.RawMessage     `json:"result,omitempty"`
	Error         *jsonrpc.Error      `json:"error,omitempty"`
}

// addTaskMethods has the server take the methods. A request reaches these handlers only if no toolset has its task.
func addTaskMethods(server *mcp.Server) (err error) {
	for _, method := range []string{methodGet, methodCancel, methodResult, methodUpdate} {
		err = errors.Join(err, mcp.AddReceivingCustomMethod(server, method, func(context.Context, *mcp.ServerSession, *taskParams) (*wireTask, error) {
			return nil, invalidParams(errNoTask)
		}))
	}
	return err
}

// takesTasks reports whether a stateless client has declared the extension.
func (c *call) takesTasks() bool {
	if !c.stateless || c.takeOutcome != nil {
		return false
	}
	// This is on the way of every call, and ClientCapabilities would decode them all.
	declared, _ := c.req.Params.Meta[mcp.MetaKeyClientCapabilities].(map[string]any)
	extensions, _ := declared["extensions"].(map[string]any)
	return extensions[tasksExtension] != nil
}

// asksForTask reports whether a client with a session wants this call as a task.
func (c *call) asksForTask() bool {
	return !c.stateless && c.takeOutcome == nil && c.req.Params.Meta[metaAsked] != nil
}

func (c *call) wire(s *standing) *wireTask {
	w := &wireTask{TaskID: s.ID, Status: s.status, Created: s.Created.Truncate(time.Millisecond), Updated: s.Updated.Truncate(time.Millisecond)}
	switch {
	case s.waitsFor != "":
		w.Message = "It waits for " + s.waitsFor + "."
	case s.Progress != nil && s.Progress.Total > 0:
		w.Message = strings.TrimSpace(fmt.Sprintf("%g of %g. %s", s.Progress.Done, s.Progress.Total, s.Progress.Message))
	case s.Progress != nil:
		w.Message = s.Progress.Message
	}
	ttl, poll := s.Expires.Sub(s.Created).Milliseconds(), min(max(time.Since(s.Created)/10, slowCall), 5*time.Second).Milliseconds()
	if c.stateless {
		w.ResultType, w.TTLMs, w.PollMs = "complete", ttl, poll
		return w
	}
	if w.TTL, w.Poll = ttl, poll; s.status == completed && s.Result.Kind != "" {
		w.Status, w.Message = failedStatus, s.Result.Text
	}
	return w
}

// created returns what a tool's handler answers when its call has become a task.
func (c *call) created(t *task) *mcp.CallToolResult {
	w := c.wire(&standing{task: t, status: working})
	if c.stateless {
		w.ResultType = "task"
	} else {
		w = &wireTask{Task: w}
	}
	return &mcp.CallToolResult{Meta: mcp.Meta{metaCreated: w}}
}

// createdIn returns the task that a handler's result stands for, or else the result.
func createdIn(result mcp.Result) mcp.Result {
	if called, ok := result.(*mcp.CallToolResult); ok && called != nil {
		if w, ok := called.Meta[metaCreated].(*wireTask); ok {
			return w
		}
	}
	return result
}

// open returns one of the caller's tasks, if they still have its tool, and makes c its call.
func (c *call) open(ctx context.Context, id string) (*task, error) {
	t, err := c.tasks.get(ctx, id)
	if err != nil {
		return nil, err
	}
	if c.tool, err = c.set.Lookup(ctx, t.Tool); err != nil {
		if kind := runtime.KindOf(err); kind == runtime.UnknownTool || kind == runtime.Denied {
			challenge(ctx, err)
			return nil, invalidParams(err)
		}
		return nil, err
	}
	c.work = t.Work
	return t, nil
}

func (s *service) serveTask(ctx context.Context, method string, req *taskRequest, next mcp.MethodHandler) (mcp.Result, error) {
	if req.Params == nil {
		return nil, invalidParams(errors.New("the request has no taskId"))
	}
	c, via := s.newCall(asCall(req, req.Params.Meta)), streamOf(ctx)
	switch {
	case c.stateless && method == methodResult, !c.stateless && method == methodUpdate && (via == nil || !via.isAnswer):
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this version of the protocol has no " + method}
	case c.stateless && !c.takesTasks():
		return nil, &jsonrpc.Error{
			Code: mcp.CodeMissingRequiredClientCapabilities, Message: "the request must declare the extension " + tasksExtension,
			Data: json.RawMessage(`{"requiredCapabilities":{"extensions":{"` + tasksExtension + `":{}}}}`),
		}
	}
	own, release := untilShutdown(s.scoped(ctx, req, req.Params.TaskID))
	defer release()
	t, err := c.open(own, req.Params.TaskID)
	if errors.Is(err, errNoTask) {
		return next(ctx, method, req)
	}
	var result mcp.Result
	if err == nil {
		result, err = c.answerAbout(own, t, method, req.Params)
	}
	if err != nil {
		return nil, internalError(err)
	}
	return result, nil
}

func (c *call) answerAbout(ctx context.Context, t *task, method string, params *taskParams) (mcp.Result, error) {
	acknowledged := &wireTask{ResultType: "complete"}
	switch method {
	case methodResult:
		return c.await(ctx, t, positionOf(ctx, t))
	case methodUpdate:
		_, err := c.answer(ctx, t, params.InputResponses)
		if via := streamOf(ctx); via != nil && err == nil {
			via.accepted.Store(true)
		}
		return acknowledged, err
	case methodCancel:
		before, err := c.standingOf(ctx, t)
		if err == nil {
			t, err = c.tasks.cancel(ctx, t.ID)
		}
		switch {
		case err != nil || c.stateless:
			return acknowledged, err
		case before.hasEnded() || !t.Cancelled:
			return nil, invalidParams(errors.New("the task has ended, and cannot be cancelled"))
		}
	}
	s, err := c.look(ctx, t)
	if err != nil {
		return nil, err
	}
	return c.detail(ctx, s)
}

// detail returns the task with its questions or its result, where the extension has those.
func (c *call) detail(ctx context.Context, s *standing) (w *wireTask, err error) {
	switch w = c.wire(s); {
	case c.stateless && s.status == inputRequired:
		w.InputRequests, err = c.questionsOf(ctx, s)
	case c.stateless && s.status == completed && s.Result.Kind == runtime.Panic: // the server's fault, and not the tool's answer
		w.Status, w.Message, w.Error = failedStatus, s.Result.Text, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: s.Result.Text}
	case c.stateless && s.status == completed:
		if w.Result, err = json.Marshal(c.resultOf(s.task)); err == nil { // the SDK lets nobody else set the type
			w.Result = slices.Concat([]byte(`{"resultType":"complete",`), w.Result[1:])
		}
	}
	return w, err
}

// internalError returns err as it is if it has a code already.
func internalError(err error) *jsonrpc.Error {
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return coded
	}
	if errors.Is(err, errNoTask) {
		return invalidParams(err)
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: masked(err).Error()}
}
