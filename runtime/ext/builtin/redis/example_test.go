package redis_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/redis"
)

// Hosts that are set up like this share their cached results, and only one of them can resume a paused batch.
func Example() {
	client, err := redis.New(redis.Config{URL: "redis://cache.example:6379/0"})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	set, err := runtime.NewToolset(client.Tools(),
		runtime.Defaults(runtime.Config{CacheStore: client.Cache()}),
		runtime.Claims(client.Claims()),
		runtime.PauseLifetime(24*time.Hour),
	)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := set.Tools(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tools[0].Name)
	// Output: redis
}
