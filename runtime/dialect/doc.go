// Package dialect writes tools' definitions as one provider takes them.
//
// Each provider accepts its own part of JSON Schema, and refuses a whole request for one keyword outside it.
// [Lower] keeps what the provider can be told, in order, and moves the rest into descriptions, such as "At most
// 14." The tool still checks every call against its own schema. The manual's docs/reference/dialects.md lists what
// each provider keeps.
//
// # Strict mode
//
// A tool that is marked strict gets the provider's strict mode, if it has one. A tool that cannot be strict is sent
// in the plain form, with a [Problem] that says why. A map is never closed to {} to make it fit.
//
// In OpenAI's strict mode, null for an optional value always means that it is absent. An imported tool that must
// tell the two apart should not be strict.
//
// # Names
//
// If the provider refuses the name of a tool or a property, it is changed, and changed back in each call. So
// files.read is files_read to OpenAI, and user-id is user_id to Gemini. Names that would clash or are too long end
// in a digest. The keys of a map are never changed. A tool's error messages use its own names.
//
// # Imported schemas
//
// A schema from elsewhere is first put into a plain form:
//
//   - $ref, $defs and definitions are written out in place, unless they are recursive or too large that way.
//   - A $ref to another document or to an anchor becomes an untyped value that names it. Nothing is fetched.
//   - allOf is merged into one schema.
//   - oneOf and a list of types become anyOf, and const becomes enum.
//   - A union at the root becomes one object with all the properties. Its description lists the forms.
//   - A tuple becomes an array of any of its items. Its description has the positions.
//   - not, if, patternProperties, dependencies and the like are quoted in the description.
//
// A tool is left out if no object fits the root of its schema. It is also left out if the schema has more than 1
// MiB or 64 levels, or multiplies when its allOf and unions are worked out. The other tools are still sent.
//
// # Large integers on Gemini
//
// Gemini's SDK hands over every number as a float. A call with an integer of 2^53 or more does not run, since it
// may have been rounded. The model is told to send the digits as a string, which a tool accepts unless it is
// strict.
//
// # llama.cpp
//
// llama.cpp builds one grammar from all the schemas of a request, and refuses the request if it cannot take one
// rule. So [OpenAI] keeps to what llama.cpp takes, whatever the server. So does [OpenAIResponses] for a tool that
// is not strict. To have OpenAI itself enforce any pattern of a strict tool, use Responses.
//
// A pattern is rewritten to one that means the same: ^\d{3}\/\w+$ is sent as ^[0-9]{3}/[0-9A-Z_a-z]+$. These go
// into the description instead:
//
//   - a pattern that lacks an anchor, or has lookaround, boundaries or large counts;
//   - a pattern that admits a character which JSON escapes, as a dot and \s do;
//   - a length of 2,000 or more, or a count of 500 or more items;
//   - an integer's bound near or past the ends of int64, and a bound that leaves no value.
//
// The empty schema is described as any JSON value, since llama.cpp would take it for an object. A property named
// $ref is renamed, and so is a name under $defs that an earlier tool has.
package dialect
