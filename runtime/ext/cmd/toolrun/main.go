// Toolrun lists, calls and serves the tools of a tools.yaml, and runs its agents and flows.
//
// Run "toolrun help" for its commands, and "toolrun types" for the tools that a file can name.
package main

import (
	_ "github.com/toolgen-dev/toolgen/runtime/ext/builtin" // The types that a file can name.
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

func main() { host.Main() }
