package directive

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A valueType says what may follow an option's "=".
type valueType struct {
	syntax string // as the help spells it; empty for a plain flag
	flag   bool   // the option may stand alone, or be true or false
	check  func(value string) error
	// choices lists the values, if there are only a few.
	choices []string
}

var (
	flag     = valueType{flag: true, check: func(string) error { return errors.New("want true, false or no value") }}
	text     = valueType{syntax: `"TEXT"`, check: checkFilled}
	jsonName = valueType{syntax: "NAME", check: checkFilled}
	toolName = valueType{syntax: "NAME", check: checkToolName}
	function = valueType{syntax: "Func", check: checkFunction}
	goType   = valueType{syntax: "Type", check: checkType}
	paths    = valueType{syntax: "a,b.c", check: checkFilled}
	count    = valueType{syntax: "N", check: checkCount}
	pattern  = valueType{syntax: "REGEXP", check: checkPattern}
)

// typed is a value that can only be checked against a Go type.
func typed(syntax string) valueType {
	return valueType{syntax: syntax, check: func(string) error { return nil }}
}

func flagOr(t valueType) valueType {
	t.flag = true
	return t
}

func oneOf(words ...string) valueType {
	return valueType{syntax: strings.Join(words, "|"), choices: words, check: func(value string) error {
		if slices.Contains(words, value) {
			return nil
		}
		return fmt.Errorf("want %s%s", series(words, "or"), spell.Suggest(value, words))
	}}
}

func (t valueType) accept(o Option) error {
	boolean := t.flag && (o.Value == "true" || o.Value == "false")
	switch {
	case o.Form == Flag && !t.flag:
		return fmt.Errorf("%s needs a value: write %[1]s=%s", o.Key, t.syntax)
	case boolean && (o.Form == Quoted || o.Form == Raw):
		return fmt.Errorf("write %s=%s without quotes", o.Key, o.Value)
	case boolean:
		return nil
	}
	if err := t.check(o.Value); err != nil {
		return fmt.Errorf("bad value %q for %s: %w", o.Value, o.Key, err)
	}
	return nil
}

func checkFilled(value string) error {
	if strings.TrimSpace(value) == "" {
		return errors.New("it must not be blank")
	}
	return nil
}

var toolNameSyntax = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

// ValidName reports whether name may be the name of a tool.
func ValidName(name string) bool {
	return toolNameSyntax.MatchString(name)
}

func checkToolName(value string) error {
	if !ValidName(value) {
		return errors.New("want 1 to 64 ASCII letters, digits, _ or -, the first a letter or _")
	}
	return nil
}

func checkFunction(value string) error {
	if !token.IsIdentifier(value) || value == "_" {
		return errors.New("want the name of a function, with no package, receiver or parentheses")
	}
	return nil
}

func checkType(value string) error {
	if !typeSyntax.MatchString(value) {
		return errors.New("want the name of a type, such as Tenant or auth.User")
	}
	return nil
}

func checkCount(value string) error {
	// 31 bits, so that generated code compiles on 32-bit platforms too.
	if _, err := strconv.ParseUint(value, 10, 31); err != nil {
		return errors.New("want a whole number from 0 to 2147483647")
	}
	return nil
}

func checkPattern(value string) error {
	_, err := regexp.Compile(value)
	return err
}

// series writes words as "a, b or c".
func series(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
