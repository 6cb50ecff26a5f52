package mcptool

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

// An elicitation is a question of an imported server, with its answer once there is one.
type elicitation struct {
	Key string `json:"key"`
	// Schema is the request's InputSchema. See [Import].
	Schema json.RawMessage `json:"schema"`

	Action  string          `json:"action,omitempty"` // accept or decline
	Content json.RawMessage `json:"content,omitempty"`

	problem string // with the last decision
}

// readElicitation takes the parameters of elicitation/create as the server wrote them, which keeps the fields in order.
func readElicitation(key string, params json.RawMessage) (elicitation, error) {
	var p struct {
		Mode, Message, URL string
		RequestedSchema    json.RawMessage
	}
	if err := json.Unmarshal(params, &p); err != nil {
		return elicitation{}, fmt.Errorf("its question cannot be read: %w", err)
	}
	asked := object(member("type", text("object")))
	switch p.Mode {
	case "", "form":
		p.Mode = "form"
		form := parse(p.RequestedSchema)
		for _, field := range form.Get("properties").Entries() {
			listChoices(field.Value)
			listChoices(field.Value.Get("items"))
		}
		for _, key := range []string{"properties", "required"} {
			if value := form.Get(key); value != nil {
				asked.Members = append(asked.Members, member(key, value))
			}
		}
	case "url":
		page, err := url.Parse(p.URL)
		if err != nil || page.Scheme != "https" && page.Scheme != "http" || page.Host == "" || page.User != nil {
			return elicitation{}, errors.New("it asks the user to open an address that is no plain web page")
		}
		p.Message += fmt.Sprintf("\n\nOpen this page at %+q, and go on when you are done there:\n%s", page.Host, page)
		asked.Members = append(asked.Members, member("x-url", text(page.String())))
	default:
		return elicitation{}, fmt.Errorf("its question has the unknown mode %.40q", p.Mode)
	}
	asked.Members = append(asked.Members, member("description", text(p.Message)), member("x-elicitation", text(p.Mode)))
	return elicitation{Key: key, Schema: asked.Append(nil)}, nil
}

// listChoices gives a field whose choices have titles an enum as well, which is what terminals and forms show.
func listChoices(field *jsontree.Value) {
	values := &jsontree.Value{Kind: jsontree.Array}
	for _, choice := range slices.Concat(field.Get("oneOf").List(), field.Get("anyOf").List()) {
		if choice.Get("const") == nil {
			return
		}
		values.Items = append(values.Items, choice.Get("const"))
	}
	if values.Items == nil || field.Get("enum") != nil {
		return
	}
	if field.Members = append(field.Members, member("enum", values)); field.Get("type") == nil {
		field.Members = append(field.Members, member("type", text("string")))
	}
}

// decide takes d as the answer, or notes why it cannot be one.
func (e *elicitation) decide(d runtime.Decision) {
	if d.Deny {
		e.Action = "decline"
		return
	}
	if d.Args != nil {
		e.problem = "the call is under way, so its arguments cannot be changed"
		return
	}
	if parse(e.Schema).Get("x-url") == nil {
		content, err := e.fill(d.Input)
		if err != nil {
			e.problem = err.Error()
			return
		}
		e.Content = content
	}
	e.Action = "accept"
}

// fill returns the form's fields, with the values of input or else their defaults.
func (e *elicitation) fill(input json.RawMessage) (json.RawMessage, error) {
	tree := parse(e.Schema)
	plain, err := conform.Arguments(tree, input, conform.Options{})
	if err != nil {
		return nil, err
	}
	given, content := parse(plain), object()
	for _, m := range given.Entries() {
		if tree.Get("properties").Get(m.Key) == nil {
			return nil, fmt.Errorf("the form has no field %q", m.Key)
		}
	}
	for _, field := range tree.Get("properties").Entries() {
		if value := given.Get(field.Key); value != nil {
			content.Members = append(content.Members, member(field.Key, value))
		} else if initial := field.Value.Get("default"); initial != nil && initial.Kind != jsontree.Null {
			content.Members = append(content.Members, member(field.Key, initial))
		}
	}
	filled := content.Append(nil)
	return filled, schema.Validator(e.Schema, schema.Lenient)(filled)
}

func (e *elicitation) result() *mcp.ElicitResult {
	result := &mcp.ElicitResult{Action: e.Action}
	for _, m := range parse(e.Content).Entries() {
		if result.Content == nil {
			result.Content = map[string]any{}
		}
		result.Content[m.Key] = json.RawMessage(m.Value.Append(nil)) // so that large integers stay exact
	}
	return result
}
