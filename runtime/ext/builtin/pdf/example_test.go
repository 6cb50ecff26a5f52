package pdf_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/pdf"
)

func Example() {
	r, err := pdf.New(pdf.Config{RootDir: "testdata"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := r.PDFTool().Invoke(context.Background(), []byte(`{"path": "report.pdf", "first_page": 2, "pages": 1}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"pages":[{"page":2,"text":"Item Price\nCafé 3.50"}],"page_count":3,"next_page":3}
}
