package adapter_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

func TestWhichRefusalsEndNativeSearch(t *testing.T) {
	for _, test := range []struct {
		status     int
		text, want string
	}{
		{http.StatusBadRequest, "unknown field", "[true false false]"},
		{http.StatusBadRequest, "prompt is too long", "[true true]"},
		{http.StatusTooManyRequests, "slow down", "[true true]"},
	} {
		var search adapter.NativeSearch
		var sent []bool
		for range 2 {
			_, _ = search.Send(true, func(error) (int, string) { return test.status, test.text }, func(native bool) (agent.Reply, error) {
				if sent = append(sent, native); native {
					return agent.Reply{}, errors.New("refused")
				}
				return agent.Reply{}, nil
			})
		}
		if got := fmt.Sprint(sent); got != test.want {
			t.Errorf("%s: native in each request: got %s, want %s", test.text, got, test.want)
		}
	}
}
