package dialect

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// A provider is the rules of one API.
type provider struct {
	toolNames  nameRule
	maxTools   int
	strict     *form
	perRequest tally   // what the strict tools of one request may come to; zero is no limit
	plain      []*form // the best first
}

// A form is one subset of JSON Schema.
type form struct {
	keywords []string // beside those for structure; nil is all
	formats  []string // nil is all
	enums    []string // the types that may have one; nil is all
	names    nameRule // of properties

	strict        bool // objects are closed, and every value has a type
	openAPI       bool // Gemini's own Schema: like strict, but with capital types, nullable and no references
	allRequired   bool // an optional value is a required one that may be null
	noCycles      bool
	optionalCycle bool // a cycle must not pass through required properties
	bareRefs      bool // $ref takes no siblings
	simpleRegexps bool
	smallMinItems bool // only 0 or 1
	ordering      bool // the order of properties is spelled out, as the SDK keeps them in a map
	floats        bool // the arguments' numbers pass through float64
	noEmptyEnum   bool // "" cannot be a value of an enum
	examples      bool
	grammar       bool // llama.cpp can build a grammar from it

	maxProperties, maxLevels, maxEnumValues int
}

var (
	strictFormats = strings.Fields("date-time time date duration email hostname ipv4 ipv6 uuid")
	geminiFormats = strings.Fields("date-time int32 int64 float double")

	anthropicNames = nameRule{extra: ".-", max: 64}
	geminiNames    = nameRule{max: 64, letterFirst: true}
)

var openAI = &provider{
	toolNames: nameRule{extra: "-", max: 64},
	maxTools:  128,
	plain:     []*form{{grammar: true, names: grammarNames}},
	strict: &form{
		keywords: strings.Fields("title format pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems"),
		formats:  strictFormats,
		strict:   true, allRequired: true, bareRefs: true, simpleRegexps: true,
		maxProperties: 5000, maxLevels: 10, maxEnumValues: 1000,
	},
}

// openAIChat is for Chat Completions, which other servers speak too, so that even a strict tool must suit their grammars.
var openAIChat = func() *provider {
	chat, strict := *openAI, *openAI.strict
	chat.strict, strict.grammar, strict.names = &strict, true, grammarNames
	return &chat
}()

var anthropic = &provider{
	toolNames:  nameRule{extra: "-", max: 128},
	plain:      []*form{{names: anthropicNames, examples: true}},
	perRequest: tally{tools: 20, optional: 24, unions: 16},
	strict: &form{
		keywords: strings.Fields("title format pattern minItems"),
		formats:  append([]string{"uri"}, strictFormats...),
		names:    anthropicNames,
		strict:   true, noCycles: true, bareRefs: true, simpleRegexps: true, smallMinItems: true, examples: true,
	},
}

var gemini = &provider{
	toolNames: nameRule{extra: ".:-", max: 128, letterFirst: true},
	maxTools:  512,
	plain: []*form{{
		keywords: strings.Fields("title format pattern default minimum maximum minItems maxItems minLength maxLength minProperties maxProperties"),
		formats:  geminiFormats,
		enums:    []string{"string"},
		names:    geminiNames,
		openAPI:  true, noCycles: true, simpleRegexps: true, ordering: true, floats: true, noEmptyEnum: true,
	}, {
		// The SDK lists the keywords only for a response's JSON Schema, so parametersJsonSchema keeps to those.
		keywords: strings.Fields("title format minimum maximum minItems maxItems"),
		formats:  geminiFormats,
		enums:    []string{"string", "integer", "number"},
		names:    geminiNames,
		bareRefs: true, optionalCycle: true, ordering: true, floats: true, noEmptyEnum: true,
	}},
}

var providers = map[Dialect]*provider{
	OpenAI: openAIChat, OpenAIStrict: openAI, OpenAIResponses: openAI,
	Anthropic: anthropic, AnthropicStrict: anthropic,
	Gemini: gemini,
}

