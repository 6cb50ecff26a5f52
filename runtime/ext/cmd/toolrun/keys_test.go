package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const keysPage = "../../../../docs/reference/tools-yaml.md"

const keysPreface = `<!-- Generated from the JSON Schema of tools.yaml by "make generate". Do not edit. -->

# tools.yaml

This page lists every key. To begin, read [Run tools with no Go](../guides/toolrun.md) and [Build a flow](../guides/flow.md).
The ´config´ of each built-in tool is in [Built-in tools](builtins.md). A duration has a unit, as in ´90s´ or ´1h30m´.

For completion and checks in an editor, save [tools.schema.json](../tools.schema.json) beside your file, and begin the file with
´# yaml-language-server: $schema=tools.schema.json´.
`

const presetsPreface = `
## Presets

A preset is a known MCP server that you can name as a type, as in ´type: time´. It takes the same ´config´ as
[´mcp´](#mcp-server). ´uvx´ comes with [uv](https://docs.astral.sh/uv/). The presets are tested against stand-ins, and are
untried against the real servers.

| Type | Server |
|---|---|
`

// A section is the part of the page for the object at ref in the schema.
type section struct{ title, ref string }

const mcpRef = "#/$defs/config.mcp"

var sections = []section{
	{"File", "#"},
	{"Tool", "#/$defs/tool"},
	{"Policy", "#/$defs/policy"},
	{"MCP server", mcpRef},
	{"OpenAPI", "#/$defs/config.openapi"},
	{"Model", "#/$defs/model"},
	{"Agent", "#/$defs/agent"},
	{"Store", "#/$defs/store"},
	{"Flow", "#/$defs/flow"},
	{"Node", "#/$defs/flow/$defs/node"},
	{"Edge", "#/$defs/flow/$defs/edge"},
	{"Assignment", "#/$defs/flow/$defs/assignment"},
	{"Callback", "#/$defs/flow/$defs/callback"},
}

func TestKeysPageIsCurrent(t *testing.T) {
	p := keyTables{t: t}
	if err := json.Unmarshal(currentSchema(t), &p.root); err != nil {
		t.Fatal(err)
	}
	p.WriteString(strings.ReplaceAll(keysPreface, "´", "`"))
	for _, s := range sections {
		if p.section(s); s.ref == mcpRef {
			p.presets()
		}
	}
	checkCurrent(t, keysPage, []byte(p.String()))
}

// A schema is as much of one as the page shows.
type schema struct {
	Ref                  string             `json:"$ref"`
	Defs                 map[string]*schema `json:"$defs"`
	Type                 any
	Description          string
	Enum, Examples       []string
	Required             []string
	Properties           map[string]*schema
	Items                *schema
	AnyOf                []*schema
	AdditionalProperties json.RawMessage
}

// UnmarshalJSON drops the choice of a variable, which any scalar has.
func (s *schema) UnmarshalJSON(data []byte) error {
	type plain schema
	err := json.Unmarshal(data, (*plain)(s))
	if len(s.AnyOf) == 2 && s.AnyOf[1].Type == "string" {
		description := s.Description
		*s = *s.AnyOf[0]
		s.Description = description
	}
	return err
}

// values returns the schema of a mapping's values, or nil if it has only the keys that it lists.
func (s *schema) values() (values *schema) {
	if json.Unmarshal(s.AdditionalProperties, &values) != nil {
		return nil
	}
	return values
}

type keyTables struct {
	strings.Builder
	t    *testing.T
	root *schema
}

func (p *keyTables) at(ref string) *schema {
	s := p.root
	for _, name := range strings.Split(ref, "/$defs/")[1:] {
		if s = s.Defs[name]; s == nil {
			p.t.Fatalf("the schema has no %s", ref)
		}
	}
	return s
}

// variablesHeading begins the part of the file's description that follows its table.
const variablesHeading = "Variables\n\n"

func (p *keyTables) section(s section) {
	object := p.at(s.ref)
	intro, more, _ := strings.Cut(object.Description, "\n\n"+variablesHeading)
	if name, isType := strings.CutPrefix(s.ref, "#/$defs/config."); isType {
		intro += fmt.Sprintf(" These are the keys of `config` for `type: %s`.", name)
	}
	fmt.Fprintf(p, "\n## %s\n\n%s\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n", s.title, intro)
	for _, note := range p.rows("", object) {
		fmt.Fprintf(p, "\n%s\n", note)
	}
	if more != "" {
		fmt.Fprintf(p, "\n### %s%s\n", variablesHeading, more)
	}
}

