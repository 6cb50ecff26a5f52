package openapitool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

const maxChain = 100

// identify records the addresses that an object gives itself.
func (n *node) identify(members map[string]any) {
	name := func(at *url.URL) { n.doc.named[at.String()] = cmp.Or(n.doc.named[at.String()], n) }
	for _, key := range []string{"$self", "$id"} {
		if id, ok := members[key].(string); ok && !strings.HasPrefix(id, "#") {
			if at, err := n.base.Parse(id); err == nil {
				n.base = withFragment(at, "")
				name(n.base)
			}
		}
	}
	for _, key := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor, ok := members[key].(string); ok {
			name(withFragment(n.base, anchor))
		}
	}
	if anchor, ok := members["$dynamicAnchor"].(string); ok {
		n.doc.dynamic[anchor] = append(n.doc.dynamic[anchor], n)
	}
}

func withFragment(u *url.URL, fragment string) *url.URL {
	changed := *u
	changed.Fragment, changed.RawFragment = fragment, ""
	return &changed
}

// ref returns the reference that n holds, if any. A property may be named $ref too.
func (n *node) ref() string {
	if n = n.get("$ref"); n == nil {
		return ""
	}
	ref, _ := n.value.(string)
	return ref
}

// chain returns n, what its $ref leads to, and so on. It ends early at a broken one, and the document keeps the error.
func (n *node) chain() (chain []*node) {
	for ; n != nil; n = n.referent {
		if chain = append(chain, n); n.ref() == "" {
			break
		}
		err := n.resolve()
		if len(chain) > maxChain {
			err = fmt.Errorf("it leads back to itself, or through more than %d references", maxChain)
		}
		if err != nil {
			n.doc.err = cmp.Or(n.doc.err, fmt.Errorf("%s: $ref %q: %w", path.Base(n.file.Path), withoutLogin(n.ref()), err))
			break
		}
	}
	return chain
}

func (n *node) resolve() (err error) {
	if n.referent == nil {
		n.referent, err = n.doc.find(n.base, n.ref())
	}
	if err != nil && n.base != n.file { // the files beside it, and authors who forget that an $id moves the base
		n.referent, err = n.doc.find(n.file, n.ref())
	}
	return err
}

func withoutLogin(ref string) string {
	if u, err := url.Parse(ref); err == nil && u.User != nil {
		return u.Redacted()
	}
	return ref
}

// follow returns the object that n stands for. Keys beside a $ref replace those of its target.
func (n *node) follow() *node {
	if n.ref() == "" {
		return n
	}
	merged := *n
	merged.members = map[string]*node{}
	for _, link := range slices.Backward(n.chain()) {
		maps.Copy(merged.members, link.members)
	}
	delete(merged.members, "$ref")
	return &merged
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// find returns what ref leads to. It reads local files, and nothing else.
func (d *document) find(base *url.URL, ref string) (*node, error) {
	address, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	var err error
	at := base
	if address != "" {
		if at, err = base.Parse(address); err != nil {
			return nil, withoutURL(err)
		}
	}
	n := d.named[at.String()]
	if n == nil {
		if at.Scheme != "file" || at.Host != "" || !strings.HasPrefix(at.Path, "/") || strings.HasPrefix(strings.ReplaceAll(at.Path, `\`, "/"), "//") {
			return nil, errors.New("nothing is fetched; save that file beside the document, and refer to it by its path")
		}
		if !d.mayRead(at) {
			return nil, errors.New("that file is outside " + d.refRoot + "; if the document may read it, set ref_root to a folder that holds both")
		}
		if n, err = d.read(at); err != nil {
			return nil, err
		}
	}
	if fragment != "" && fragment[0] != '/' {
		n = d.named[withFragment(n.base, fragment).String()]
	} else {
		for _, step := range strings.Split(fragment, "/")[1:] {
			n = d.step(n, pointerEscapes.Replace(step))
		}
	}
	if n == nil || n.members == nil && !n.is(true) && !n.is(false) && n.items == nil {
		return nil, errors.New("there is no object at that place")
	}
	return n, nil
}

// step goes one level down a pointer, which may pass through a $ref.
func (d *document) step(n *node, key string) *node {
	if n == nil {
		return nil
	}
	if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(n.items) {
		return n.items[i]
	}
	if n.members[key] != nil || d.passing[n] {
		return n.members[key]
	}
	d.passing[n] = true
	defer delete(d.passing, n)
	return n.follow().get(key)
}
