package openapitool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/plaintext"
)

const maxDocumentBytes = 64 << 20

// A document is an API's description, with the files that it refers to.
//
// It is read as far as the chosen tools need it, and is not validated: few real ones pass, and most faults are in parts
// that no tool uses. Reading it loads files, so only [Import] does that, and never a call.
type document struct {
	root    *node
	version string // as "3.1"
	files   fs.FS
	refRoot string             // the folder that a $ref stays in, as a URL has it
	named   map[string]*node   // by address: files, and what $self, $id and the anchors name
	dynamic map[string][]*node // by $dynamicAnchor
	passing map[*node]bool     // the references that a pointer is on its way through
	// unevaluated is whether any schema has unevaluatedProperties or unevaluatedItems.
	unevaluated bool
	err         error // of the first $ref that could not be followed
}

var knownVersion = regexp.MustCompile(`^(2\.0|3\.[012])(\.|$)`)

func load(files fs.FS, name, refRoot string) (*document, error) {
	if name == "" || strings.Contains(name, "://") {
		return nil, errors.New("want the path of a file; download the document if it is on a server")
	}
	if files == nil {
		var err error
		if name, err = filepath.Abs(name); err != nil {
			return nil, err
		}
		if refRoot, err = filepath.Abs(cmp.Or(refRoot, filepath.Dir(name))); err != nil {
			return nil, err
		}
	}
	d := &document{files: files, refRoot: urlPath(refRoot), named: map[string]*node{}, dynamic: map[string][]*node{}, passing: map[*node]bool{}}
	root, err := d.read(&url.URL{Scheme: "file", Path: urlPath(name)})
	if err != nil {
		return nil, err
	}
	version := root.text("openapi") + root.text("swagger")
	match := knownVersion.FindStringSubmatch(version + ".0") // YAML reads 2.0 as the number 2
	if match == nil {
		return nil, fmt.Errorf("want a document whose openapi key is 3.0.x, 3.1.x or 3.2.x, or whose swagger key is 2.0, got %q", version)
	}
	d.root, d.version = root, match[1]
	if len(root.get("paths").keys()) == 0 {
		return nil, errors.New("the document has no paths")
	}
	return d, nil
}

func urlPath(name string) string { return path.Join("/", filepath.ToSlash(name)) }

// mayRead reports whether a $ref may name the file. A document that someone else wrote must not quote the host's files to the model.
func (d *document) mayRead(at *url.URL) bool {
	return strings.HasPrefix(urlPath(at.Path), strings.TrimSuffix(d.refRoot, "/")+"/")
}

func (d *document) isSwagger() bool { return d.version == "2.0" }

// read adds a file to the document.
func (d *document) read(at *url.URL) (*node, error) {
	data, err := d.readFile(urlPath(at.Path))
	if err != nil {
		return nil, err
	}
	value, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", path.Base(at.Path), strings.Join(strings.Fields(err.Error()), " "))
	}
	root := &node{value: value, doc: d, file: at, base: at}
	d.named[at.String()] = root
	root.grow("", false)
	return root, nil
}

func (d *document) readFile(name string) ([]byte, error) {
	stat, open := os.Stat, func(name string) (fs.File, error) { return os.Open(name) }
	if d.files != nil {
		stat, open = func(name string) (fs.FileInfo, error) { return fs.Stat(d.files, name) }, d.files.Open
	}
	if d.files != nil || filepath.IsAbs(name[1:]) { // the latter begins with a drive
		name = name[1:]
	}
	if info, err := stat(name); err == nil && d.root != nil && !info.Mode().IsRegular() { // a pipe would never end
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(plaintext.NewReader(file), maxDocumentBytes+1))
	if len(data) > maxDocumentBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxDocumentBytes>>20)
	}
	return data, err
}

// parse reads JSON or YAML as the values of JSON. Integers keep every digit.
func parse(data []byte) (value any, err error) {
	if json.Valid(data) { // the YAML parser refuses some of its escapes
		return jsonschema.UnmarshalJSON(bytes.NewReader(data))
	}
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil || root.IsZero() {
		return nil, err
	}
	if err := checkKeys(&root); err != nil {
		return nil, err
	}
	retag(&root)
	err = root.Load(&value, yaml.WithUniqueKeys(false))
	return value, err
}

// checkKeys refuses a key that a mapping has twice. The library's own check compares every pair, which is slow for many paths.
func checkKeys(n *yaml.Node) error {
	seen := map[string]bool{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
			if seen[child.Value] {
				return fmt.Errorf("line %d: the key %q is there twice", child.Line, child.Value)
			}
			seen[child.Value] = true
		}
		if err := checkKeys(child); err != nil {
			return err
		}
	}
	return nil
}

// retag makes text of what YAML has and JSON has not: a key such as 200, a date, an infinity, and a tag of the author's.
func retag(n *yaml.Node) {
	for i, child := range n.Content {
		retag(child)
		if child.Kind != yaml.ScalarNode {
			continue
		}
		tag, isKey := child.ShortTag(), n.Kind == yaml.MappingNode && i%2 == 0
		isFinite := tag == "!!float" && strings.ContainsAny(child.Value, "0123456789")
		if isKey && tag != "!!merge" || !isKey && !isFinite && tag != "!!int" && tag != "!!bool" && tag != "!!null" {
			child.Tag = "!!str"
		}
	}
}
