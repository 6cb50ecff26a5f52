package openapitool

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/nearest"
)

// A service is what the operations of one API share.
type service struct {
	doc         *openapi3.T
	baseURL     string
	client      http.Client
	limit       int64
	headers     []setting
	credentials map[string]setting // by security scheme
	secrets     []string
}

// A setting is a header, a query parameter or a cookie whose value comes from the configuration.
type setting struct{ in, name, value string }

var credentialHeader = regexp.MustCompile(`(?i)auth|token|key|secret|passw|cookie|session`)

func newService(api API, doc *openapi3.T) (*service, error) {
	s := &service{
		doc:         doc,
		baseURL:     api.BaseURL,
		client:      *cmp.Or(api.HTTPClient, http.DefaultClient),
		limit:       cmp.Or(max(api.MaxResponseBytes, 0), 1<<20),
		credentials: map[string]setting{},
	}
	s.client.CheckRedirect = sameOrigin
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(api.Headers)) {
		value := strings.TrimSpace(api.Headers[name])
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			errs = append(errs, fmt.Errorf("headers[%q]: HTTP does not allow this name or its value", name))
		}
		s.headers = append(s.headers, setting{openapi3.ParameterInHeader, name, value})
		if credentialHeader.MatchString(name) {
			s.keepSecret(value[strings.LastIndex(value, " ")+1:])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(api.Credentials)) {
		if err := s.addCredential(name, strings.TrimSpace(api.Credentials[name])); err != nil {
			errs = append(errs, fmt.Errorf("credentials[%q]: %w", name, err))
		}
	}
	return s, errors.Join(errs...)
}

func (s *service) addCredential(name, value string) error {
	var schemes openapi3.SecuritySchemes
	if s.doc.Components != nil {
		schemes = s.doc.Components.SecuritySchemes
	}
	if schemes[name] == nil || schemes[name].Value == nil {
		names := slices.Sorted(maps.Keys(schemes))
		if len(names) == 0 {
			return errors.New("unknown security scheme; the document has none, so use headers")
		}
		return fmt.Errorf("unknown security scheme; %s", cmp.Or(nearest.Hint(name, names), "the document has "+strings.Join(names, ", ")))
	}
	scheme := schemes[name].Value
	credential := setting{openapi3.ParameterInHeader, "Authorization", "Bearer " + strings.TrimPrefix(value, "Bearer ")}
	switch kind := strings.ToLower(scheme.Scheme); {
	case value == "": // as from "${TOKEN:-}"
		return nil
	case !httpguts.ValidHeaderFieldValue(value):
		return errors.New("it holds a line break or another control character")
	case scheme.Type == "apiKey":
		credential = setting{scheme.In, scheme.Name, value}
	case scheme.Type == "http" && kind == "basic":
		_, password, ok := strings.Cut(value, ":")
		if !ok {
			return errors.New("want user:password")
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		credential.value = "Basic " + encoded
		s.keepSecret(password, encoded)
	case scheme.Type == "http" && kind == "bearer", scheme.Type == "oauth2", scheme.Type == "openIdConnect":
	default:
		return fmt.Errorf("%s is not supported; use headers", strings.TrimSpace(scheme.Type+" "+kind))
	}
	s.credentials[name] = credential
	s.keepSecret(strings.TrimPrefix(value, "Bearer "))
	return nil
}

// settings returns the headers, and the credentials for the first of op's security requirements that they meet.
func (s *service) settings(op operation) []setting {
	requirements := *cmp.Or(op.Security, &s.doc.Security)
	var names []string
	if op.Security == nil && len(requirements) == 0 { // many documents declare a scheme and never require it
		names = slices.Sorted(maps.Keys(s.credentials))
	}
	for _, requirement := range requirements {
		needed := slices.Sorted(maps.Keys(requirement))
		if len(needed) > 0 && !slices.ContainsFunc(needed, func(name string) bool { return s.credentials[name] == setting{} }) {
			names = needed
			break
		}
	}
	settings := slices.Clone(s.headers)
	for _, name := range names {
		settings = append(settings, s.credentials[name])
	}
	return settings
}

// server returns the address that op's path is added to, with no slash at its end.
func (s *service) server(op operation) (string, error) {
	address := s.baseURL
	for _, servers := range []*openapi3.Servers{op.Servers, &op.item.Servers, &s.doc.Servers} {
		if address != "" || servers == nil || len(*servers) == 0 || (*servers)[0] == nil {
			continue
		}
		address = (*servers)[0].URL
		for name, variable := range (*servers)[0].Variables {
			if variable != nil {
				address = strings.ReplaceAll(address, "{"+name+"}", variable.Default)
			}
		}
	}
	u, err := url.Parse(address)
	switch {
	case err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") && !strings.ContainsAny(address, "?#"):
		return strings.TrimRight(u.String(), "/"), nil
	case s.baseURL != "":
		return "", errors.New("base_url: want an address that begins with https:// or http:// and has no query")
	}
	return "", errors.New("base_url: required, as the document gives no server's full address")
}

// sameOrigin follows a redirect only within one scheme, host and port. A custom header or a body would follow it anywhere.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || !strings.EqualFold(next.URL.Host, first.Host) {
		return runtime.Permanent(fmt.Errorf("the server redirects to %s://%s, which is not the API's own address", next.URL.Scheme, next.URL.Host))
	}
	if len(via) >= 10 {
		return runtime.Permanent(errors.New("the server redirected 10 times"))
	}
	return nil
}

func (s *service) keepSecret(values ...string) {
	for _, value := range values {
		s.secrets = append(s.secrets, value, escape(value), strings.ReplaceAll(value, "/", `\/`))
	}
	slices.SortFunc(s.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// A credential is hidden where a server repeats it. Shorter ones than these would be found in ordinary data.
const (
	shortestInError  = 4
	shortestInResult = 12
)

func (s *service) redact(text string, shortest int) string {
	for _, secret := range s.secrets {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
