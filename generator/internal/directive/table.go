package directive

import "slices"

// A kindSpec is a row of the table that drives Scan, Help and Reference.
type kindSpec struct {
	kind    Kind
	subject subject
	places  place
	where   string // places, in words
	meaning string
	// example is Go source that uses the directive, and notes are paragraphs of Markdown on its finer points.
	example string
	notes   []string
	options []optionSpec
	// inherits names a kind whose options this one takes too, apart from the personal ones.
	inherits Kind
	// inheritsAll says that it takes those as well.
	inheritsAll bool
	// inheritsOnly, if set, lists all that it takes of them.
	inheritsOnly []string
	// needs lists options of which at least one must be given.
	needs []string
}

// A subject is what comes between a kind and its options, as the help spells it.
type subject string

const (
	noSubject     subject = ""
	nameSubject   subject = "NAME"
	typeSubject   subject = "pkg.T"
	jsonSubject   subject = "{JSON}"
	targetSubject subject = "TARGET"
)

type optionSpec struct {
	key     string
	value   valueType
	meaning string
	initial string
	// example is a value of the option, and notes are as a kind's.
	example string
	notes   []string
	// personal, if set, is why the option is not inherited.
	personal string
	// only, if set, narrows the places of the kind.
	only place
}

// table has every directive, in the order of the reference.
var table = []kindSpec{
	toolSpec, paramSpec, fieldSpec, resultSpec, exampleSpec, defaultsSpec, useSpec, provideSpec,
	resourceSpec, promptSpec,
	enumSpec, unionSpec, schemaSpec, mapSpec, typeSpec,
	noLintSpec,
}

func specOf(k Kind) (kindSpec, bool) {
	for _, spec := range table {
		if spec.kind == k {
			return spec, true
		}
	}
	return kindSpec{}, false
}

func kindNames() []string {
	var names []string
	for _, spec := range table {
		names = append(names, string(spec.kind))
	}
	return names
}

func (k kindSpec) ownOption(key string) (optionSpec, bool) {
	if i := slices.IndexFunc(k.options, func(o optionSpec) bool { return o.key == key }); i >= 0 {
		return k.options[i], true
	}
	return optionSpec{}, false
}

func (k kindSpec) parent() kindSpec {
	parent, _ := specOf(k.inherits)
	return parent
}

func (k kindSpec) option(key string) (optionSpec, bool) {
	if own, ok := k.ownOption(key); ok {
		return own, true
	}
	inherited, ok := k.parent().ownOption(key)
	if k.inheritsOnly != nil {
		return inherited, ok && slices.Contains(k.inheritsOnly, key)
	}
	return inherited, ok && (inherited.personal == "" || k.inheritsAll)
}

func (k kindSpec) keys() []string {
	var keys []string
	for _, o := range slices.Concat(k.parent().options, k.options) {
		if _, ok := k.option(o.key); ok {
			keys = append(keys, o.key)
		}
	}
	return keys
}
