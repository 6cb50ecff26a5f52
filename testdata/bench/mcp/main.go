// Mcp measures toolgen's MCP server: over stdio beside the go-sdk's typed server, and over HTTP under many callers.
//
// Run it in testdata/bench: go run ./mcp
package main

import (
	"errors"
	"flag"
	"log"
	"time"
)

func main() {
	role := flag.String("role", "", "be one of the servers; the benchmark starts itself this way")
	rounds := flag.Int("rounds", 15, "turns that each stdio server gets; 0 skips them")
	turn := flag.Duration("turn", 200*time.Millisecond, "length of a turn")
	callers := flag.Int("callers", 200, "concurrent HTTP callers; 0 skips them")
	hold := flag.Duration("hold", time.Minute, "how long they keep calling")
	flag.Parse()
	log.SetFlags(0)

	var err error
	if *role != "" {
		err = serve(*role, *callers)
	} else {
		err = errors.Join(compareStdio(*rounds, *turn), holdHTTP(*callers, *hold))
	}
	if err != nil {
		log.Fatal(err)
	}
}
