package toolcli

import (
	"context"
	"fmt"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// fill asks for a value one part at a time. The property's name is its whole path, and is empty for the outermost object.
// It returns nil for an optional value that the person leaves out.
func (t *terminal) fill(ctx context.Context, p property) (*jsontree.Value, error) {
	switch {
	case p.isUnion():
	case p.is("array"):
		return t.fillList(ctx, p)
	case p.properties() != nil || p.isMap():
		if !p.required {
			if wanted, err := t.confirm(ctx, "Give "+strings.TrimSuffix(p.prompt(), ":")+"?"); !wanted {
				return nil, err
			}
		}
		return t.fillObject(ctx, p)
	}
	return t.fillOne(ctx, p)
}

// isUnion reports whether the value has several forms other than null, so that no one set of questions fits it.
func (s shape) isUnion() bool {
	forms := 0
	for _, choice := range s.choices() {
		for _, key := range []string{"anyOf", "oneOf"} {
			for _, form := range choice.Get(key).List() {
				if !form.Get("type").Is("null") {
					forms++
				}
			}
		}
	}
	return forms > 1
}

// isMap reports whether the schema says what the values under any key are.
func (s shape) isMap() bool { return s.others().keyword("type") != nil }

func (t *terminal) fillObject(ctx context.Context, p property) (*jsontree.Value, error) {
	object := &jsontree.Value{Kind: jsontree.Object}
	add := func(member property) error {
		key := member.name
		if p.name != "" {
			member.name = p.name + "." + key
		}
		value, err := t.fill(ctx, member)
		if value != nil {
			object.Members = append(object.Members, jsontree.Member{Key: key, Value: value})
		}
		return err
	}
	members := p.properties()
	for _, member := range members {
		if err := add(member); err != nil {
			return nil, err
		}
	}
	for members == nil && p.name != "" {
		key, err := t.ask(ctx, "A key of "+p.name+" (none to end):", false)
		if key == "" {
			return object, err
		}
		if err := add(property{p.others(), key, true}); err != nil {
			return nil, err
		}
	}
	return object, nil
}

// fillList asks for items until one is left out.
func (t *terminal) fillList(ctx context.Context, p property) (*jsontree.Value, error) {
	t.say(p.prompt() + " one item at a time; leave one out to end")
	list := &jsontree.Value{Kind: jsontree.Array}
	for {
		item, err := t.fill(ctx, property{p.items(), fmt.Sprintf("%s[%d]", p.name, len(list.Items)), false})
		if err != nil || item == nil && list.Items == nil && !p.required {
			return nil, err
		}
		if item == nil {
			return list, nil
		}
		list.Items = append(list.Items, item)
	}
}

// fillOne asks again for a number or a boolean that is none, so that a slip does not cost the other answers.
func (t *terminal) fillOne(ctx context.Context, p property) (*jsontree.Value, error) {
	for {
		answer, err := t.ask(ctx, p.prompt(), p.holdsSecret())
		if err != nil || answer == "" && !p.required {
			return nil, err
		}
		value := p.read(answer)
		switch yes, isYesOrNo := yesOrNo(answer); {
		case p.is("string") || p.isUnion() || value.Kind != jsontree.String:
			return value, nil
		case answer == "" && (p.is("null") || p.keyword("type") == nil):
			return p.readOne("null"), nil
		case p.is("boolean") && isYesOrNo:
			return p.readOne(fmt.Sprint(yes)), nil
		case p.is("boolean"):
			t.say("Answer y or n.")
		case p.is("integer") || p.is("number"):
			t.say("Answer with a number.")
		default:
			return value, nil
		}
	}
}

func (p property) prompt() string {
	var notes, choices []string
	if about := firstSentence(p.description()); about != "" {
		notes = append(notes, strings.TrimSuffix(about, "."))
	}
	for _, value := range p.keyword("enum").List() {
		choices = append(choices, value.Text)
	}
	switch {
	case choices != nil:
		notes = append(notes, strings.Join(choices, ", "))
	case p.isUnion() && !p.is("string"), p.is("object") && p.properties() == nil && !p.isMap():
		notes = append(notes, "JSON")
	case p.is("boolean"):
		notes = append(notes, "y/n")
	}
	if initial := p.keyword("default"); initial != nil && !p.isSecret() {
		notes = append(notes, "default "+initial.String())
	} else if !p.required {
		notes = append(notes, "optional")
	}
	if notes == nil {
		return p.name + ":"
	}
	return p.name + " (" + strings.Join(notes, "; ") + "):"
}
