// Package system has the tools getenv and current_time.
//
// getenv reads only the variables that allowed_variables names, and a few harmless ones. Of those, it masks the whole
// value of one whose name hints at a credential, and in any other value a password in a URL, a pair such as password=… or
// a private key. A secret under a plain name is shown if it is allowed, so prefer names to wide patterns.
//
// current_time has the IANA zone database built in, for hosts that lack one.
package system

//go:generate toolgen