func (p *keyTables) presets() {
	p.WriteString(strings.ReplaceAll(presetsPreface, "´", "`"))
	for _, name := range p.at(mcpRef).Properties["preset"].Enum {
		if config := p.at("#/$defs/config." + name); config.Properties["command"] != nil { // git is a built-in tool
			fmt.Fprintf(p, "| `%s` | %s |\n", name, config.Description)
		}
	}
}

var (
	defaultSentence  = regexp.MustCompile(`(?s)\sDefault: (.*?)\.(\s|$)`)
	durationSentence = regexp.MustCompile(`\nA duration with a unit.*`)
)

// rows writes a row for each key of an object and of the objects inside it, the required ones first.
// A row has the first paragraph of a description. The others are returned, to follow the table.
func (p *keyTables) rows(prefix string, object *schema) (notes []string) {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(object.Properties)), func(name string) bool { return slices.Contains(object.Required, name) })
	for i, name := range slices.Concat(object.Required, optional) {
		key, path := object.Properties[name], prefix+name
		meaning, note, _ := strings.Cut(durationSentence.ReplaceAllString(key.Description, ""), "\n\n")
		if meaning == "" {
			p.t.Errorf("the key %s has no description", path)
		}
		var fallback string
		if i < len(object.Required) {
			fallback = "required"
		} else if match := defaultSentence.FindStringSubmatch(meaning); match != nil {
			fallback, meaning = match[1], strings.Replace(meaning, match[0], " ", 1)
		}
		fmt.Fprintf(p, "| `%s` | %s | %s | %s |\n", path, p.kind(key), cell(fallback), cell(meaning))
		if note != "" {
			notes = append(notes, fmt.Sprintf("**`%s`:** %s", path, note))
		}
		notes = append(notes, p.rows(p.inside(path, key))...)
	}
	return notes
}

// inside returns the object that a key holds, and the prefix of its keys. One that has a section is left to that.
func (p *keyTables) inside(path string, key *schema) (string, *schema) {
	switch {
	case key.Ref != "" && linkTo(key.Ref) == "":
		return p.inside(path, p.at(key.Ref))
	case key.Items != nil:
		return p.inside(path+"[]", key.Items)
	case key.values() != nil:
		return p.inside(path+".NAME", key.values())
	}
	return path + ".", key
}

// kind returns the type of a key in YAML's words.
func (p *keyTables) kind(s *schema) string {
	switch types := fmt.Sprint(s.Type); {
	case linkTo(s.Ref) != "":
		return linkTo(s.Ref)
	case strings.HasSuffix(s.Ref, "/assignments"):
		return "mapping or list of " + linkTo(strings.TrimSuffix(s.Ref, "s"))
	case s.Ref != "":
		return p.kind(p.at(s.Ref))
	case s.Enum != nil:
		return "`" + strings.Join(s.Enum, "`, `") + "`"
	case durationSentence.MatchString(s.Description):
		return "duration"
	case s.Examples != nil:
		return fmt.Sprintf("string, such as `%s`", s.Examples[0])
	case types == "[string number boolean]": // text, which YAML may take for something else
		return "string"
	case types == "array", types == "[array null]":
		if item := p.kind(s.Items); item == "string" || item == "mapping" {
			return "list of " + item + "s"
		}
		return "list of " + p.kind(s.Items)
	case s.Type != nil:
		return typeWords.Replace(types)
	case s.AnyOf != nil:
		return p.kind(s.AnyOf[0])
	}
	return "any"
}

var typeWords = strings.NewReplacer("[", "", "]", "", " null", "", " ", " or ", "object", "mapping", "array", "list")

func linkTo(ref string) string {
	for _, s := range sections {
		if s.ref == ref {
			name := strings.ToLower(s.title)
			return fmt.Sprintf("[%s](#%s)", name, strings.ReplaceAll(name, " ", "-"))
		}
	}
	return ""
}

func cell(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
}
