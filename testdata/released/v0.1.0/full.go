//go:build !lite

package released

// Edition is a tool under a build constraint.
//
//toolgen:tool
func Edition() string { return "full" }
