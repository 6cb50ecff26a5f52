package analyze

import (
	"cmp"
	"encoding/json"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/validate"
)

// A constraints holds the options of one parameter or field that its type has not taken yet.
type constraints struct {
	*analyzer
	path    string
	left    directive.Options
	inSlice bool
}

var ruleKeys = []string{
	"min", "max", "above", "below", "multiple", "minlen", "maxlen", "minchars", "maxchars",
	"pattern", "format", "enum", "open", "unique", "type",
}

// constrain applies the options of a parameter or field. The field's Required comes in as its tag has it.
func (a *analyzer) constrain(field *ir.Field, options directive.Options, at site, inString bool) {
	c := &constraints{analyzer: a, path: at.path}
	c.left = slices.DeleteFunc(slices.Clone(options), func(o directive.Option) bool { return !slices.Contains(ruleKeys, o.Key) })
	c.checkJSONType(field.Type, inString)
	if field.Type = c.apply(field.Type); inString {
		field.Type = quoted(field.Type)
	}

	_, isPointer := field.Type.Go.Underlying().(*types.Pointer)
	if isPointer || field.Type.Kind == ir.Nullable || field.Type.Optional || options.On("optional") || options.On("nullable") {
		field.Required = false
	}
	field.Required = field.Required || options.On("required")
	field.Secret = options.On("secret")
	if option, ok := options.Get("default"); ok {
		field.Required = false
		a.reads = append(a.reads, func() { field.Default = literal(field.Type, option) })
		a.checks = append(a.checks, func() { c.checkDefault(field, option) })
	}
	if field.Nullable = options.On("nullable") || field.Type.IsThreeState(); field.Nullable && !holdsNull(field.Type) {
		if _, hasDefault := options.Get("default"); hasDefault || field.Required {
			a.errorf(at, "its tag says nullable, but %s cannot hold null; make it a pointer, or remove nullable", a.spell(field.Type.Go))
		}
	}
	if option, ok := options.Get("example"); ok {
		for _, item := range c.items(option) {
			field.Examples = append(field.Examples, literal(field.Type, item))
		}
	}
}

// holdsNull reports whether t's zero value stands for null.
func holdsNull(t *ir.Type) bool {
	switch t.Go.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	}
	return t.Kind == ir.Nullable || t.Optional || pgxColumn(t.Go) != "" || t.Kind == ir.Invalid
}

// checkPresence reports a directive's required or optional that the field's type, its tags or a default overrule.
func (a *analyzer) checkPresence(field *ir.Field, own directive.Options, at site) {
	for key, holds := range map[string]bool{"required": field.Required, "optional": !field.Required} {
		option, given := own.Get(key)
		if given && own.On(key) != holds {
			state, other := "optional", "required"
			if field.Required {
				state, other = other, state
			}
			a.errorf(site{option.Pos, at.path}, "%s=%s would do nothing, as the value stays %s; write %s, with no tag or default against it", key, option.Value, state, other)
		}
	}
}

func (c *constraints) checkDefault(field *ir.Field, option directive.Option) {
	if string(field.Default) == "null" {
		c.errorf(option, "a default cannot be null; use optional")
		return
	}
	if c.check(field.Type, field.Default, option) && c.defaultsWithin(field) > ir.MaxValues {
		c.errorf(option, "default leaves fields to their own defaults, and those have no end or number more than %d; remove one of them", ir.MaxValues)
	}
}

// check reports whether value is one that t takes.
func (c *constraints) check(t *ir.Type, value json.RawMessage, option directive.Option) bool {
	err := validate.Value(t, value)
	if err != nil {
		c.errorf(option, "%s does not fit: %s", asWritten(option), oneLine(err))
	}
	return err == nil
}

func (c *constraints) errorf(option directive.Option, format string, args ...any) {
	c.analyzer.errorf(site{option.Pos, c.path}, format, args...)
}

// take removes an option and returns it.
func (c *constraints) take(key string) (directive.Option, bool) {
	option, ok := c.left.Get(key)
	c.left = slices.DeleteFunc(c.left, func(o directive.Option) bool { return o.Key == key })
	return option, ok
}

func (c *constraints) takeFlag(key string) bool {
	on := c.left.On(key)
	c.take(key)
	return on
}

// apply returns t held to the options. Shared types are copied on the way down, never changed.
// A slice takes the lengths and passes the rest on to its items.
func (c *constraints) apply(t *ir.Type) *ir.Type {
	if len(c.left) == 0 || t.Kind == ir.Invalid {
		return t
	}
	var rules ir.Rules
	if t.Decimal {
		c.decimalBounds(&rules)
	}
	switch t.Kind {
	case ir.Pointer, ir.Nullable, ir.Mapped, ir.Array, ir.Quoted:
		return c.applyWithin(t)
	case ir.Checked:
		return c.applyOver(t)
	case ir.Slice:
		c.lengths(&rules, "minlen", "maxlen")
		c.unique(&rules, t)
		c.inSlice = true
		t = c.applyWithin(t)
	case ir.Map, ir.Bytes:
		c.lengths(&rules, "minlen", "maxlen")
	case ir.String, ir.Enum:
		c.text(&rules)
		t = c.choices(t)
	case ir.Constants:
		t = c.choices(t)
	case ir.Int, ir.Float, ir.Duration:
		c.bounds(&rules, t)
		c.oneOf(&rules, t)
	case ir.Bool:
		c.oneOf(&rules, t)
	case ir.Time, ir.URL, ir.Text:
		c.ownFormat(t)
	}
	hasLength := c.inSlice || t.Kind == ir.String || t.Kind == ir.Map || t.Kind == ir.Bytes
	for _, option := range c.left {
		advice := "remove it, or change the type"
		if (option.Key == "min" || option.Key == "max") && hasLength {
			advice = "to bound a length, write " + option.Key + "len"
		}
		c.errorf(option, "%s does not apply to %s; %s", asWritten(option), c.spell(t.Go), advice)
	}
	c.left = nil
	return checked(t, rules)
}

