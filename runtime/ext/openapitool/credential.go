package openapitool

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// schemes returns the document's security schemes.
func (d *document) schemes() *node {
	if d.isSwagger() {
		return d.root.get("securityDefinitions").follow()
	}
	return d.root.get("components").follow().get("securitySchemes").follow()
}

func (d *document) scheme(name string) (*node, error) {
	if scheme := d.schemes().get(name); scheme != nil {
		return scheme.follow(), nil
	}
	names := d.schemes().keys()
	if len(names) == 0 {
		return nil, errors.New("unknown security scheme; the document has none, so use headers")
	}
	return nil, fmt.Errorf("unknown security scheme; %s", cmp.Or(nearest.Hint(name, names), "the document has "+strings.Join(names, ", ")))
}

func (s *service) addCredential(name, value string) error {
	scheme, err := s.doc.scheme(name)
	if err != nil {
		return err
	}
	credential := setting{inHeader, "Authorization", "Bearer " + strings.TrimPrefix(value, "Bearer ")}
	switch kind := strings.TrimSpace(scheme.text("type") + " " + strings.ToLower(scheme.text("scheme"))); {
	case value == "": // as from "${TOKEN:-}"
		return nil
	case !httpguts.ValidHeaderFieldValue(value):
		return errors.New("it holds a line break or another control character")
	case scheme.text("type") == "apiKey":
		credential = setting{scheme.word("in"), scheme.text("name"), value}
	case kind == "http basic", kind == "basic":
		_, password, ok := strings.Cut(value, ":")
		if !ok {
			return errors.New("want user:password")
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		credential.value = "Basic " + encoded
		s.secrets = s.secrets.with(password, encoded)
	case kind == "http bearer", isOAuth(scheme):
	default:
		return fmt.Errorf("%s is not supported; use headers", kind)
	}
	s.credentials[name] = credential
	s.secrets = s.secrets.with(strings.TrimPrefix(value, "Bearer "))
	return nil
}

func isOAuth(scheme *node) bool {
	return scheme.text("type") == "oauth2" || scheme.text("type") == "openIdConnect"
}

// requirement returns the first of op's security requirements that the configuration meets: its schemes and their scopes.
func (s *service) requirement(op operation) (names []string, scopes *node) {
	requirements := cmp.Or(op.get("security"), s.doc.root.get("security"), &node{}).items
	if op.get("security") == nil && len(requirements) == 0 { // many documents declare a scheme and never require it
		return slices.Concat(slices.Sorted(maps.Keys(s.credentials)), slices.Sorted(maps.Keys(s.clients))), nil
	}
	lacks := func(name string) bool { return s.credentials[name] == setting{} && s.clients[name] == nil }
	for _, requirement := range requirements {
		if names := requirement.keys(); len(names) > 0 && !slices.ContainsFunc(names, lacks) {
			return names, requirement
		}
	}
	return nil, nil
}

// secrets are the forms in which a server may repeat a credential, longest first.
type secrets []string

func (s secrets) with(values ...string) secrets {
	s = slices.Clone(s)
	for _, value := range values {
		s = append(s, value, escape(value), url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`))
	}
	slices.SortFunc(s, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return s
}

// A credential is hidden where a server repeats it. Shorter ones than these would be found in ordinary data.
const (
	shortestInError  = 4
	shortestInResult = 12
)

func (s secrets) redact(text string, shortest int) string {
	for _, secret := range s {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
