// Package openapitool makes a tool of each operation in a Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2 document.
package openapitool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/schema"
)

// Config names a web service, and the document that describes it. ID and Spec are required.
type Config struct {
	// ID goes before the name of each operation: "pets" gives "pets__listPets".
	ID string

	// Spec is the path of the document, in JSON or YAML. A $ref may name another file, but is never fetched.
	Spec string
	// FS holds those files, if the operating system does not.
	FS fs.FS
	// RefRoot is the folder that holds every file that a $ref may name. The default is the folder of Spec, or all of FS.
	RefRoot string

	// BaseURL replaces the document's servers.
	BaseURL string

	// Include, unless it is empty, keeps only the operations that fit one of its patterns. Exclude then drops some.
	// A pattern is an operation's name, "tag:NAME" or "METHOD /path", and * in it stands for any text.
	Include, Exclude []string

	// Credentials are by the names of the document's security schemes: a key, a token, or "user:password".
	Credentials map[string]string
	// OAuth holds, by the same names, the clients that get their own access tokens and renew them.
	OAuth map[string]OAuthClient
	// Headers go with every request. The model sees no parameter that they, or Credentials, supply.
	Headers map[string]string

	// MaxResponseBytes is the most that a response may hold. The default is 1 MiB.
	MaxResponseBytes int64
	// HTTPClient makes the requests, those for tokens too. The default is [http.DefaultClient].
	// No redirect to another scheme, host or port is followed.
	HTTPClient *http.Client
}

var validID = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// Import reads the document and returns its operations as tools, sorted by path. It sends no request.
func Import(config Config) ([]*runtime.Tool, error) {
	if !validID.MatchString(config.ID) {
		return nil, fmt.Errorf("id: want letters, digits, _ and -, got %q", config.ID)
	}
	doc, err := load(config.FS, config.Spec, config.RefRoot)
	if err != nil {
		return nil, fmt.Errorf("spec: %w", err)
	}
	operations, filterErr := filter(operationsOf(doc), config.Include, config.Exclude)
	s, err := newService(config, doc)
	if doc.err != nil {
		return nil, fmt.Errorf("spec: %w", doc.err)
	}
	if err = errors.Join(filterErr, err); err != nil {
		return nil, err
	}
	tools := make([]*runtime.Tool, len(operations))
	for i, op := range operations {
		if tools[i], err = s.tool(config.ID, op); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

func (s *service) tool(id string, op operation) (*runtime.Tool, error) {
	e, err := s.endpoint(op)
	if err != nil {
		return nil, err
	}
	input, output := e.inputSchema(), e.outputSchema()
	if s.doc.err != nil {
		return nil, fmt.Errorf("spec: %w; mend it, or exclude %s", s.doc.err, op.name)
	}
	definition := runtime.Tool{
		Name:         id + "__" + op.name,
		Title:        op.text("summary"),
		Description:  cmp.Or(op.description(), op.method+" "+op.path),
		InputSchema:  input,
		OutputSchema: output,
		TakesContext: true,
		Config: runtime.Config{
			ReadOnly:    op.isSafe(),
			Idempotent:  op.method == http.MethodPut || op.method == http.MethodDelete,
			Destructive: !op.isSafe() && op.method != http.MethodPost,
		},
	}
	fits := schema.Validator(input)
	validate := func(args json.RawMessage) error {
		if err := fits(args); err != nil {
			return err
		}
		_, err := e.request(context.Background(), args, e.configured) // so that nobody is asked to approve what cannot be sent
		return err
	}
	return runtime.NewTool(definition, validate, e.call), nil
}
