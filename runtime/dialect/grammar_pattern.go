package dialect

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// plainPattern finds the patterns that llama.cpp reads as they are written.
var plainPattern = func() *regexp.Regexp {
	const (
		letter  = `[\w ,:;/@#%&=<>~!'-]`
		class   = `\[(?:` + letter + `|[.+*?$(){}|])+\]`
		repeat  = `(?:[*+?]|\{\d+(?:,\d*)?\})?`
		escaped = `\\[.$^()|*+?\[\]{}]` // it would repeat the letters before one too
	)
	return regexp.MustCompile(`^\^(?:(?:` + letter + `|` + class + `|\))` + repeat + `|[(|]|` + escaped + `)+\$$`)
}()

// grammarPattern returns a pattern of the same meaning that llama.cpp takes, such as ^[0-9]+$ for ^\d+$.
//
// There is none for a pattern that lacks an anchor, or has lookaround, boundaries or large counts. Nor is there for one
// that admits a character which JSON escapes, as "." does: the grammar would have the model write that bare.
func grammarPattern(pattern string) (string, bool) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || tree.Op != syntax.OpConcat {
		return "", false
	}
	last := len(tree.Sub) - 1
	if last < 2 || tree.Sub[0].Op != syntax.OpBeginText || tree.Sub[last].Op != syntax.OpEndText {
		return "", false
	}
	tree.Sub = tree.Sub[1:last]
	body, ok := fragmentOf(tree)
	if ok && plainPattern.MatchString(pattern) {
		return pattern, true
	}
	return "^" + body.text + "$", ok
}

// A fragment is a part of a pattern, in the syntax that llama.cpp and JavaScript share.
type fragment struct {
	text     string
	rules    int  // at least as many as the grammar has for it
	optional bool // it matches the empty string
	atom     bool // a count may follow it
}

func fragmentOf(re *syntax.Regexp) (fragment, bool) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return fragment{optional: true}, true
	case syntax.OpLiteral:
		return literalFragment(re)
	case syntax.OpCharClass:
		return classFragment(re.Rune)
	case syntax.OpCapture:
		inner, ok := fragmentOf(re.Sub[0])
		inner.rules += 2 // the pattern may be sent as it is, with this group
		return inner, ok
	case syntax.OpConcat, syntax.OpAlternate:
		return joinedFragment(re)
	case syntax.OpStar:
		return repeatedFragment(re.Sub[0], 0, -1, "*")
	case syntax.OpPlus:
		return repeatedFragment(re.Sub[0], 1, -1, "+")
	case syntax.OpQuest:
		return repeatedFragment(re.Sub[0], 0, 1, "?")
	case syntax.OpRepeat:
		count := fmt.Sprintf("{%d,%d}", re.Min, re.Max)
		if re.Max == re.Min {
			count = fmt.Sprintf("{%d}", re.Min)
		} else if re.Max < 0 {
			count = fmt.Sprintf("{%d,}", re.Min)
		}
		return repeatedFragment(re.Sub[0], re.Min, re.Max, count)
	}
	return fragment{}, false
}

func joinedFragment(re *syntax.Regexp) (fragment, bool) {
	var texts []string
	var optional []bool
	rules := 0
	for _, sub := range re.Sub {
		part, ok := fragmentOf(sub)
		if !ok {
			return part, false
		}
		texts, optional, rules = append(texts, part.text), append(optional, part.optional), rules+part.rules
	}
	if re.Op == syntax.OpConcat {
		return fragment{text: strings.Join(texts, ""), rules: rules, optional: !slices.Contains(optional, false)}, true
	}
	return fragment{text: "(" + strings.Join(texts, "|") + ")", rules: rules + 1, optional: slices.Contains(optional, true), atom: true}, true
}

// repeatedFragment refuses to repeat what may be empty, which the grammar takes for left recursion.
func repeatedFragment(re *syntax.Regexp, least, most int, count string) (fragment, bool) {
	inner, ok := fragmentOf(re)
	if !inner.atom {
		inner.text = "(" + inner.text + ")"
		inner.rules++
	}
	rules := max(inner.rules, 1)*max(least, most, 1) + 1
	ok = ok && most != 0 && rules < maxRules && (!inner.optional || most == 1)
	return fragment{text: inner.text + count, rules: rules, optional: least == 0 || inner.optional}, ok
}

func literalFragment(re *syntax.Regexp) (fragment, bool) {
	var text strings.Builder
	for _, r := range re.Rune {
		ranges := []rune{r, r}
		for other := unicode.SimpleFold(r); other != r && re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		class, ok := classFragment(ranges)
		switch {
		case !ok:
			return class, false
		case len(ranges) > 2 || r > unicode.MaxASCII || regexp.QuoteMeta(string(r)) != string(r):
			text.WriteString(class.text)
		default:
			text.WriteRune(r)
		}
	}
	return fragment{text: text.String(), atom: len(re.Rune) == 1}, true
}

// classFragment writes ranges, which are pairs of first and last characters. Unicode's own classes are too long to spell out.
func classFragment(ranges []rune) (fragment, bool) {
	const maxRanges, lastOfOneUnit = 32, 0xffff // JavaScript takes a later character for two
	if len(ranges) == 0 || len(ranges) > 2*maxRanges {
		return fragment{}, false
	}
	var text strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		first, last := pair[0], pair[1]
		if first < ' ' || last > lastOfOneUnit || first <= '"' && '"' <= last || first <= '\\' && '\\' <= last ||
			!unicode.IsPrint(first) || !unicode.IsPrint(last) {
			return fragment{}, false
		}
		if text.WriteString(inClass(first)); last > first {
			text.WriteString("-" + inClass(last))
		}
	}
	return fragment{text: "[" + text.String() + "]", atom: true}, true
}

// inClass escapes by number, as the grammar has no \- or \^.
func inClass(r rune) string {
	if strings.ContainsRune("-[]^", r) {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return string(r)
}
