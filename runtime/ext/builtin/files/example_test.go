package files_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/files"
)

func Example() {
	dir, err := os.MkdirTemp("", "notes")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	f, err := files.New(files.Config{RootDir: dir})
	if err != nil {
		log.Fatal(err)
	}
	for _, args := range []string{`{"path": "todo/today.md", "content": "Buy milk."}`, `{"path": "../today.md", "content": ""}`} {
		if result, err := f.WriteFileTool().Invoke(context.Background(), []byte(args)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(result.Text())
		}
	}
	// Output:
	// {"size":9,"replaced":false}
	// write_file: "../today.md" is outside the root folder; give a path relative to it
}
