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

	// Spec is the path of the document, which is JSON or YAML of up to 64 MiB.
	//
	// Any part of it may be a $ref to a pointer, an $anchor, an $id, $self or a local file. Nothing is fetched, so
	// save a remote file and refer to it by its path. Only the parts that the chosen operations need are read, so
	// excluding an operation avoids a broken reference in it. A description that is a $ref is left out.
	Spec string
	// FS holds those files, as for an embedded document. The default is the operating system.
	FS fs.FS
	// RefRoot is the folder that holds every file that a $ref may name, so that a downloaded document cannot quote
	// your other files to the model. Symbolic links are followed. The default is the folder of Spec, or all of FS.
	RefRoot string

	// BaseURL replaces the document's servers, or Swagger's host and basePath together. The default is the first
	// server, with its variables' defaults.
	BaseURL string

	// Include, unless it is empty, keeps only the operations that fit one of its patterns. Exclude then drops some.
	// A pattern is an operation's name, "tag:NAME" or "METHOD /path", and * in it stands for any text.
	// A pattern that fits no operation is an error.
	Include, Exclude []string

	// Credentials are by the names of the document's security schemes. The value is the key for apiKey, and
	// "user:password" for basic. For bearer, oauth2 and openIdConnect it is an access token.
	//
	// An operation gets the credentials for the first of its security requirements that they meet, and none under
	// "security: []". If neither it nor the document states a requirement, it gets them all.
	//
	// If the server repeats a credential, that is replaced with "***". In an error or a header, this applies to one
	// of at least 4 characters, and in a result to one of at least 12.
	Credentials map[string]string
	// OAuth holds, by the same names, the clients that get their own access tokens and renew them.
	OAuth map[string]OAuthClient
	// Headers go with every request. The model sees no parameter that they, or Credentials, supply.
	Headers map[string]string

	// MaxResponseBytes is the most that a response may hold. The default is 1 MiB. A larger response fails the
	// call, with an error that says that the request succeeded.
	MaxResponseBytes int64
	// HTTPClient makes the requests, those for tokens too. The default is [http.DefaultClient].
	// No redirect to another scheme, host or port is followed.
	HTTPClient *http.Client
}

var validID = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// Import reads the document and returns its operations as tools, sorted by path. It sends no request.
//
// A tool is named <ID>__<operationId>, with "_" for characters that providers refuse. Without an operationId,
// DELETE /pets/{id} becomes <ID>__delete_pets_id.
//
// GET, HEAD, OPTIONS and QUERY are marked read-only, and PUT and DELETE idempotent. Every write but POST is marked
// destructive. No tool needs approval unless you ask for it.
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
