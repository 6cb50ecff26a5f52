package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A PermissionError is the cause of a [Denied] call whose [Caller] lacks a permission that the tool requires.
//
// A tool requires every permission that is named in its directive, in its package's or toolset's defaults, and in
// tools.yaml. None of these can lift another's. A caller who lacks one does not see the tool, and a call by name is
// denied before any guard, approval or cache. Over MCP's HTTP transport, that is a 403 with an insufficient_scope
// challenge.
//
// An agent's tools and a flow's nodes run as the same caller, and each is checked as it runs. Stored work and a
// flow's run keep the caller who began them, with the permissions that they had then. An approver lends none of
// their own. Without a store, [Toolset.Resume] checks the caller in its own context.
type PermissionError struct {
	// Required are all that the tool requires, and Missing those of them that the caller lacks.
	Required, Missing []string
}

func (e *PermissionError) Error() string {
	return "the caller lacks the permission " + strings.Join(e.Missing, " and ")
}

// permits reports whether the caller in ctx holds all that the tool requires.
func (t *Tool) permits(ctx context.Context) bool {
	for _, permission := range t.Config.Requires {
		if !CallerOf(ctx).Has(permission) {
			return false
		}
	}
	return true
}

// forbidden returns the error for a caller whom the tool does not permit.
func (t *Tool) forbidden(ctx context.Context) *CallError {
	required := slices.Clone(t.Config.Requires)
	missing := slices.DeleteFunc(slices.Clone(required), CallerOf(ctx).Has)
	return &CallError{Kind: Denied, Tool: t.Name, Err: Permanent(&PermissionError{required, missing})}
}

// lookupKey marks a listing that is made to find a tool. It has those that the caller may not use too,
// from nested toolsets as well, so that the refusal can name the permission.
type lookupKey struct{}

// requiresSetting only ever adds, so that neither a tool nor a host's file can drop what another has demanded.
func requiresSetting() setting {
	return setting{
		syntax: "PERMISSION,...", example: "orders:write",
		get: func(c *Config) string { return strings.Join(union(c.Requires, nil), ",") },
		set: func(c *Config, text string) error {
			permissions := strings.Split(text, ",")
			if slices.ContainsFunc(permissions, isBadPermission) {
				return errPermissions
			}
			c.Requires = union(c.Requires, permissions)
			return nil
		},
		inherit: func(c, defaults *Config) { c.Requires = union(c.Requires, defaults.Requires) },
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

var errPermissions = errors.New("want permissions such as orders:read,orders:write, in ASCII with no space, double quote or backslash")

// isBadPermission allows what OAuth allows in a scope, but for the comma.
func isBadPermission(name string) bool {
	return name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' || r == ',' })
}

func checkPermissions(names []string) error {
	if i := slices.IndexFunc(names, isBadPermission); i >= 0 {
		return fmt.Errorf("its Requires has %q; want one permission in each item, in ASCII with no space, comma, double quote or backslash", names[i])
	}
	return nil
}

// dropsPermission is the harm of a change to Requires.
func dropsPermission(old, now *Config) string {
	if slices.ContainsFunc(old.Requires, func(name string) bool { return !slices.Contains(now.Requires, name) }) {
		return "callers who were refused may run it"
	}
	return ""
}
