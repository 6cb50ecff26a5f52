// Package builtinflow tests the built-in tools as the nodes of flows.
package builtinflow
