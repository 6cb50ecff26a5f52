package lock_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/lock"
)

func Example() {
	dir, err := os.MkdirTemp("", "locks")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	// Across machines: lock.Config{Redis: lock.Redis{URL: "redis://…"}}.
	locker, err := lock.New(lock.Config{Dir: dir})
	if err != nil {
		log.Fatal(err)
	}
	defer locker.Close()

	for range 2 {
		result, err := locker.LockTool().Invoke(context.Background(), []byte(`{"action": "acquire", "key": "deploy"}`))
		if err != nil {
			log.Fatal(err)
		}
		var state struct{ Acquired bool }
		if err := json.Unmarshal(result.JSON, &state); err != nil {
			log.Fatal(err)
		}
		fmt.Println(state.Acquired)
	}
	// Output:
	// true
	// false
}
