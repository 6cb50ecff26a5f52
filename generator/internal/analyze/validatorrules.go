package analyze

import (
	"encoding/json"
	"go/types"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/validate"
)

// A holder turns the validator's rules into those of the intermediate form, and collects the ones that have no like there.
type holder struct{ unchecked []string }

// hold returns t held to rules. Shared types are copied on the way down, never changed.
// Behind a pointer, "required" asks only that there is a value.
func (h *holder) hold(t *ir.Type, rules []string, behindPointer bool) *ir.Type {
	if len(rules) == 0 || t.Kind == ir.Invalid {
		return t
	}
	if (t.Kind == ir.Pointer || t.Kind == ir.Nullable || t.Kind == ir.Quoted) && t.Elem != nil && t.Elem != t {
		return withElem(t, h.hold(t.Elem, rules, behindPointer || t.Kind != ir.Quoted))
	}
	v := &heldValue{base: t}
	if t.Kind == ir.Checked {
		v.base, v.rules = t.Elem, t.Rules
	}
	own, inner := splitAtDive(rules)
	for _, rule := range own {
		if rule != "required" && !isOmission(rule) && (strings.Contains(rule, "|") || !v.add(rule)) {
			h.unchecked = append(h.unchecked, rule)
		}
	}
	if len(inner) > 0 {
		v.base = h.dive(v.base, inner)
	}
	if slices.Contains(own, "required") && !behindPointer {
		v.refuseZero()
	}
	return v.result()
}

func withElem(t, elem *ir.Type) *ir.Type {
	if elem == t.Elem {
		return t
	}
	own := *t
	own.Name, own.Elem = "", elem
	return &own
}

// dive holds the items of a list or the values of a map to rules.
func (h *holder) dive(t *ir.Type, rules []string) *ir.Type {
	if t.Kind != ir.Slice && t.Kind != ir.Array && t.Kind != ir.Map || t.Elem == nil || t.Elem == t {
		h.unchecked = append(append(h.unchecked, "dive"), rules...)
		return t
	}
	if end := slices.Index(rules, "endkeys"); t.Kind == ir.Map && rules[0] == "keys" && end > 0 {
		own := *t
		own.Name, own.Key = "", h.hold(t.Key, rules[1:end], false)
		t, rules = &own, rules[end+1:]
	}
	elem := h.hold(t.Elem, rules, false)
	if elem.Kind == ir.Pointer && len(rules) > 0 && !isOmission(rules[0]) {
		own := *elem
		own.Name, own.NotNull = "", true
		elem = &own
	}
	return withElem(t, elem)
}

// A heldValue is a type with the rules that it has gathered so far. A new rule only ever tightens them.
type heldValue struct {
	base  *ir.Type
	rules ir.Rules
}

func (v *heldValue) result() *ir.Type { return checked(v.base, v.rules) }

// refuseZero is what "required" means for a value that is not behind a pointer.
func (v *heldValue) refuseZero() {
	if !takesZero(v.result()) || v.base.Decimal {
		return
	}
	switch v.base.Kind {
	case ir.String, ir.Enum:
		v.length("min", "1")
	case ir.Bool:
		v.oneOf([]string{"true"})
	case ir.Int, ir.Float, ir.Duration, ir.Constants, ir.Time, ir.Text, ir.Any:
		v.rules.NonZero = types.Comparable(v.base.Go)
	}
}

// add reports whether the rule could be added.
func (v *heldValue) add(rule string) bool {
	name, param, _ := strings.Cut(rule, "=")
	param = strings.NewReplacer("0x2C", ",", "0x7C", "|").Replace(param)
	switch kind := v.base.Kind; {
	case kind == ir.String || kind == ir.Enum:
		return v.text(name, param)
	case kind == ir.Slice && rule == "unique":
		v.rules.Unique = v.base.Elem != nil && bare(v.base.Elem).Kind != ir.Constants && scalarZeros[bare(v.base.Elem).Kind] != ""
		return v.rules.Unique
	case kind == ir.Slice || kind == ir.Map || kind == ir.Bytes:
		return v.length(name, param)
	case kind == ir.Bool:
		return name == "eq" && v.oneOf([]string{param})
	case kind == ir.Int && name == "oneof":
		return v.oneOf(strings.Fields(param))
	case kind == ir.Int || kind == ir.Float || kind == ir.Duration || v.base.Decimal:
		return v.bound(name, param)
	}
	return false
}

func (v *heldValue) length(name, param string) bool {
	n, err := strconv.ParseInt(param, 0, 32)
	if err != nil || n < 0 || name == "lt" && n == 0 {
		return false
	}
	size := int(n) + map[string]int{"gt": 1, "lt": -1}[name]
	isLower := slices.Contains([]string{"min", "gte", "gt", "len", "eq"}, name)
	isUpper := slices.Contains([]string{"max", "lte", "lt", "len", "eq"}, name)
	if isLower && (v.rules.MinLen == nil || size > *v.rules.MinLen) {
		v.rules.MinLen = &size
	}
	if isUpper && (v.rules.MaxLen == nil || size < *v.rules.MaxLen) {
		v.rules.MaxLen = &size
	}
	return isLower || isUpper
}

