package dialect

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// A mapper carries arguments between a tool's schema and its lowered form.
// It follows the schema, so the keys of a map or of an untyped value are never renamed.
type mapper struct {
	*lowered
	restoring bool // towards the tool
	changed   bool
	rounded   string // the first integer that may have lost digits
	verdicts  map[pairing]bool
}

type pairing struct {
	value *value
	shape *shape
}

func (l *lowered) mapper(restoring bool) *mapper {
	return &mapper{lowered: l, restoring: restoring, verdicts: map[pairing]bool{}}
}

func (l *lowered) restore(args json.RawMessage) json.RawMessage {
	if len(l.names.out) == 0 && !l.form.allRequired && !l.form.floats {
		return args
	}
	return l.mapper(true).arguments(args)
}

func (l *lowered) translate(args json.RawMessage) json.RawMessage {
	if len(l.names.out) == 0 {
		return args
	}
	return l.mapper(false).arguments(args)
}

func (m *mapper) arguments(args json.RawMessage) json.RawMessage {
	if len(args) > scan.MaxSize {
		return args
	}
	v, err := jsontree.Parse(string(args))
	if err != nil {
		return args
	}
	m.rewrite(v, m.root)
	switch {
	case m.rounded != "":
		return scan.AppendString(nil, fmt.Sprintf(
			"The call did not run: an integer near %s is too large to arrive exactly. Send its digits as a string.", m.rounded))
	case m.changed:
		return v.Append(nil)
	}
	return args
}

var untyped = &shape{}

// rewrite changes v in place.
func (m *mapper) rewrite(v *value, s *shape) {
	if v.Kind == jsontree.String {
		m.rewriteWrapped(v, s)
		return
	}
	s = m.pick(v, s)
	switch v.Kind {
	case jsontree.Number:
		m.checkExact(v.Text, s)
	case jsontree.Object:
		m.rewriteObject(v, s)
	case jsontree.Array:
		items := untyped
		if s.kind == "array" {
			items = s.items.shape
		}
		for _, item := range v.Items {
			m.rewrite(item, items)
		}
	}
}

// rewriteWrapped reaches into an object or array that was sent as JSON text, which a tool may accept.
func (m *mapper) rewriteWrapped(v *value, s *shape) {
	if slices.ContainsFunc(s.choices(), func(c slot) bool { return c.kind == "string" || c.kind == "" }) {
		return
	}
	inner, err := jsontree.Parse(v.Text)
	if err != nil || inner.Kind != jsontree.Object && inner.Kind != jsontree.Array {
		return
	}
	rounded := m.rounded // digits in a string are exact
	m.rewrite(inner, s)
	v.Text, m.rounded = inner.String(), rounded
}

func (m *mapper) rewriteObject(v *value, s *shape) {
	kept := v.Members[:0]
	for _, member := range v.Members {
		key, inner := member.Key, untyped
		if p := m.property(s, key); p != nil {
			if m.meansAbsent(member.Value, p) {
				m.changed = true
				continue
			}
			if key, inner = p.key, p.shape; !m.restoring {
				key = m.names.theirs(key)
			}
		} else if s.others != nil {
			inner = s.others.shape
		}
		m.rewrite(member.Value, inner)
		m.changed = m.changed || key != member.Key
		kept = append(kept, jsontree.Member{Key: key, Value: member.Value})
	}
	v.Members = kept
}

func (m *mapper) property(s *shape, key string) *property {
	if m.restoring {
		key = m.names.ours(key)
	}
	return s.property(key)
}

// meansAbsent takes null as absent even for a nullable property if the model had no other way to leave it out.
// The opposite reading would have every call clear the fields that it does not mention.
func (m *mapper) meansAbsent(v *value, p *property) bool {
	return v.Kind == jsontree.Null && !p.required && (m.restoring && m.form.allRequired || !p.nullable())
}

func (m *mapper) checkExact(number string, s *shape) {
	if !m.restoring || !m.form.floats || m.rounded != "" || s.kind == "number" {
		return
	}
	isInteger := s.kind == "integer" || !strings.ContainsAny(number, ".eE")
	if f, _ := strconv.ParseFloat(number, 64); isInteger && math.Abs(f) >= 1<<53 {
		m.rounded = number
	}
}

// pick returns the branch that v fits, or else the nearest, so that the tool's error is about the real mistake.
func (m *mapper) pick(v *value, s *shape) *shape {
	if !s.union {
		return s
	}
	nearest, most := untyped, -1
	for _, branch := range s.branches {
		if m.fits(v, branch.shape) {
			return branch.shape
		}
		known := 0
		for _, member := range v.Members {
			if m.property(branch.shape, member.Key) != nil {
				known++
			}
		}
		if hasType(v, branch.kind) && known > most {
			nearest, most = branch.shape, known
		}
	}
	return nearest
}

// fits reports whether v has the structure of s: its types, keys and enums.
func (m *mapper) fits(v *value, s *shape) bool {
	switch {
	case s.union:
		return slices.ContainsFunc(s.branches, func(branch slot) bool { return m.fits(v, branch.shape) })
	case s.kind == "":
		return true
	case !hasType(v, s.kind):
		return false
	case v.Kind != jsontree.Object && v.Kind != jsontree.Array:
		id := identity(v)
		return s.enum == nil || slices.ContainsFunc(s.enum, func(allowed *value) bool { return identity(allowed) == id })
	}
	verdict, known := m.verdicts[pairing{v, s}]
	if !known {
		verdict = m.membersFit(v, s) && !slices.ContainsFunc(v.Items, func(item *value) bool { return !m.fits(item, s.items.shape) })
		m.verdicts[pairing{v, s}] = verdict
	}
	return verdict
}

func (m *mapper) membersFit(v *value, s *shape) bool {
	missing := 0
	for _, p := range s.properties {
		if p.required {
			missing++
		}
	}
	for _, member := range v.Members {
		switch p := m.property(s, member.Key); {
		case p == nil && s.others != nil:
			if !m.fits(member.Value, s.others.shape) {
				return false
			}
		case p == nil:
			if s.closed || m.form.strict || len(s.properties) > 0 {
				return false
			}
		case !m.meansAbsent(member.Value, p) && !m.fits(member.Value, p.shape):
			return false
		case p.required:
			missing--
		}
	}
	return missing <= 0
}