// fancyRegexp finds what the providers' grammars lack even where Go has it: boundaries, flags and Go's own classes.
var fancyRegexp = regexp.MustCompile(`\\[bBAzQpP]|\(\?[^:]|\[\[:`)

// takes reports whether the form can say a keyword with this value.
func (f *form) takes(rule jsontree.Member) bool {
	switch text := rule.Value.Text; {
	case f.keywords != nil && !slices.Contains(f.keywords, rule.Key):
		return false
	case f.floats && !fitsGo(rule):
		return false
	case rule.Key == "format":
		return f.formats == nil || slices.Contains(f.formats, text)
	case rule.Key == "minItems" && f.smallMinItems:
		return text == "0" || text == "1"
	case rule.Key == "pattern" && f.simpleRegexps:
		_, err := regexp.Compile(text) // fails on lookaround and backreferences
		return err == nil && !fancyRegexp.MatchString(text)
	}
	return true
}

// takesEnum reports whether the form can list these values of a type.
func (f *form) takesEnum(kind string, enum jsontree.Member) bool {
	isEmpty := func(v *value) bool { return v.Kind == jsontree.String && v.Text == "" }
	switch {
	case kind == "object" || kind == "array" || f.enums != nil && !slices.Contains(f.enums, kind):
		return false
	case f.noEmptyEnum && slices.ContainsFunc(enum.Value.Items, isEmpty):
		return false
	}
	return !f.floats || fitsGo(enum)
}

// fitsGo reports whether an SDK that keeps counts as int64 and other numbers as float64 can hold a keyword.
func fitsGo(rule jsontree.Member) bool {
	var target any = new(any)
	if keywords[rule.Key].holds == "integer" {
		target = new(int64)
	}
	return json.Unmarshal(rule.Value.Append(nil), target) == nil
}

// A tally counts what Anthropic limits across a request's strict tools.
type tally struct{ tools, optional, unions int }

// add counts one more tool in, unless that would pass a limit.
func (t *tally) add(more, limit tally) []obstacle {
	sum := tally{t.tools + 1, t.optional + more.optional, t.unions + more.unions}
	var passed string
	switch {
	case limit == tally{}:
	case sum.tools > limit.tools:
		passed = fmt.Sprint(limit.tools, " strict tools")
	case sum.optional > limit.optional:
		passed = fmt.Sprint(limit.optional, " optional parameters in strict tools")
	case sum.unions > limit.unions:
		passed = fmt.Sprint(limit.unions, " unions in strict tools")
	}
	if passed != "" {
		return []obstacle{{reason: "would take the request past its limit of " + passed}}
	}
	*t = sum
	return nil
}

// define puts a schema into the dialect's envelope.
func define(d Dialect, name, description string, schema *lowered) json.RawMessage {
	tool := object()
	if d == OpenAIResponses {
		put(tool, "type", text("function"))
	}
	put(tool, "name", text(name))
	if description != "" {
		put(tool, "description", text(description))
	}
	switch providers[d] {
	case openAI, openAIChat:
		put(tool, "parameters", literal(schema.json))
		put(tool, "strict", literal(fmt.Sprint(schema.form.strict))) // Responses tries strict mode unless told not to
	case anthropic:
		put(tool, "input_schema", literal(schema.json))
		if schema.form.strict {
			put(tool, "strict", literal("true"))
		}
		if schema.examples != nil {
			put(tool, "input_examples", array(schema.examples...))
		}
	case gemini:
		if !schema.form.openAPI {
			put(tool, "parametersJsonSchema", literal(schema.json))
		} else if len(schema.root.properties) > 0 {
			put(tool, "parameters", literal(schema.json))
		}
	}
	if d == OpenAI || d == OpenAIStrict {
		tool = put(put(object(), "type", text("function")), "function", tool)
	}
	return tool.Append(make([]byte, 0, len(schema.json)+len(description)+256))
}
