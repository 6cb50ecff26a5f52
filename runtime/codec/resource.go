package codec

import (
	"encoding/json"

	"github.com/toolgen-dev/toolgen/runtime"
)

// BytesResult returns the result of a resource whose contents are data.
func BytesResult(err error, data []byte) (runtime.Result, error) {
	return MediaResult(err, runtime.Media{Data: data})
}

// MediaResult returns the result of a resource whose contents have a media type of their own.
func MediaResult(err error, media runtime.Media) (runtime.Result, error) {
	if err != nil {
		return runtime.Result{}, err
	}
	return runtime.Result{Media: []runtime.Media{media}}, nil
}

// MessagesResult returns the result of a prompt that gives messages.
func MessagesResult(err error, messages []runtime.PromptMessage) (runtime.Result, error) {
	if err != nil {
		return runtime.Result{}, err
	}
	data, err := json.Marshal(messages)
	return runtime.Result{JSON: data}, err
}
