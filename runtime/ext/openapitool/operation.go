package openapitool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// An operation is one method of one path.
type operation struct {
	*node
	item               *node
	name, method, path string
}

const methodQuery = "QUERY"

var (
	methods      = []string{"connect", "delete", "get", "head", "options", "patch", "post", "put", "query", "trace"}
	unfitForName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
)

// operationsOf names every operation before any is filtered out, so that a filter renames none.
func operationsOf(doc *document) (all []operation) {
	plain := func(text string) string { return strings.Trim(unfitForName.ReplaceAllString(text, "_"), "_") }
	paths, taken := doc.root.get("paths").follow(), map[string]bool{}
	for _, path := range paths.keys() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		item := paths.get(path).follow()
		found := map[string]*node{}
		if additional := item.get("additionalOperations"); additional != nil {
			maps.Copy(found, additional.members)
		}
		for _, method := range methods {
			if n := item.get(method); n != nil && n.members != nil {
				found[strings.ToUpper(method)] = n
			}
		}
		for _, method := range slices.Sorted(maps.Keys(found)) {
			n := found[method].follow()
			name := cmp.Or(plain(n.text("operationId")), plain(strings.ToLower(method)+path))
			all = append(all, operation{n, item, unique(name, taken), method, path})
		}
	}
	return all
}

// isSafe reports whether the method only reads.
func (op operation) isSafe() bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions, methodQuery}, op.method)
}

// unique returns name, with a number if it is taken, and takes it.
func unique(name string, taken map[string]bool) string {
	free := name
	for i := 2; taken[free]; i++ {
		free = fmt.Sprintf("%s_%d", name, i)
	}
	taken[free] = true
	return free
}

func (op operation) description() string {
	summary, details := strings.TrimSpace(op.text("summary")), op.node.description()
	if strings.HasPrefix(details, summary) {
		summary = ""
	}
	text := strings.TrimSpace(summary + "\n\n" + details)
	if op.flag("deprecated") {
		text = strings.TrimSpace(text + "\n\nDeprecated.")
	}
	return text
}

// labels are what a filter's pattern may match.
func (op operation) labels() []string {
	labels := []string{op.name, op.text("operationId"), op.method + " " + op.path}
	for _, tag := range op.texts("tags") {
		labels = append(labels, "tag:"+tag)
	}
	return labels
}

func filter(all []operation, include, exclude []string) ([]operation, error) {
	included, includeErr := matching(all, "include", include)
	excluded, excludeErr := matching(all, "exclude", exclude)
	return slices.DeleteFunc(all, func(op operation) bool {
		return excluded[op.name] || len(include) > 0 && !included[op.name]
	}), errors.Join(includeErr, excludeErr)
}

// matching refuses a pattern that fits nothing, as a typo in an exclusion would hand the model that operation.
func matching(all []operation, key string, patterns []string) (names map[string]bool, err error) {
	names = map[string]bool{}
	for i, pattern := range patterns {
		glob := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + "$")
		var labels []string
		found := false
		for _, op := range all {
			if labels = append(labels, op.labels()...); slices.ContainsFunc(op.labels(), glob.MatchString) {
				names[op.name], found = true, true
			}
		}
		if !found {
			advice := cmp.Or(nearest.Hint(pattern, labels), `want its name, "tag:NAME" or "METHOD /path"`)
			err = errors.Join(err, fmt.Errorf("%s[%d]: no operation fits %q; %s", key, i, pattern, advice))
		}
	}
	return names, err
}

// server returns the first of the addresses that the document gives for op.
func (op operation) server() string {
	if op.doc.isSwagger() {
		return op.swaggerServer()
	}
	for _, n := range []*node{op.node, op.item, op.doc.root} {
		if servers := n.list("servers"); len(servers) > 0 {
			server := servers[0].follow()
			address := server.text("url")
			for _, name := range server.get("variables").keys() {
				address = strings.ReplaceAll(address, "{"+name+"}", server.text("variables", name, "default"))
			}
			return address
		}
	}
	return ""
}
