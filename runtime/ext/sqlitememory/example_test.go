package sqlitememory_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/sqlitememory"
)

func Example() {
	dir, _ := os.MkdirTemp("", "memory")
	defer os.RemoveAll(dir)
	memory, err := sqlitememory.Open(filepath.Join(dir, "memory.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer memory.Close()

	ctx := runtime.WithScope(context.Background(), "user-17")
	if err := memory.Remember(ctx, "drink", "Prefers green tea."); err != nil {
		log.Fatal(err)
	}
	fmt.Println(memory.Recall(ctx, "Which teas?", 5))
	// Output: [{drink Prefers green tea.}] <nil>
}
