package image_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/image"
)

func Example() {
	// This stands in for a server with a vision model.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"content": "Red."}}]}`)
	}))
	defer server.Close()

	reader, err := image.New(image.Config{RootDir: "testdata", BaseURL: server.URL, Model: "llava"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := reader.ImageTool().Invoke(context.Background(), []byte(`{"path": "dot.png", "prompt": "Which colour?"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"text":"Red."}
}
