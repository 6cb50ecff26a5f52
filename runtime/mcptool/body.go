package mcptool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// readBody returns a request's body, or refuses the request as the SDK would.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) (body []byte, ok bool) {
	if limit > 0 {
		r.Body = http.MaxBytesReader(w, r.Body, limit)
	}
	body, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("request body exceeds %d bytes", limit), http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "failed to read body", http.StatusBadRequest)
	}
	return body, err == nil
}

func setBody(r *http.Request, body []byte) {
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
}

// withTaskMarked returns a session's message as the SDK must get it: see markTask.
func withTaskMarked(body []byte) []byte {
	if !mayAskForTask(body) {
		return body
	}
	message, _ := jsonrpc.DecodeMessage(body) // the SDK refuses what is no message
	if req, ok := message.(*jsonrpc.Request); ok && markTask(req) {
		if marked, err := jsonrpc.EncodeMessage(req); err == nil {
			return marked
		}
	}
	return body
}

// checkTaskHeader refuses a stateless request about a task unless its header Mcp-Name names that task, which balancers go by.
func checkTaskHeader(w http.ResponseWriter, r *http.Request, limit int64) (ok bool) {
	if method := r.Header.Get(headerMethod); !strings.HasPrefix(method, "tasks/") || method == methodResult {
		return true
	}
	body, ok := readBody(w, r, limit)
	if !ok {
		return false
	}
	setBody(r, body)
	message, _ := jsonrpc.DecodeMessage(body) // the SDK refuses what is no message
	req, ok := message.(*jsonrpc.Request)
	var params taskParams
	if !ok || json.Unmarshal(req.Params, &params) != nil || params.TaskID == r.Header.Get("Mcp-Name") {
		return true
	}
	refusal := &jsonrpc.Error{Code: mcp.CodeHeaderMismatch, Message: "the header Mcp-Name must be the request's taskId"}
	data, _ := jsonrpc.EncodeMessage(&jsonrpc.Response{ID: req.ID, Error: refusal}) // of strings and numbers
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = w.Write(data) // the client may have left
	return false
}
