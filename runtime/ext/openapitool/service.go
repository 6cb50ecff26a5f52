package openapitool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

// A service is what the operations of one API share.
type service struct {
	doc         *document
	baseURL     string
	client      http.Client
	limit       int64
	headers     []setting
	credentials map[string]setting      // by security scheme
	clients     map[string]*oauthClient // by security scheme
	secrets     secrets
	pages       pages
}

// A setting is a header, a query parameter or a cookie whose value comes from the configuration.
type setting struct{ in, name, value string }

var credentialHeader = regexp.MustCompile(`(?i)auth|token|key|secret|passw|cookie|session`)

func newService(config Config, doc *document) (*service, error) {
	s := &service{
		doc:         doc,
		baseURL:     config.BaseURL,
		client:      *cmp.Or(config.HTTPClient, http.DefaultClient),
		limit:       min(cmp.Or(config.MaxResponseBytes, 1<<20), math.MaxInt64-1), // one byte more is read
		credentials: map[string]setting{},
		clients:     map[string]*oauthClient{},
	}
	var errs []error
	if s.limit < 0 {
		errs = append(errs, errors.New("max_response_bytes: want a positive number"))
	}
	for _, name := range slices.Sorted(maps.Keys(config.Headers)) {
		value := strings.TrimSpace(config.Headers[name])
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			errs = append(errs, fmt.Errorf("headers[%q]: HTTP does not allow this name or its value", name))
		}
		s.headers = append(s.headers, setting{inHeader, name, value})
		if credentialHeader.MatchString(name) {
			s.secrets = s.secrets.with(value[strings.LastIndex(value, " ")+1:])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(config.Credentials)) {
		if err := s.addCredential(name, strings.TrimSpace(config.Credentials[name])); err != nil {
			errs = append(errs, fmt.Errorf("credentials[%q]: %w", name, err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(config.OAuth)) {
		if err := s.addClient(name, config.OAuth[name]); err != nil {
			errs = append(errs, fmt.Errorf("oauth[%q]: %w", name, err))
		}
	}
	return s, errors.Join(errs...)
}

// server returns the address that op's path is added to, with no slash at its end.
func (s *service) server(op operation) (string, error) {
	address := cmp.Or(s.baseURL, op.server())
	u, err := url.Parse(address)
	switch {
	case err == nil && httpcall.IsWeb(u) && !strings.ContainsAny(address, "?#"):
		return strings.TrimRight(u.String(), "/"), nil
	case s.baseURL != "":
		return "", errors.New("base_url: want an address that begins with https:// or http:// and has no query")
	case address != "" && len(op.list("servers"))+len(op.item.list("servers")) > 0:
		return "", fmt.Errorf("the operation %s has its own server, %q, which is no full address; exclude it, or give a base_url for all operations", op.name, address)
	}
	if strings.HasPrefix(address, "/") && len(address) > 1 {
		return "", fmt.Errorf("base_url: required, as the document gives only the path %s; put the server before that", address)
	}
	return "", errors.New("base_url: required, as the document gives no server's full address")
}
