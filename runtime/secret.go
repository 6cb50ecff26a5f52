package runtime

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// Mask returns args as they may be logged or traced, with "***" for each secret value.
// A value is secret if its schema says "writeOnly": true or "format": "password".
func (t *Tool) Mask(args json.RawMessage) json.RawMessage {
	if t.binding == nil || !t.binding.schema().hasSecrets {
		return args
	}
	masked, _ := conform.Mask(t.binding.schema().tree, args)
	return masked
}

// maskError takes the call's secret values out of err's text.
func (t *Tool) maskError(err error, args, input []byte) error {
	code := t.binding
	if err == nil || code.standIn { // all of a stand-in's arguments count as secret, and would blot out its advice
		return err
	}
	secrets := slices.Concat(secretsIn(code.schema(), args), secretsIn(code.asked(), input))
	if len(secrets) == 0 {
		return err
	}
	slices.Sort(secrets)
	var forms []string
	for _, secret := range slices.Compact(secrets) {
		quoted := strconv.Quote(secret)
		asJSON, _ := json.Marshal(secret) // a string always can be
		forms = append(forms, secret, quoted[1:len(quoted)-1], string(asJSON[1:len(asJSON)-1]), url.QueryEscape(secret), url.PathEscape(secret))
	}
	// The longest go first, so that no secret is left in part because it begins with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	text := err.Error()
	for _, form := range slices.Compact(forms) {
		if len(form) <= len(text) {
			pairs = append(pairs, form, "***")
		}
	}
	return &rewordedError{strings.NewReplacer(pairs...).Replace(text), err}
}

func secretsIn(schema parsedSchema, values []byte) []string {
	if !schema.hasSecrets {
		return nil
	}
	_, secrets := conform.Mask(schema.tree, values)
	return secrets
}
