package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

func releasedFiles(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/v*/tools.yaml")
	if len(paths) == 0 {
		t.Fatalf("found no file: %v", err)
	}
	return paths
}

func TestReleasedFilesLoad(t *testing.T) {
	for _, path := range releasedFiles(t) {
		t.Setenv("SAMPLE_STATE_DIR", t.TempDir())
		var out strings.Builder
		code := host.Run(t.Context(), []string{"-f", path, "flow", "run", "double", `{"sum":"1 + 2"}`}, strings.NewReader(""), &out, t.Output())
		if code != 0 || out.String() != `{"answer":6}`+"\n" {
			t.Errorf("%s: exit %d with %s", path, code, &out)
		}
	}
}

func TestReleasedFilesUseEveryKey(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(published)
	if err != nil {
		t.Fatal(err)
	}
	used := usage{}
	for _, path := range releasedFiles(t) {
		var file any
		data, err := os.ReadFile(path)
		if err == nil {
			err = yaml.Unmarshal(data, &file)
		}
		if err == nil {
			err = schema.Validate(file)
		}
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		used.walk(schema, file)
	}
	for part, isUsed := range used {
		if _, at, _ := strings.Cut(part.Location, "#"); !isUsed {
			t.Errorf("no file under testdata uses %s; add it to that of the coming release", at)
		}
	}
}

// A usage has the keys and types that values could have had, and says which they had.
type usage map[*jsonschema.Schema]bool

func (u usage) walk(s *jsonschema.Schema, value any) {
	if s == nil {
		return
	}
	for _, part := range slices.Concat(s.AllOf, s.AnyOf, []*jsonschema.Schema{s.Ref}) {
		u.walk(part, value)
	}
	if s.If != nil {
		u.note(s.Then, value, s.If.Validate(value) == nil)
	}
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			u.walk(s.Items2020, item)
		}
	case map[string]any:
		for key, property := range s.Properties {
			u.note(property, v[key], v[key] != nil)
		}
		others, _ := s.AdditionalProperties.(*jsonschema.Schema)
		for _, member := range v {
			u.walk(others, member)
		}
	}
}

func (u usage) note(s *jsonschema.Schema, value any, present bool) {
	if u[s] = u[s] || present; present {
		u.walk(s, value)
	}
}
