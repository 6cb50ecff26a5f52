package calc_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/calc"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func arguments(expression string) string {
	args, _ := json.Marshal(map[string]string{"expression": expression})
	return string(args)
}

// outcome is what testdata/oracle.py prints: the value, or the class of the exception.
func outcome(t testing.TB, tool *runtime.Tool, expression string) string {
	t.Helper()
	result, err := tool.Invoke(t.Context(), []byte(arguments(expression)))
	if err == nil {
		return result.Text()
	}
	if runtime.MarkOf(err) != runtime.MarkHint {
		t.Errorf("%s: the error is no hint: %v", expression, err)
	}
	class, _, _ := strings.Cut(errors.Unwrap(err).Error(), ":")
	return class
}

// recorded returns pairs of an expression and its outcome in CPython. The table is the output of testdata/oracle.py.
func recorded(t testing.TB) (rows [][2]string) {
	table, err := os.ReadFile("testdata/cpython.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		expression, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		rows = append(rows, [2]string{expression, want})
	}
	return rows
}

var approximate = regexp.MustCompile(`^math\.(a?(sin|cos|tan)h?|atan2|expm1|log1p)\(`)

// agrees wants every digit, but for the last ones of the functions that come from package math.
func agrees(expression, got, want string) bool {
	x, errGot := strconv.ParseFloat(got, 64)
	y, errWant := strconv.ParseFloat(want, 64)
	return got == want || approximate.MatchString(expression) && errGot == nil && errWant == nil && math.Abs(x/y-1) < 1e-12
}

func TestPythonEvalAgreesWithCPython(t *testing.T) {
	for _, row := range recorded(t) {
		if got := outcome(t, calc.PythonEvalTool(), row[0]); !agrees(row[0], got, row[1]) {
			t.Errorf("%s = %s, want %s", row[0], got, row[1])
		}
	}
}

func TestCalculatorAgreesWithCPython(t *testing.T) {
	beyond := regexp.MustCompile(`['"{^]|[^<>][<>][^<>]|[=!]=|[])]\[|\b(if|for|in|is|and|or|not|True|None)\b`)
	number := regexp.MustCompile(`^(-?\d.*|\w+Error)$`)
	count := 0
	for _, row := range recorded(t) {
		if beyond.MatchString(row[0]) || !number.MatchString(row[1]) {
			continue
		}
		count++
		if got := outcome(t, calc.CalculatorTool(), row[0]); !agrees(row[0], got, row[1]) {
			t.Errorf("%s = %s, want %s", row[0], got, row[1])
		}
	}
	if count < 200 {
		t.Errorf("only %d rows are arithmetic", count)
	}
}

func TestCalculatorAsPeopleType(t *testing.T) {
	for expression, want := range map[string]string{
		"sqrt(16) + floor(pi)":  "7.0",
		"9 ** 1.5":              "27.0",
		"8 ** (1 / 3)":          "2.0",
		"log10(1000)":           "3.0",
		"log10(1e-15)":          "-15.0",
		"hypot(20, 99)":         "101.0",
		"ln(e)":                 "1.0",
		"pow(3, 40)":            "12157665459056928801",
		"  6 × 7\u00a0− 4 ÷ 2 ": "40.0",
		"(1 +\r\n 2)\r\n":       "3",
		"10 ** 20000":           "1" + strings.Repeat("0", 20000),
	} {
		if got := outcome(t, calc.CalculatorTool(), expression); got != want {
			t.Errorf("%q = %.50s, want %.50s", expression, got, want)
		}
	}
}

func wantRefusals(t *testing.T, tool *runtime.Tool, cases map[string]string) {
	t.Helper()
	for expression, want := range cases {
		if err := tooltest.Fail(t, runtime.Failed, tool, arguments(expression)); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, want %q in it", expression, err, want)
		}
	}
}

func TestCalculatorSaysWhatToWrite(t *testing.T) {
	wantRefusals(t, calc.CalculatorTool(), map[string]string{
		"2 ^ 10":      "write **",
		"1,500 * 2":   "without commas",
		"2(3 + 4)":    "write * for a product",
		"2 +* 3":      "line 1, column",
		"1e308 * 10":  "not a finite number",
		"'a' * 3":     "only arithmetic",
		"(-8) ** 0.5": "complex",
		"9 ** 9 ** 9": "bits",
		" ":           "SyntaxError",
	})
}

