package together

import "runtime"

// GrowStack takes a new goroutine's stack to 8 KiB while it is empty. Nearly every call outgrows the first
// 2 KiB, and moving a stack that is full of frames takes a quarter of a small call's time in a toolset.
//
//go:noinline
func GrowStack() {
	var room [4 << 10]byte
	runtime.KeepAlive(&room)
}

// GrowServerStack is [GrowStack] for the goroutine of an MCP request, which has the SDK's frames and the server's above the call's.
//
//go:noinline
func GrowServerStack() {
	var room [8 << 10]byte
	runtime.KeepAlive(&room)
}
