package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
)

const callReply = `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[
	{"id":"call_1","type":"function","function":{"name":"order_status","arguments":"{\"order\":7}"}}]}}]}`

// standIn serves Chat Completions. It calls order_status, and then answers with that tool's result.
func standIn() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct{ Role, Content string }
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) == 0 {
			http.Error(w, "want a request with messages", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		last := request.Messages[len(request.Messages)-1]
		if last.Role != "tool" {
			fmt.Fprint(w, callReply)
			return
		}
		answer, _ := json.Marshal("I checked. " + last.Content) // a string always encodes
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%s}}]}`, answer)
	}))
}
