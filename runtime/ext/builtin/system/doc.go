// Package system has the tools getenv and current_time.
//
// getenv masks the whole value of a variable whose name hints at a credential, and in any other value a password in a
// URL, a pair such as password=… or a private key. That guards against accidents only: a secret under a plain name is shown, so
// do not give this tool to a model that must see none.
//
// current_time has the IANA zone database built in, for hosts that lack one.
package system

//go:generate go tool toolgen
