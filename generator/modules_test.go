package generator_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

// extModules returns the go.mod of each published module in runtime/ext, by its folder.
func extModules(t *testing.T) map[string]*modfile.File {
	t.Helper()
	modules, repository := map[string]*modfile.File{}, os.DirFS("..")
	err := fs.WalkDir(repository, "runtime/ext", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Base(name) != "go.mod" || strings.Contains(name, "/internal/") {
			return err
		}
		data, err := fs.ReadFile(repository, name)
		if err == nil {
			modules[path.Dir(name)], err = modfile.Parse(name, data, nil)
		}
		return err
	})
	if err != nil || len(modules) == 0 {
		t.Fatalf("found %d modules: %v", len(modules), err)
	}
	return modules
}

func requires(file *modfile.File, library string) bool {
	return slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return strings.HasPrefix(r.Mod.Path+"/", library+"/") })
}

// What a go.mod requires, even for a test, joins the graph of each user and raises their versions.
func TestEachModuleRequiresOnlyItsOwnLibraries(t *testing.T) {
	const programs = " host toolrun"
	modules := extModules(t)
	for library, want := range map[string]string{
		"github.com/anthropics":         "anthropictool" + programs,
		"github.com/openai":             "openaitool" + programs,
		"google.golang.org/genai":       "geminitool" + programs,
		"go.temporal.io":                "temporal" + programs,
		"github.com/expr-lang":          "flow temporal" + programs,
		"modernc.org/sqlite":            "builtin flow sqlitememory temporal" + programs,
		"github.com/jackc":              "builtin" + programs,
		"github.com/redis":              "builtin" + programs,
		"github.com/getkin/kin-openapi": "",
	} {
		for dir, file := range modules {
			if requires(file, library) && !slices.Contains(strings.Fields(want), path.Base(dir)) {
				t.Errorf("%s requires %s", dir, library)
			}
		}
	}
	for dir, file := range modules {
		if len(file.Tool) > 0 {
			t.Errorf("%s has a tool line, whose requirements its users would get", dir)
		}
	}
}

// In the first release, runtime/ext held every package. Unless a module that was cut from it requires a later
// runtime/ext, a program that upgrades finds the package in both.
func TestModulesRequireTheOneThatTheyWereCutFrom(t *testing.T) {
	later := []string{"ext", "einotool", "fantasytool", "genkittool"}
	for dir, file := range extModules(t) {
		base := func(r *modfile.Require) bool { return r.Mod.Path == module+"/runtime/ext" }
		if !slices.Contains(later, path.Base(dir)) && !slices.ContainsFunc(file.Require, base) {
			t.Errorf("%s does not require runtime/ext", dir)
		}
	}
}

// Go would allow more, as these modules lie under runtime. But they must work with any later core.
func TestExtUsesOnlyPublicAPIOfCore(t *testing.T) {
	for dir := range extModules(t) {
		for _, edge := range goList(t, "-C", dir, "-e", "-f", `{{range .Imports}}{{$.ImportPath}}>{{.}} {{end}}`, "./...") {
			if from, to, _ := strings.Cut(edge, ">"); strings.HasPrefix(to, "./runtime/internal") || strings.HasPrefix(to, "./generator") {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}
