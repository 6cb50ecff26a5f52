package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

const published = "../../../../docs/tools.schema.json"

func TestPublishedSchemaIsCurrent(t *testing.T) { checkCurrent(t, published, currentSchema(t)) }

func currentSchema(t *testing.T) []byte {
	t.Helper()
	var current bytes.Buffer
	if code := host.Run(t.Context(), []string{"types", "--schema"}, strings.NewReader(""), &current, t.Output()); code != 0 {
		t.Fatalf("exit %d", code)
	}
	return current.Bytes()
}

// checkCurrent compares a generated file with what it should hold. With UPDATE set, it writes the file first.
func checkCurrent(t *testing.T, path string, current []byte) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, current, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || !bytes.Equal(saved, current) {
		t.Errorf("%s is out of date (%v); run: make generate", path, err)
	}
}

func TestPublishedSchemaJudgesFiles(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(published)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		`{x-a: 1, tools: null, model: {provider: "${P}", name: m}}`:                                 true,
		`tools: [{type: time, policy: {cache: 1m, retries: "${N}"}}]`:                               true,
		`tools: [{type: mcp, config: {id: a, command: [sleep, 5], env: {DEBUG: true}}}]`:            true,
		`agents: [{name: a, tools: ["*"], limits: {turns: 3}, model: {provider: gemini, name: m}}]`: true,

		`flows: [{name: f, nodes: [{name: a, loop: 2, nodes: [{tool: t, input_map: {x: 1, y: {default: [1]}}}]}], edges: [[start, a], {from: a, to: end}]}]`: true,
		`flows: [{name: f, nodes: [{name: a, loop: 2, nodes: [{tol: t}]}]}]`:                                                                                 false,
		`flows: [{name: f, nodes: [{tool: t, input_map: [{targte: x}]}]}]`:                                                                                   false,

		`tool: []`:                 false,
		`tools: [{type: tim}]`:     false,
		`tools: [{type: openapi}]`: false,
		`tools: [{type: mcp, config: {comand: [a]}}]`:            false,
		`tools: [{type: time, policy: {retries: many}}]`:         false,
		`agents: [{name: a, model: {provider: other, name: m}}]`: false,
	} {
		var file any
		if err := yaml.Unmarshal([]byte(text), &file); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(file); (err == nil) != valid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
