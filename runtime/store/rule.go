package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Rule says why a decision may not be made, or returns nil. The decision's By names who makes it,
// and [runtime.CallerOf] has the rest. An inline approver's answer that is refused leaves the call paused for someone else.
type Rule func(ctx context.Context, request Request, decision runtime.Decision) error

// NotRequester is the rule that nobody lets their own call go on, and neither does anyone unnamed.
// They may deny it, and give the input that it asks them for.
func NotRequester(_ context.Context, r Request, d runtime.Decision) error {
	switch {
	case isOwnBusiness(r, d):
		return nil
	case d.By == "":
		return errors.New("the decision does not say who made it")
	case d.By == r.Requester:
		return errors.New("someone other than the requester must decide")
	}
	return nil
}

// Holders returns the rule that only a caller with the permission decides.
// The requester may still deny their call, and give the input that it asks them for.
func Holders(permission string) Rule {
	return func(ctx context.Context, r Request, d runtime.Decision) error {
		if caller := runtime.CallerOf(ctx); caller.Subject == d.By && slices.Contains(caller.Permissions, permission) || isOwnBusiness(r, d) {
			return nil
		}
		return fmt.Errorf("only a holder of %s may decide", permission)
	}
}

// isOwnBusiness reports whether it is the requester who withdraws their call, or answers its question.
func isOwnBusiness(r Request, d runtime.Decision) bool {
	return (d.By == r.Requester || d.By == "") && !r.IsInquiry() && (d.Deny || !r.Approval && !r.External && d.Args == nil)
}

// All returns the rule that each of rules must pass.
func All(rules ...Rule) Rule {
	return func(ctx context.Context, r Request, d runtime.Decision) error {
		for _, rule := range rules {
			if err := rule(ctx, r, d); err != nil {
				return err
			}
		}
		return nil
	}
}