// checked returns t under the rules, of which there may be none.
func checked(t *ir.Type, rules ir.Rules) *ir.Type {
	if rules.IsZero() {
		return t
	}
	return &ir.Type{Kind: ir.Checked, Go: t.Go, Elem: t, Rules: rules}
}

func (c *constraints) applyWithin(t *ir.Type) *ir.Type {
	if len(c.left) == 0 {
		return t
	}
	if t.Elem == nil || t.Elem == t { // still being worked out, as it holds itself
		c.errorf(c.left[0], "%s does not apply to the recursive type %s; remove it", asWritten(c.left[0]), c.spell(t.Go))
		c.left = nil
		return t
	}
	own := *t
	own.Name, own.Elem = "", c.apply(t.Elem)
	return &own
}

// ownFormat accepts a tag that states the format which the type has anyway.
func (c *constraints) ownFormat(t *ir.Type) {
	own := cmp.Or(t.Format, map[ir.Kind]string{ir.Time: "date-time", ir.URL: "uri"}[t.Kind])
	if format, _ := c.left.Get("format"); format.Value == own {
		c.take("format")
	}
}

// checkJSONType accepts a tag that states the JSON type which the field has anyway.
func (c *constraints) checkJSONType(t *ir.Type, inString bool) {
	option, ok := c.take("type")
	if !ok || inString && option.Value == "string" || t.Core().Kind == ir.Invalid {
		return
	}
	if own := t.Core().JSONType(); own != option.Value {
		c.errorf(option, "its tag says type=%s, but %s does not travel as that; change the Go type, or adapt it with //toolgen:map", option.Value, c.spell(t.Go))
	}
}

func (c *constraints) lengths(rules *ir.Rules, minKey, maxKey string) {
	if option, ok := c.take(minKey); ok {
		rules.MinLen = new(option.Count())
	}
	if option, ok := c.take(maxKey); ok {
		if rules.MaxLen = new(option.Count()); rules.MinLen != nil && *rules.MinLen > *rules.MaxLen {
			c.errorf(option, "no length is at least %d and at most %d", *rules.MinLen, *rules.MaxLen)
		}
	}
}

func (c *constraints) unique(rules *ir.Rules, slice *ir.Type) {
	if slice.Elem == nil {
		return
	}
	if slices.Contains(comparableKinds, slice.Elem.Kind) {
		rules.Unique = c.takeFlag("unique")
	}
}

func (c *constraints) text(rules *ir.Rules) {
	c.lengths(rules, "minchars", "maxchars")
	c.lengths(rules, "minlen", "maxlen")
	pattern, _ := c.take("pattern")
	format, _ := c.take("format")
	rules.Pattern, rules.Format = pattern.Value, format.Value
}

func (c *constraints) bounds(rules *ir.Rules, t *ir.Type) {
	last := directive.Option{}
	bound := func(key string) json.RawMessage {
		option, ok := c.take(key)
		if !ok {
			return nil
		}
		last = option
		return c.scalar(t, option)
	}
	rules.Min, rules.Above, rules.Max, rules.Below = bound("min"), bound("above"), bound("max"), bound("below")
	if rules.Min != nil && rules.Max != nil && validate.Value(&ir.Type{Kind: ir.Checked, Elem: t, Rules: ir.Rules{Min: rules.Min}}, rules.Max) != nil {
		c.errorf(last, "no value is at least %s and at most %s", rules.Min, rules.Max)
	}
	if t.Kind == ir.Int {
		if rules.MultipleOf = bound("multiple"); rules.MultipleOf != nil && rules.MultipleOf[0] < '1' {
			c.errorf(last, "multipleOf must be positive")
			rules.MultipleOf = nil
		}
	}
}

func (c *constraints) oneOf(rules *ir.Rules, t *ir.Type) {
	option, _ := c.take("enum")
	for _, item := range c.items(option) {
		if value := c.scalar(t, item); value != nil {
			rules.OneOf = append(rules.OneOf, value)
		}
	}
}

// choices gives a string its enum, narrows the one that it has, or opens it.
func (c *constraints) choices(t *ir.Type) *ir.Type {
	own := *t
	if option, ok := c.take("enum"); ok {
		own.Name, own.Values, own.Open = "", nil, false
		for _, item := range c.items(option) {
			value := ir.Value{Name: item.Value}
			if i := slices.IndexFunc(t.Values, func(v ir.Value) bool { return v.Name == item.Value }); i >= 0 {
				value = t.Values[i]
			}
			if c.check(t, literal(t, item), item) {
				own.Values = append(own.Values, value)
			}
		}
		if own.Values == nil { // each was a mistake, and a default has nothing to be checked against
			own.Open = true
		}
		if own.Kind == ir.String {
			own.Kind = ir.Enum
		}
		t = &own
	}
	if _, given := c.left.Get("open"); given && own.Kind == ir.Enum {
		own.Name, own.Open = "", c.takeFlag("open")
		t = &own
	}
	return t
}