func (v *heldValue) bound(name, param string) bool {
	value, size := v.number(param)
	tighten := func(old *json.RawMessage, sign int) {
		if _, was := v.number(strings.Trim(string(*old), `"`)); was == nil || size.Cmp(was) == sign {
			*old = value
		}
	}
	switch {
	case size == nil:
		return false
	case name == "min" || name == "gte":
		tighten(&v.rules.Min, +1)
	case name == "max" || name == "lte":
		tighten(&v.rules.Max, -1)
	case name == "gt":
		tighten(&v.rules.Above, +1)
	case name == "lt":
		tighten(&v.rules.Below, -1)
	case name == "eq" || name == "len":
		tighten(&v.rules.Min, +1)
		tighten(&v.rules.Max, -1)
	case name == "ne" && size.Sign() == 0 && !v.base.Decimal:
		v.rules.NonZero = true
	default:
		return false
	}
	return true
}

// number returns a rule's parameter as JSON and as a size to compare, or nil if it is no value of the type.
func (v *heldValue) number(param string) (json.RawMessage, *big.Rat) {
	if v.base.Kind == ir.Duration {
		if _, err := strconv.ParseInt(param, 10, 64); err == nil {
			param += "ns"
		}
		duration, err := time.ParseDuration(param)
		if err != nil {
			return nil, nil
		}
		return ir.JSON(duration.String()), big.NewRat(int64(duration), 1)
	}
	if !plainNumber.MatchString(param) || !v.base.Decimal && validate.Value(v.base, []byte(param)) != nil {
		return nil, nil
	}
	size, _ := new(big.Rat).SetString(param)
	if v.base.Kind == ir.Int {
		param = size.RatString()
	}
	return []byte(param), size
}

// oneOf limits a number or a boolean to those of items that it may be already.
func (v *heldValue) oneOf(items []string) bool {
	var values []json.RawMessage
	for _, item := range items {
		if !strings.ContainsAny(item, ".E") && validate.Value(v.result(), []byte(item)) == nil {
			values = append(values, []byte(item))
		}
	}
	if values != nil {
		v.rules.OneOf = values
	}
	return values != nil
}

// choices limits a string to those of items that it may be already.
func (v *heldValue) choices(items []string) bool {
	own := *v.base
	own.Kind, own.Name, own.Values, own.Open = ir.Enum, "", nil, false
	for _, item := range items {
		value := ir.Value{Name: strings.ReplaceAll(item, "'", "")}
		if i := slices.Index(v.base.Names(), value.Name); i >= 0 {
			value = v.base.Values[i]
		}
		if validate.Value(v.base, ir.JSON(value.Name)) == nil && !slices.Contains(own.Names(), value.Name) {
			own.Values = append(own.Values, value)
		}
	}
	if own.Values != nil {
		v.base = &own
	}
	return own.Values != nil
}

// textRules gives the format and the pattern that together take no more than each of the validator's rules does.
var textRules = map[string]struct{ format, pattern string }{
	"email":                    {"email", `@.+\.[A-Za-z]([A-Za-z0-9-]*[A-Za-z])?$`},
	"url":                      {"uri", `^[^:]+:(//([^/?#]*@)?[^/?#@]+([/?#]|$)|[^/?#])`},
	"http_url":                 {"uri", `^https?://([^/?#]*@)?[^/?#@]+([/?#]|$)`},
	"uri":                      {"uri", ""},
	"uuid":                     {"uuid", ""},
	"uuid4":                    {"uuid", `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`},
	"ipv4":                     {"ipv4", ""},
	"ipv6":                     {"ipv6", `^([1-9A-Fa-f]|[0:]*([1-9A-Ea-e]|$))`}, // not an IPv4 address in disguise
	"hostname":                 {"hostname", `^[A-Za-z](.*[^.])?$`},
	"hostname_rfc1123":         {"hostname", `[^.]$`},
	"datetime=2006-01-02":      {"date", ""},
	"datetime=" + time.RFC3339: {"date-time", `^[^a-z]+$`},
	"alpha":                    {"", `^[A-Za-z]+$`},
	"alphanum":                 {"", `^[A-Za-z0-9]+$`},
	"number":                   {"", `^[0-9]+$`},
	"numeric":                  {"", `^[-+]?[0-9]+(\.[0-9]+)?$`},
	"hexadecimal":              {"", `^(0[Xx])?[0-9A-Fa-f]+$`},
	"e164":                     {"", `^\+?[1-9][0-9]{7,14}$`},
}

var oneOfItem = regexp.MustCompile(`'[^']*'|\S+`)

func (v *heldValue) text(name, param string) bool {
	switch name {
	case "oneof":
		return v.choices(oneOfItem.FindAllString(param, -1))
	case "eq":
		return !strings.Contains(param, "'") && v.choices([]string{param})
	case "startswith":
		return v.match("", "^"+regexp.QuoteMeta(param))
	case "endswith":
		return v.match("", regexp.QuoteMeta(param)+"$")
	case "contains":
		return v.match("", regexp.QuoteMeta(param))
	}
	if known, ok := textRules[strings.TrimSuffix(name+"="+param, "=")]; ok {
		return v.match(known.format, known.pattern)
	}
	return v.length(name, param)
}

// match fails if the string has another format or pattern already, as a schema has room for one of each.
func (v *heldValue) match(format, pattern string) bool {
	merge := func(old *string, now string) bool {
		if *old == "" {
			*old = now
		}
		return now == "" || *old == now
	}
	return merge(&v.rules.Format, format) && merge(&v.rules.Pattern, pattern)
}