func TestOnlyTheSubsetRuns(t *testing.T) {
	wantRefusals(t, calc.PythonEvalTool(), map[string]string{
		"__import__('os')":    "NameError",
		"open('notes.txt')":   "NameError",
		"eval('1')":           "NameError",
		"getattr(math, 'pi')": "NameError",
		"().__class__":        "only math has attributes",
		"math.sqrt.__self__":  "only math has attributes",
		"math.__loader__":     "AttributeError",
		"'{}'.format(1)":      "no methods",
		"'%d' % 1":            "formatting",
		"f'{1}'":              "f-strings",
		`'\N{DASH}'`:          "the character itself",
		"(lambda: 1)()":       "lambda",
		"b'a'":                "Bytes",
		"2j":                  "complex",
		"1; 2":                "SyntaxError",
		"sqrt(2)":             "write math.sqrt",
		"zip([1], [2])":       "list()",
		"1000 is 1000":        "use ==",

		"[list(g) for g in [0] for g in [(1 for _ in [1] for _ in g)]]": "already executing",
	})
}

func TestLimits(t *testing.T) {
	wantRefusals(t, calc.PythonEvalTool(), map[string]string{
		"10 ** 10 ** 10":                    "bits",
		"1 << 10 ** 30":                     "bits",
		"math.factorial(10 ** 9)":           "bits",
		"math.comb(10 ** 30, 10 ** 20)":     "bits",
		"int('9' * 10 ** 6)":                "bits",
		"math.prod([10 ** 9000] * 100)":     "bits",
		"'a' * 10 ** 30":                    "memory",
		"[0] * 10 ** 9":                     "memory",
		"list(range(10 ** 12))":             "memory",
		"[['a' * 10 ** 6] * 1000] * 1000":   "steps",
		"sum([[0] * 1000] * 1000, [])":      "memory",
		"[2 ** 200000] * 10 ** 5":           "steps",
		"pow(3, 7 ** 9000, 10 ** 9000 + 1)": "steps",
		"sum(range(10 ** 7))":               "steps",
		"0.5 in range(10 ** 12)":            "steps",

		"[x for x in [()] for _ in range(999) for x in [(x,)]][-1]":                "deep",
		"list([x for x in [[1]] for _ in range(999) for x in [zip(x)]][-1])":       "deep",
		"[x == x for x in [[[[[0] * 1000] * 1000] * 1000] * 1000]]":                "steps",
		"{[x for x in ['a' * 9999] for _ in range(99) for x in [(x, x)]][-1]: 99}": "memory",
	})
	if got := outcome(t, calc.PythonEvalTool(), "sum(n * n for n in range(500_000))"); got != "41666541666750000" {
		t.Errorf("a long sum gave %s", got)
	}
	_ = tooltest.Fail(t, runtime.BadArguments, calc.PythonEvalTool(), arguments(strings.Repeat("1+", 5000)+"1"))
	if got := outcome(t, calc.PythonEvalTool(), strings.Repeat("-(", 3000)+"1"+strings.Repeat(")", 3000)); got != "1" {
		t.Errorf("deep brackets gave %s", got)
	}
}

func TestLongResultSaysThatItIsCut(t *testing.T) {
	got := outcome(t, calc.PythonEvalTool(), "'é' * 100000")
	if len(got) > 91_000 || !strings.Contains(got, "é\n[cut: the value has 200002 bytes") {
		t.Errorf("got %d bytes that end in %q", len(got), got[len(got)-100:])
	}
	if got := outcome(t, calltest.Whole(calc.PythonEvalTool()), "'é' * 100000"); len(got) != 200_002 {
		t.Errorf("a flow got %d bytes", len(got))
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := calc.PythonEvalTool().Invoke(ctx, []byte(arguments("sum(range(10 ** 6))"))); !errors.Is(err, context.Canceled) || runtime.MarkOf(err) != "" {
		t.Errorf("got %v", err)
	}
}

func TestRegistered(t *testing.T) {
	for _, name := range []string{"calculator", "python_eval"} {
		source, err := registry.Default.Create(registry.Env{}, name, nil)
		if err != nil {
			t.Fatal(err)
		}
		tools, _ := source.Tools(t.Context())
		if got := outcome(t, tools[0], "6 * 7"); got != "42" || tools[0].Name != name {
			t.Errorf("%s made %s, which gave %s", name, tools[0].Name, got)
		}
	}
}

func FuzzPythonEval(f *testing.F) {
	for _, row := range recorded(f) {
		f.Add(row[0])
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if _, err := calc.PythonEvalTool().Invoke(t.Context(), []byte(arguments(expression))); runtime.KindOf(err) == runtime.Panic {
			t.Fatal(err)
		}
	})
}
