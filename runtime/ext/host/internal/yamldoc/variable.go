package yamldoc

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	reference  = regexp.MustCompile(`\$\$\{|\$\{(?:([A-Za-z_]\w*)(:-[^{}]*(?:\{[^{}]*\}[^{}]*)*)?\})?`)
	credential = regexp.MustCompile(`(?i)token\b|secret|passw|[-_i]key|dsn|auth|credential|cookie`)
)

// expand makes n the string text, with its variables replaced. What a variable holds is never read as YAML, or expanded.
func (d *Document) expand(n *Node, text, key string) {
	n.Kind = String
	n.Text = reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$${" {
			return "${"
		}
		n.template = text
		parts := reference.FindStringSubmatch(match)
		name := parts[1]
		fallback, hasFallback := strings.CutPrefix(parts[2], ":-")
		value, set := os.LookupEnv(name)
		switch {
		case name == "":
			d.refuse(n, "want ${NAME} or ${NAME:-default}; write $${ for the text ${")
		case value == "" && hasFallback:
			var inner Node
			inner.Line, inner.Column = n.Line, n.Column
			d.expand(&inner, fallback, key)
			n.broken = n.broken || inner.broken
			return inner.Text
		case !set:
			d.refuse(n, "the variable "+name+" is not set; set it, or write ${"+name+":-default}")
		case len(value) >= 4 && (credential.MatchString(name+" "+key) || strings.Contains(value, "://") && strings.ContainsAny(value, "@?")):
			d.secrets[value] = name
		}
		return value
	})
}

func (d *Document) refuse(n *Node, text string) {
	n.broken = true
	d.mistakes = append(d.mistakes, mistake{n.Line, n.Column, text})
}

// Redact returns text with the variable's name in place of each credential that came from one.
func (d *Document) Redact(text string) string {
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, value := range slices.SortedFunc(maps.Keys(d.secrets), longestFirst) {
		pairs = append(pairs, value, "${"+d.secrets[value]+"}")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
