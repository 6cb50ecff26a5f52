package embedded

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// A column stores what it points to as JSON.
type column struct{ pointer any }

func (c column) Value() (driver.Value, error) {
	data, err := json.Marshal(c.pointer)
	return string(data), err
}

func (c column) Scan(stored any) error {
	text, _ := stored.(string)
	if err := json.Unmarshal([]byte(text), c.pointer); err != nil {
		return fmt.Errorf("the stored run is damaged: %w", err)
	}
	return nil
}
