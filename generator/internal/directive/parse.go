package directive

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// parse reads a comment that begins with the prefix. It returns false if nothing of it can be used.
func (s *scanner) parse(c *ast.Comment, at site) (Directive, bool) {
	lex := &lexer{rest: c.Text, pos: c.Pos()}
	lex.take(len(prefix))
	spec, ok := s.kind(lex)
	if !ok {
		return Directive{}, false
	}
	if spec.places&at.place == 0 {
		s.diags.Addf(c.Pos(), "%s", s.misplaced(spec, c, at))
		return Directive{}, false
	}
	d := Directive{Kind: spec.kind, Pos: c.Pos()}
	if !s.subject(lex, spec, &d) {
		return Directive{}, false
	}
	d.Options = s.options(lex, spec, at.place)
	s.secondDirective(lex.rest, lex.pos)
	return d, true
}

// secondDirective reports a directive in what is only a remark. A remark may still name one.
func (s *scanner) secondDirective(remark string, pos token.Pos) {
	before, after, found := strings.Cut(remark, prefix)
	if found && (before == "" || len(words(after)) > 1 && !isSentence(after)) {
		s.diags.Addf(pos+token.Pos(len(before)), "a directive must begin its comment; move it to a line of its own")
	}
}

func (s *scanner) kind(lex *lexer) (kindSpec, bool) {
	pos, line := lex.pos, lex.rest
	word := lex.word()
	if word == "" && lex.more() {
		word = lex.word()
		s.diags.Addf(pos, "a directive has no space after the colon; write %s", remedy(word))
		s.diags.Offer(line[:lex.pos-pos], strings.TrimPrefix(exactly(word), prefix))
		return kindSpec{}, false
	}
	spec, ok := specOf(Kind(word))
	if !ok {
		s.diags.Addf(pos, "unknown directive %s%s", prefix+word, kindHint(word))
		s.diags.Offer(word, strings.TrimPrefix(exactly(word), prefix))
	}
	return spec, ok
}

func kindHint(word string) string {
	if meant := meantBy(word); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return "; the kinds are " + series(kindNames(), "and")
}

// meantBy returns the directive that word, written in place of a kind, stands for, or "".
func meantBy(word string) string {
	key, _, _ := strings.Cut(word, "=")
	if owner, ok := ownerOf(key); ok && key != string(Enum) {
		return strings.Join(strings.Fields(owner.kind.spelled()+" "+string(owner.subject)+" "+word), " ")
	}
	if meant := nearest.Word(key, kindNames()); meant != "" {
		return Kind(meant).spelled()
	}
	return ""
}

// exactly is meantBy, but gives "" where the user would have to fill in a subject.
func exactly(word string) string {
	if meant := meantBy(word); strings.Count(meant, " ") < 2 {
		return meant
	}
	return ""
}

func remedy(word string) string {
	if meant := meantBy(word); meant != "" {
		return meant
	}
	return prefix + "KIND"
}

func ownerOf(key string) (kindSpec, bool) {
	for _, spec := range table {
		if _, ok := spec.ownOption(key); ok {
			return spec, true
		}
	}
	return kindSpec{}, false
}

func (s *scanner) subject(lex *lexer, spec kindSpec, d *Directive) bool {
	if spec.subject == noSubject {
		return true
	}
	if !lex.more() {
		s.diags.Addf(d.Pos, "%s is incomplete: write %s", spec.kind.spelled(), spec.usage())
		return false
	}
	var err error
	d.SubjectPos = lex.pos
	fault := lex.pos
	if spec.subject == jsonSubject {
		d.Subject, err = lex.object()
		fault = lex.pos
	} else {
		d.Subject, err = readName(lex, spec)
	}
	if err != nil {
		s.diags.Addf(fault, "%v", err)
	}
	return err == nil
}

var typeSyntax = regexp.MustCompile(`^\*?([\pL\pN_./~-]+\.)?[\pL_][\pL\pN_]*$`)

func readName(lex *lexer, spec kindSpec) (string, error) {
	name, form, err := lex.value()
	switch {
	case err != nil:
		return "", err
	case name == "" || form == Bare && strings.Contains(name, "="):
		return "", fmt.Errorf("%s comes before the options: write %s", spec.subject, spec.usage())
	case spec.subject == typeSubject && !typeSyntax.MatchString(name):
		return "", fmt.Errorf("%q does not name a type: write %s", name, spec.usage())
	}
	return name, nil
}

func (s *scanner) options(lex *lexer, spec kindSpec, at place) Options {
	var options Options
	var previous Option
	stray := false
	for lex.more() {
		o, err := lex.option()
		option, known := spec.option(o.Key)
		switch {
		case known:
			if s.accept(o, err, option, at) {
				options = append(options, o)
			}
		case !stray || o.Form != Flag || spec.resemblesOption(o.Key): // A run of plain words is one mistake.
			s.diags.Addf(o.Pos, "%v", unknownOption(spec, o, previous))
			if _, isAnothers := ownerOf(o.Key); !isAnothers {
				s.diags.Offer(o.Key, nearest.Word(o.Key, spec.keys()))
			}
		}
		previous, stray = o, !known
	}
	return options
}

func (s *scanner) accept(o Option, err error, spec optionSpec, at place) bool {
	if spec.only != 0 && spec.only&at == 0 {
		s.diags.Addf(o.Pos, "%s= applies only to defaults above %s", o.Key, spec.only)
		return false
	}
	if err == nil {
		err = spec.value.accept(o)
	}
	if err != nil {
		s.diags.Addf(o.ValuePos(), "%v", err)
		if o.Form != Flag {
			s.diags.Offer(o.Value, nearest.Word(o.Value, spec.value.choices))
		}
	}
	return err == nil
}

func unknownOption(spec kindSpec, o, previous Option) error {
	if o.Key == "" {
		return errors.New(`"=" has no option before it`)
	}
	if inherited, ok := spec.parent().ownOption(o.Key); ok {
		return fmt.Errorf("%s does not take %s: %s", spec.kind.spelled(), o.Key, cmp.Or(inherited.personal, "it applies only to tools; remove it"))
	}
	if len(spec.keys()) == 0 {
		return fmt.Errorf("unexpected %q: %s takes no options", o.Key, spec.kind.spelled())
	}
	return fmt.Errorf("unknown option %q for %s%s", o.Key, spec.kind.spelled(), optionHint(spec, o, previous))
}

func optionHint(spec kindSpec, o, previous Option) string {
	if o.Key == "description" && (spec.kind == Param || spec.kind == Field) {
		return "; describe it in a comment"
	}
	if owner, ok := ownerOf(o.Key); ok {
		return "; it belongs to " + owner.kind.spelled()
	}
	if hint := spell.Suggest(o.Key, spec.keys()); hint != "" {
		return hint
	}
	if previous.Form == Bare && o.Form == Flag {
		return fmt.Sprintf("; if it is part of %s=, put that value in double quotes or backquotes", previous.Key)
	}
	return "; the options are " + series(spec.keys(), "and")
}
