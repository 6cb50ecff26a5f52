package openapitool

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
)

const maxHeaderBytes = 4000

var (
	secretName = regexp.MustCompile(`(?i)auth|token|key|secret|passw|cookie|session|credential|jwt|bearer|signature|[cx]srf|ticket|\botp\b`)
	// pagingName fits the names that are no credential's, though they may have "token" or "key" in them.
	pagingName = regexp.MustCompile(`(?i)^(x-)?(\w+-)?\$?(next|prev|page|pagination|cursor|continu|marker|skip|sync|start|after|before|idempotency)[a-z]*[_-]?(page)?[_-]?(token|key)?$`)
)

func isSecretName(name string) bool {
	return secretName.MatchString(name) && !pagingName.MatchString(name)
}

// shownHeaders returns those of a response's declared headers that hold no credential.
func (e *endpoint) shownHeaders(declared *node) (names []string) {
	for _, name := range declared.keys() {
		header := declared.get(name).follow()
		schema := cmp.Or(header.get("schema"), header)
		isKey := slices.ContainsFunc(e.doc.schemes().keys(), func(scheme string) bool {
			return strings.EqualFold(e.doc.schemes().get(scheme).follow().text("name"), name)
		})
		isSecret := isKey || isSecretName(name) || schema.keyword("format").text() == "password" || schema.keyword("writeOnly").is(true)
		if !isSecret && !strings.EqualFold(name, "Content-Type") { // which the specification says to ignore
			names = append(names, name)
		}
	}
	return names
}

// headerLines returns the response's headers that the model reads, one on each line.
func (x *exchange) headerLines(resp *http.Response) string {
	status := strconv.Itoa(resp.StatusCode)
	names := []string{"Location", "ETag", "Link"}
	for _, key := range []string{status, status[:1] + "XX", "DEFAULT"} {
		names = append(names, x.responses[key].headers...)
	}
	var lines []string
	seen := map[string]bool{}
	for _, name := range names {
		value := strings.Join(resp.Header.Values(name), ", ")
		if name == "Location" {
			value = cmp.Or(value, x.seeOther)
		}
		if key := strings.ToLower(name); value != "" && !seen[key] {
			seen[key] = true
			lines = append(lines, name+": "+cut.Ellipsis(x.maskHeader(value), maxHeaderBytes))
		}
	}
	return strings.Join(lines, "\n")
}

var queryPair = regexp.MustCompile(`[?&]([^=?&#\s<>]+)=[^&#\s<>]*`)

// maskHeader hides the credentials in a header's addresses. It spares a cursor, which looks like one.
func (x *exchange) maskHeader(value string) string {
	value = x.hidden.redact(strings.ToValidUTF8(value, "\uFFFD"), shortestInError)
	var masked strings.Builder
	done := 0
	for _, match := range queryPair.FindAllStringSubmatchIndex(value, -1) {
		name, _ := url.QueryUnescape(value[match[2]:match[3]]) // a broken one is not spared
		if pagingName.MatchString(name) || !isSecretName(name) && x.queryParameter(name) != nil {
			masked.WriteString(runtime.MaskCredentials(value[done:match[0]]) + value[match[0]:match[1]])
			done = match[1]
		}
	}
	return masked.String() + runtime.MaskCredentials(value[done:])
}
