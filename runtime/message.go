package runtime

import (
	"encoding/json"
	"fmt"
)

// Version 2 adds the view. A message with none is written in version 1, as the checksums of stored runs cover that form.
const plainMessageVersion, messageVersion = 1, 2

// As in a batch, JSON is kept in strings, so that a provider gets its turn back byte for byte.
type (
	storedMessage struct {
		Version  int             `json:"version"`
		Role     Role            `json:"role"`
		Text     string          `json:"text,omitempty"`
		Calls    []storedCall    `json:"calls,omitempty"`
		Outcomes []storedOutcome `json:"outcomes,omitempty"`
		Provider string          `json:"provider,omitempty"`
		Raw      string          `json:"raw,omitempty"`
		View     *View           `json:"view,omitempty"`
	}
	storedCall struct {
		ID   string `json:"id"`
		Name string `json:"name"`
		Args string `json:"args"`
	}
)

// MarshalJSON returns the message as versioned JSON. Of an outcome's error it keeps the kind, the mark and the text.
func (m Message) MarshalJSON() ([]byte, error) {
	stored := storedMessage{Version: plainMessageVersion, Role: m.Role, Text: m.Text, Provider: m.Provider, Raw: string(m.Raw), View: m.View}
	if m.View != nil {
		stored.Version = messageVersion
	}
	for _, call := range m.Calls {
		stored.Calls = append(stored.Calls, storedCall{call.ID, call.Name, string(call.Args)})
	}
	for _, outcome := range m.Outcomes {
		outcome.Result.Partial = "" // which Text says, and this version of the format has no place for
		stored.Outcomes = append(stored.Outcomes, storeOutcome(outcome))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON wrote, in this release or an earlier one.
func (m *Message) UnmarshalJSON(data []byte) error {
	var stored storedMessage
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version < plainMessageVersion || stored.Version > messageVersion {
		return fmt.Errorf("the message is in version %d of the format, and this release reads up to version %d", stored.Version, messageVersion)
	}
	*m = Message{Role: stored.Role, Text: stored.Text, Provider: stored.Provider, Raw: rawJSON(stored.Raw), View: stored.View}
	for _, call := range stored.Calls {
		m.Calls = append(m.Calls, Call{call.ID, call.Name, rawJSON(call.Args)})
	}
	for _, outcome := range stored.Outcomes {
		m.Outcomes = append(m.Outcomes, outcome.outcome())
	}
	return nil
}
