// Package mcptool serves a toolset over the Model Context Protocol, and imports the tools of other servers.
//
// [Add] puts a toolset on a server of the official SDK. [ServeStdio], [Serve] and [Handler] connect
// that server to clients. [Import] goes the other way, and makes a server's tools a [runtime.Source].
//
// Both directions speak both generations of the protocol: the one with sessions, up
// to 2025-11-25, and the stateless one that began with 2026-07-28.
package mcptool

const (
	lastWithSessions = "2025-11-25"
	firstStateless   = "2026-07-28"
)
