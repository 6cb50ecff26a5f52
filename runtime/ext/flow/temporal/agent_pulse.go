package temporal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

// A pulse keeps a step's progress in its heartbeats, which Temporal hands to the next attempt. They all go through
// the client: the activity's own are sent late, so that one could replace a newer, and do not tell whether the server has them.
type pulse struct {
	ctx    context.Context
	client client.Client
	stop   func()
	// silence ends the step's context once the server may have given the step to another worker.
	silence *time.Timer

	mu       sync.Mutex // held while one is sent
	progress json.RawMessage
	failure  error // the first. That heartbeat may yet arrive and replace a later one, so nothing counts as saved after it.
}

// startPulse returns the step's context. The pulse outlasts that, so that a call which is slow to end is not taken for dead.
func startPulse(ctx context.Context, c client.Client, saved json.RawMessage) (context.Context, *pulse) {
	timeout := activity.GetInfo(ctx).HeartbeatTimeout
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	ctx, giveUp := context.WithCancel(ctx)
	p := &pulse{ctx: beating, client: c, progress: saved, silence: time.AfterFunc(timeout, giveUp)}
	p.stop = func() { stop(); giveUp(); p.silence.Stop() }
	go every(beating, max(timeout/5, time.Millisecond), p.beat)
	return ctx, p
}

var errProgressTooLarge = errors.New("what a step must save of the conversation is too large")

func (p *pulse) save(progress json.RawMessage) error {
	if err := within(len(progress)); err != nil {
		return fmt.Errorf("%w: %w", errProgressTooLarge, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failure == nil {
		p.progress = progress
		p.send()
	}
	return p.failure
}

func (p *pulse) beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.send()
}

func (p *pulse) hasFailed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failure != nil
}

func (p *pulse) send() {
	info := activity.GetInfo(p.ctx)
	beat := client.RecordActivityHeartbeatOptions{
		TaskToken: info.TaskToken, WorkflowID: info.WorkflowExecution.ID, WorkflowType: agentName, ActivityType: stepName, TaskQueue: info.TaskQueue,
	}
	if p.progress != nil {
		beat.Details = []any{p.progress}
	}
	err := p.client.RecordActivityHeartbeatWithOptions(p.ctx, beat)
	if err == nil {
		p.silence.Reset(info.HeartbeatTimeout)
		return
	}
	p.failure = cmp.Or(p.failure, fmt.Errorf("save the step: %w", err))
	if is[*serviceerror.NotFound](err) || temporal.IsCanceledError(err) || errors.Is(err, activity.ErrActivityPaused) || errors.Is(err, activity.ErrActivityReset) {
		p.silence.Reset(0)
	}
}
