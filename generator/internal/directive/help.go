package directive

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

const syntaxText = "A directive is a comment line that begins with `//toolgen:KIND`, with no spaces, and goes on with flags " +
	"and `key=value` pairs. A value is a bare word, a Go string in double quotes, or raw text in backquotes. " +
	"`flag=false` turns a flag off. Repeat a directive to spread its options over several lines. " +
	"A duration has a unit, as in `500ms` or `10m`."

const helpWidth = 80

// Help returns the text of "toolgen help directives".
func Help() string {
	var b strings.Builder
	writeWrapped(&b, "", syntaxText)
	for _, spec := range table {
		fmt.Fprintf(&b, "\n%s\n", spec.usage())
		writeWrapped(&b, "  ", spec.summary())
		if len(spec.options) > 0 {
			b.WriteByte('\n')
		}
		for _, o := range spec.options {
			fmt.Fprintf(&b, "  %s\n", o.usage())
			meaning := o.summary() + "."
			if o.initial != "" {
				meaning += " Default: " + o.initial + "."
			}
			writeWrapped(&b, "      ", meaning)
		}
	}
	return b.String()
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
	var b strings.Builder
	fmt.Fprintf(&b, "## Syntax\n\n%s\n", syntaxText)
	for _, spec := range table {
		fmt.Fprintf(&b, "\n## `%s`\n\n%s\n", spec.usage(), spec.summary())
		if len(spec.options) > 0 {
			b.WriteString("\n| Option | Meaning | Default |\n|---|---|---|\n")
		}
		for _, o := range spec.options {
			initial := o.initial
			if o.value.flag {
				initial = cmp.Or(initial, "off")
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s |\n", strings.ReplaceAll(o.usage(), "|", `\|`), o.summary(), initial)
		}
	}
	return b.String()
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
	if len(k.needs) > 1 {
		summary += " One of the options is enough for a type that travels one way."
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
