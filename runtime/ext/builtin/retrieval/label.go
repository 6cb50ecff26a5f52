package retrieval

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/store"
)

const (
	// sourceKey is the label that every source has, with its id.
	sourceKey = "source_id"

	maxLabelBytes = 2000 // bytes of a key and a value, which PostgreSQL must fit into an index
	maxValues     = 100  // of one key
)

// labels reads metadata or a filter. Values are compared as text, so 2024 and "2024" are the same.
func labels(what string, fields map[string]any) (conditions []store.Condition, err error) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		values, ok := texts(fields[key])
		if !ok || len(values) > maxValues {
			return nil, fmt.Errorf("%s: %q must be a string, a number, a boolean, or a list of up to %d of those", what, key, maxValues)
		}
		if slices.ContainsFunc(values, func(value string) bool { return len(key)+len(value) > maxLabelBytes }) {
			return nil, fmt.Errorf("%s: %.50q and its value have more than %d bytes", what, key, maxLabelBytes)
		}
		conditions = append(conditions, store.Condition{Key: key, Values: values})
	}
	return conditions, nil
}

// texts goes by way of JSON, so that a Go caller's ints and typed slices are like a model's values.
func texts(value any) (values []string, ok bool) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, false
	}
	items := []json.RawMessage{data}
	if data[0] == '[' && json.Unmarshal(data, &items) != nil {
		return nil, false
	}
	for _, item := range items {
		text := string(item)
		if text == "null" || text[0] == '[' || text[0] == '{' || text[0] == '"' && json.Unmarshal(item, &text) != nil {
			return nil, false
		}
		values = append(values, text)
	}
	return values, true
}

func filterConditions(filter map[string]any) ([]store.Condition, error) {
	conditions, err := labels("filter", filter)
	for _, condition := range conditions {
		if len(condition.Values) == 0 {
			return nil, fmt.Errorf("filter: the list for %q is empty, so nothing would match", condition.Key)
		}
	}
	return conditions, err
}
