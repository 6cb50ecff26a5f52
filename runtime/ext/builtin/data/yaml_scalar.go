package data

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

var (
	yamlNumber    = regexp.MustCompile(`^(?:\+|(-))?(0|[1-9][0-9]*|)(\.[0-9]*)?([eE][-+]?[0-9]+)?$`)
	yamlNotFinite = regexp.MustCompile(`^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)
)

// scalar returns a scalar as JSON, by the core schema of YAML 1.2.
func scalar(n *yaml.Node) (string, error) {
	typed := n.Style&yaml.TaggedStyle != 0 && (n.Tag == "!!int" || n.Tag == "!!float" || n.Tag == "!!bool" || n.Tag == "!!null")
	if n.Style != 0 && !typed {
		return quote(n.Value), nil
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return "null", nil
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return strings.ToLower(n.Value), nil
	}
	if m := yamlNumber.FindStringSubmatch(n.Value); m != nil && (m[2] != "" || len(m[3]) > 1) {
		sign, whole, fraction, exponent := m[1], m[2], m[3], m[4]
		if fraction == "." {
			fraction = ".0"
		}
		return sign + cmp.Or(whole, "0") + fraction + exponent, nil
	}
	// Longer hexadecimal is a hash or an address, and stays text.
	if (strings.HasPrefix(n.Value, "0x") || strings.HasPrefix(n.Value, "0o")) && !strings.Contains(n.Value, "_") {
		if number, err := strconv.ParseUint(n.Value, 0, 64); err == nil {
			return strconv.FormatUint(number, 10), nil
		}
	}
	switch {
	case yamlNotFinite.MatchString(n.Value):
		return "", mistakeIn(n, "JSON has no %s; put it in quotes to keep it as text", n.Value)
	case typed:
		return "", mistakeIn(n, "%.100q is not a %s", n.Value, n.Tag)
	}
	return quote(n.Value), nil
}
