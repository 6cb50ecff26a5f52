package servertest

import (
	"net"
	"testing"
)

// HangUp stands in for a server that is going down: it closes each connection unanswered. It returns its address.
func HangUp(t testing.TB) (addr string) {
	t.Helper()
	listener, err := net.Listen("tcp", Addr("0"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = conn.Read(make([]byte, 1)) // The client has begun to send.
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}
