package runtime

import (
	"encoding/json"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// MaskCredentials returns text with "***" for the credentials in its URLs and connection strings,
// such as the password in postgres://app:pw@db/shop and the key in https://api.example/v1?api_key=k.
// The runtime does this to every error, report of progress and log record.
func MaskCredentials(text string) string { return secret.Credentials(text) }

// Mask returns args as they may be shown, with "***" for each secret value.
// A value is secret if its schema says "writeOnly": true or "format": "password".
func (t *Tool) Mask(args json.RawMessage) json.RawMessage {
	if t.missing { // nothing says which of them are secret
		return json.RawMessage(`"` + secret.Hidden + `"`)
	}
	if t.binding == nil || !t.binding.schema().hasSecrets {
		return args
	}
	masked, _ := conform.Mask(t.binding.schema().tree, args)
	return masked
}

// masker returns the masker of one call's secret values, which is nil if it has none.
func (t *Tool) masker(args, input []byte) *secret.Masker {
	code := t.binding
	if code == nil {
		return nil
	}
	return secret.NewMasker(slices.Concat(secretsIn(code.schema(), args), secretsIn(code.asked(), input))...)
}

// maskText takes credentials and the call's secret values out of text.
func (t *Tool) maskText(text string, args, input []byte) string {
	return secret.Credentials(t.masker(args, input).Text(text))
}

func maskCredentials(err error) error { return reworded(err, secret.Credentials(err.Error())) }

func (t *Tool) maskError(err error, args, input []byte) error {
	if err == nil {
		return nil
	}
	return reworded(err, t.maskText(err.Error(), args, input))
}

func secretsIn(schema *parsedSchema, values []byte) []string {
	if !schema.hasSecrets {
		return nil
	}
	_, secrets := conform.Mask(schema.tree, values)
	return secrets
}

// maskResult takes the user's secret answers out of a result, as the model must never learn them.
func (c *call) maskResult() {
	if c.input == nil {
		return
	}
	masker := c.tool.masker(nil, c.input)
	if masker == nil {
		return
	}
	c.result = c.result.Masked(masker.Text)
}

// Masked returns a copy of r in which mask, such as [MaskCredentials], has rewritten all that is text.
func (r Result) Masked(mask func(text string) string) Result {
	masked := Result{JSON: secret.InJSON(r.JSON, mask), Partial: mask(r.Partial)}
	for _, media := range r.Media {
		media.URI, media.Name = mask(media.URI), mask(media.Name)
		if media.Data != nil && media.IsText() {
			media.Data = []byte(mask(string(media.Data)))
		}
		masked.Media = append(masked.Media, media)
	}
	return masked
}

// forModel returns a result without the values that the tool's output schema marks as secret.
func (t *Tool) forModel(result Result) Result {
	if schema := t.binding.output(); schema.hasSecrets {
		result.JSON = conform.MaskValue(schema.tree, result.JSON)
	}
	return result
}
