package wait_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/wait"
)

func Example() {
	waiter, err := wait.New(wait.Config{RootDir: "."})
	if err != nil {
		log.Fatal(err)
	}
	defer waiter.Close()

	_, err = waiter.WaitForTool().Invoke(context.Background(), []byte(`{"condition": "file", "target": "report.csv", "timeout": "20ms"}`))
	fmt.Println(err)
	// Output: wait_for: gave up after 20ms: the file does not exist; find out why, or wait again with a longer timeout
}
