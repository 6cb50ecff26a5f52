package directive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

var syntaxNotes = []string{
	"A directive is a comment line that begins with `//toolgen:KIND`, with no spaces. Flags and `key=value` pairs follow. " +
		"A value is a bare word, a Go string in double quotes, or raw text in backquotes. A duration has a unit, as in `500ms` or `10m`. " +
		"`flag=false` turns a flag off. Repeat a directive to spread its options over several lines.",
	"A directive that could have no effect is an error, such as `defaults` on a type that has no tools. " +
		"A type that other packages can use may still carry directives for their tools.",
}

const helpWidth = 80

// Help returns the text of "toolgen help directives".
func Help() string {
	var b strings.Builder
	writeParagraphs(&b, "", syntaxNotes)
	for _, spec := range table {
		fmt.Fprintf(&b, "\n%s\n", spec.usage())
		writeWrapped(&b, "  ", spec.summary())
		b.WriteByte('\n')
		for line := range strings.SplitSeq(spec.example, "\n") {
			b.WriteString(strings.TrimRight("    "+strings.ReplaceAll(line, "\t", "    "), " ") + "\n")
		}
		writeParagraphs(&b, "  ", spec.notes)
		for _, o := range spec.options {
			fmt.Fprintf(&b, "\n  %s\n", o.usage())
			meaning := o.summary() + "."
			if o.initial != "" {
				meaning += " Default: " + o.initial + "."
			}
			if o.example != "" {
				meaning += " Example: " + o.key + "=" + o.example
			}
			writeWrapped(&b, "      ", meaning)
			writeParagraphs(&b, "      ", o.notes)
		}
	}
	return strings.TrimPrefix(b.String(), "\n")
}

func writeParagraphs(b *strings.Builder, indent string, paragraphs []string) {
	for _, paragraph := range paragraphs {
		b.WriteByte('\n')
		writeWrapped(b, indent, paragraph)
	}
}

func writeWrapped(b *strings.Builder, indent, markdown string) {
	line := indent
	for word := range strings.FieldsSeq(strings.ReplaceAll(markdown, "`", "")) {
		if line != indent && utf8.RuneCountInString(line+word) > helpWidth {
			b.WriteString(strings.TrimSuffix(line, " ") + "\n")
			line = indent
		}
		line += word + " "
	}
	b.WriteString(strings.TrimSuffix(line, " ") + "\n")
}

// Reference returns the directives' reference as Markdown, with headings at level 2.
func Reference() string {
	var contents, sections []string
	for _, spec := range table {
		contents = append(contents, fmt.Sprintf("[%s](#toolgen%[1]s)", spec.kind))
		sections = append(sections, spec.reference()...)
	}
	return strings.Join(slices.Concat([]string{strings.Join(contents, " · "), "## Syntax"}, syntaxNotes, sections), "\n\n") + "\n"
}

// reference returns the blocks of a kind's section.
func (k kindSpec) reference() []string {
	blocks := []string{"## `" + k.kind.spelled() + "`", "```text\n" + k.example + "\n```", "`" + k.usage() + "`", k.summary()}
	if blocks = append(blocks, k.notes...); len(k.options) == 0 {
		return blocks
	}
	rows := []string{"| Option | Meaning | Default | Example |", "|---|---|---|---|"}
	var details []string
	for _, o := range k.options {
		initial, example := o.initial, ""
		if o.value.flag {
			initial = cmp.Or(initial, "off")
		}
		if o.example != "" {
			example = "`" + o.key + "=" + o.example + "`"
		}
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s |", strings.ReplaceAll(o.usage(), "|", `\|`), o.summary(), initial, example))
		if o.notes != nil {
			details = slices.Concat(details, []string{"### `" + o.key + "`"}, o.notes)
		}
	}
	return slices.Concat(blocks, []string{strings.Join(rows, "\n")}, details)
}

func (k kindSpec) usage() string {
	usage := k.kind.spelled()
	if k.subject != noSubject {
		usage += " " + string(k.subject)
	}
	switch {
	case len(k.needs) == 1 && len(k.options) > 1:
		usage += " " + k.options[0].usage() + " [OPTIONS]"
	case len(k.needs) > 0:
		for _, o := range k.options {
			usage += " " + o.usage()
		}
	case len(k.keys()) > 0:
		usage += " [OPTIONS]"
	}
	return usage
}

func (k kindSpec) summary() string {
	summary := fmt.Sprintf("Goes %s. %s", k.where, k.meaning)
	var personal []string
	for _, o := range k.parent().options {
		if o.personal != "" {
			personal = append(personal, "`"+o.key+"`")
		}
	}
	switch {
	case k.inheritsOnly != nil:
		summary += fmt.Sprintf(" Takes these options of `%s`: `%s`.", k.inherits.spelled(), strings.Join(k.inheritsOnly, "`, `"))
	case k.inheritsAll:
		summary += fmt.Sprintf(" Takes the options of `%s`.", k.inherits.spelled())
	case k.inherits != "":
		summary += fmt.Sprintf(" Takes the options of `%s`, except %s.", k.inherits.spelled(), series(personal, "and"))
	}
	return summary
}

func (o optionSpec) usage() string {
	switch {
	case o.value.syntax == "":
		return o.key
	case o.value.flag:
		return o.key + "[=" + o.value.syntax + "]"
	}
	return o.key + "=" + o.value.syntax
}

func (o optionSpec) summary() string {
	if o.only != 0 {
		return fmt.Sprintf("%s; only above %s", o.meaning, o.only)
	}
	return o.meaning
}
