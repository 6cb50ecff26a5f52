package generator_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/toolgen-dev/toolgen"

// goList returns the words that the go command prints, with the module's path cut from their start.
func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = "..", os.Stderr
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %s printed %q: %v", args, out, err)
	}
	return strings.Fields(strings.ReplaceAll(string(out), module+"/", "./"))
}

func TestCoreOfRuntimeUsesOnlyStandardLibrary(t *testing.T) {
	const ranking = `|^github\.com/kljensen/snowball/|^golang\.org/x/text/`
	for dir, others := range map[string]string{
		"runtime": "", "runtime/codec": "", "runtime/dialect": "", "runtime/agent": ranking, "runtime/store": ranking, "runtime/tooltest": ranking,
	} {
		for _, dep := range goList(t, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./"+dir) {
			if !regexp.MustCompile(`^\./runtime` + others).MatchString(dep) {
				t.Errorf("%s depends on %s", dir, dep)
			}
		}
	}
}

func TestRuntimeDoesNotImportGenerator(t *testing.T) {
	for _, dep := range goList(t, "-deps", "-test", "./runtime/...") {
		if strings.HasPrefix(dep, "./generator") {
			t.Errorf("the runtime depends on %s", dep)
		}
	}
}

func TestHeavyLibrariesHaveOneImporter(t *testing.T) {
	importers := map[string]string{
		"golang.org/x/tools/go/packages": "./generator/internal/load",
		"github.com/dave/jennifer/jen":   "./generator/internal/emit",
	}
	for _, edge := range goList(t, "-f", `{{range .Imports}}{{$.ImportPath}}>{{.}} {{end}}`, "./...") {
		from, to, _ := strings.Cut(edge, ">")
		if only := importers[to]; only != "" && from != only {
			t.Errorf("%s imports %s", from, to)
		}
		if to == "unsafe" {
			t.Errorf("%s imports unsafe", from)
		}
	}
}

func TestStagesAfterLoadDoNotDependOnIt(t *testing.T) {
	for _, stage := range []string{"analyze", "schema", "emit"} {
		if slices.Contains(goList(t, "-deps", "./generator/internal/"+stage), "./generator/internal/load") {
			t.Errorf("%s depends on load, so no other type checker could drive it", stage)
		}
	}
}

func TestCommandLinksNoGeneratedCode(t *testing.T) {
	files := goList(t, "-deps", "-f", `{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}`, "./cmd/toolgen")
	if i := slices.IndexFunc(files, regexp.MustCompile(`/tools_(\d+_)?gen\.go$`).MatchString); i >= 0 {
		t.Errorf("cmd/toolgen links %s", files[i])
	}
}

var heavyModule = regexp.MustCompile(`grpc|protobuf|genproto|pgx|lib/pq|sql|mongo|redis|aws|[aA]zure|cloud|google\.golang\.org/api|k8s\.io|temporal|openai|anthropic`)

// The MCP SDK needs x/oauth2, whose go.mod names this module. Nothing of it is downloaded or built.
const namedOnly = "cloud.google.com/go/compute/metadata"

func TestModuleStaysLight(t *testing.T) {
	for _, word := range goList(t, "-m", "all") {
		if word == "=>" || heavyModule.MatchString(word) && word != namedOnly {
			t.Errorf("the module graph has %s", word)
		}
	}
	if slices.Contains(goList(t, "-deps", "-test", "./..."), namedOnly) {
		t.Errorf("%s is built", namedOnly)
	}
}
