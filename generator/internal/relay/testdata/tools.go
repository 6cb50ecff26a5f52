package tools

import (
	"context"
	"errors"
	"os"

	"github.com/toolgen-dev/toolgen/runtime"
)

var meeting = make(chan string)

// Meet swaps names with another call.
//
//toolgen:tool readonly
func Meet(name string) string {
	select {
	case meeting <- name:
		return <-meeting
	case other := <-meeting:
		meeting <- name
		return other
	}
}

// Wait reports that it has begun, and after it is cancelled meets another call.
//
//toolgen:tool
func Wait(ctx *runtime.Context) {
	ctx.Progress(1, 0, runtime.ScopeOf(ctx)+" "+ctx.CallID)
	<-ctx.Done()
	Meet("cancelled")
}

var attempts int

// Flaky always fails.
//
//toolgen:tool retries=2 retry_interval=1ms
func Flaky() error {
	attempts++
	return runtime.Transient(errors.New("try later"))
}

// Attempts counts the runs of Flaky.
//
//toolgen:tool sequential
func Attempts() int { return attempts }

// Slow outstays its limit.
//
//toolgen:tool timeout=1ms
func Slow(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

// Pay pays an amount.
//
//toolgen:tool approval
//toolgen:param pin ask
func Pay(amount, pin int) int { return amount + pin }

// Quit ends the process.
//
//toolgen:tool
func Quit() { os.Exit(9) }

// Touch announces a change.
//
//toolgen:tool
func Touch(ctx context.Context, uri string) {
	runtime.ResourceChanged(ctx, uri)
	runtime.SharedResourceChanged(uri)
	runtime.ListsChanged()
}
