package pdf_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/pdftext"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func create(t *testing.T, name, dir string) *runtime.Tool {
	return must(must(registry.Default.Create(registry.Env{Dir: dir}, name, nil)).Tools(t.Context()))[0]
}

func TestPages(t *testing.T) {
	const (
		one   = `{"page":1,"text":"Annual report\nSecond line"}`
		two   = `{"page":2,"text":"Item Price\nCafé 3.50"}`
		three = `{"page":3,"text":""}`
		blank = `"notes":["A page with no text is blank, or a scanned picture that this tool cannot read."]`
	)
	for _, c := range []struct{ tool, args, want string }{
		{"read_pdf", ``, `[` + one + `,` + two + `,` + three + `],"page_count":3,` + blank},
		{"read_pdf", `,"max_chars":30`, `[` + one + `],"page_count":3,"next_page":2,"truncated":true,"notes":["The result is cut before page 2, which did not fit."]`},
		{"read_pdf", `,"max_chars":6`, `[{"page":1,"text":"Annual"}],"page_count":3,"next_page":2,` +
			`"truncated":true,"notes":["Page 1 is cut after 6 characters.","The result is cut before page 2, which did not fit."]`},
		{"pdf", `,"pages":2`, `[` + one + `,` + two + `],"page_count":3,"next_page":3`},
		{"pdf", `,"first_page":3`, `[` + three + `],"page_count":3,` + blank},
	} {
		got := tooltest.Call[runtime.Result](t, create(t, c.tool, "testdata"), `{"path":"report.pdf"`+c.args+`}`).Text()
		if want := `{"pages":` + c.want + `}`; got != want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.tool, c.args, got, want)
		}
	}
}

func TestRefuses(t *testing.T) {
	good, dir := string(must(os.ReadFile("testdata/report.pdf"))), t.TempDir()
	hash := "<" + strings.Repeat("ab", 32) + ">"
	locked := strings.Replace(good, "/Root", "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O "+hash+" /U "+hash+" >> /Root", 1)
	for name, content := range map[string]string{"good": good, "cut": good[:100], "text": "hello", "empty": "", "locked": locked} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for args, want := range map[string]string{
		`{"path":"cut"}`: "damaged", `{"path":"text"}`: "not a PDF", `{"path":"empty"}`: "is empty", `{"path":"locked"}`: "password",
		`{"path":"none"}`: "does not exist", `{"path":"../good"}`: "outside the root", `{"path":"good","first_page":4}`: "ends at page 3",
	} {
		if err := tooltest.Fail(t, runtime.Failed, create(t, "pdf", dir), args); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, want %q in it", args, err, want)
		}
	}
}

// cancelling ends a context once the sandbox is at work.
type cancelling struct {
	*strings.Reader
	cancel func()
}

func (c cancelling) Read(p []byte) (int, error) {
	c.cancel()
	return c.Reader.Read(p)
}

func TestCancelledCallsFreeTheirSandboxes(t *testing.T) {
	good := string(must(os.ReadFile("testdata/report.pdf")))
	for range 6 { // more than there are sandboxes
		ctx, cancel := context.WithCancel(t.Context())
		doc, err := pdftext.Open(ctx, cancelling{strings.NewReader(good), cancel})
		if err == nil {
			for err == nil {
				_, err = doc.Text(1)
			}
			doc.Close()
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
}

// write saves a PDF whose pages all have the same text and annotations. PDFium does without the table of offsets.
func write(t *testing.T, pages int, text, catalog, annotations, objects string) (dir string) {
	t.Helper()
	var kids string
	for i := range pages {
		kids += fmt.Sprintf("%d 0 R ", 100+i)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9000 200]/Contents 3 0 R/Annots[%s]", 100+i, annotations) +
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
	}
	content := "BT /F 12 Tf 20 100 Td (" + text + ") Tj ET"
	file := fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R%s>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n"+
		"3 0 obj <</Length %d>> stream\n%s\nendstream endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF\n", catalog, kids, pages, len(content), content, objects)
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "f.pdf"), []byte(file), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

type excerpt struct {
	Pages []struct{ Text string }
}

func TestFormValuesAreInTheText(t *testing.T) {
	var references, objects string
	for i, field := range []string{
		`/FT/Tx/T(f1)/TU(Firm:)/V(Caf\351 Nord)`, `/FT/Tx/T(unfilled)`, `/FT/Btn/T(paid)/V/Yes/AS/Yes/AP<</N<</Yes 3 0 R>>>>`,
		`/FT/Btn/T(urgent)/V/Off/AS/Off/AP<</N<</Yes 3 0 R>>>>`, `/FT/Ch/Ff 131072/T(size)/Opt[(S)(M)]/V(M)`, `/FT/Ch/Ff 393216/T(color)/Opt[(red)]/V(teal)`,
	} {
		references += fmt.Sprintf("%d 0 R ", 10+i)
		objects += fmt.Sprintf("%d 0 obj <</Type/Annot/Subtype/Widget/Rect[0 0 90 20]%s>> endobj\n", 10+i, field)
	}
	dir := write(t, 1, "Order", "/AcroForm<</Fields["+references+"]>>", references, objects)
	got := tooltest.Call[excerpt](t, create(t, "read_pdf", dir), `{"path":"f.pdf"}`).Pages[0].Text
	if want := "Order\n\nFirm: Café Nord\npaid: checked\nurgent: not checked\nsize: M\ncolor: teal"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFlowGetsEveryPage(t *testing.T) {
	dir := write(t, 30, strings.Repeat("word ", 200), "", "", "")
	for _, name := range []string{"read_pdf", "pdf"} {
		tool := create(t, name, dir)
		if got := tooltest.Call[runtime.Result](t, tool, `{"path":"f.pdf"}`).Partial; !strings.HasSuffix(got, "of 30") {
			t.Errorf("for a model, %s is partial by %q", name, got)
		}
		if got := tooltest.Call[excerpt](t, calltest.Whole(tool), `{"path":"f.pdf"}`); len(got.Pages) != 30 {
			t.Errorf("%s gave a flow %d pages", name, len(got.Pages))
		}
	}
	if got := tooltest.Call[excerpt](t, calltest.Whole(create(t, "pdf", dir)), `{"path":"f.pdf","pages":2}`); len(got.Pages) != 2 {
		t.Errorf("got %d pages, not the 2 that were asked for", len(got.Pages))
	}
}
