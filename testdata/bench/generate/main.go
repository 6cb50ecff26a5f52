//go:build unix

// Generate times toolgen beside stringer, and shows how its cost grows with packages and tools.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"text/tabwriter"
)

func main() {
	rounds := flag.Int("rounds", 11, "how many times each command runs with a warm build cache")
	slow := flag.Int("slow", 3, "how many times each command runs with an empty build cache, and each package is compiled; 0 skips these")
	flag.Parse()
	log.SetFlags(0)
	if *rounds < 1 {
		log.Fatal("-rounds must be at least 1")
	}
	if err := run(os.Stdout, *rounds, *slow); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, rounds, slow int) (err error) {
	dir, err := os.MkdirTemp("", "toolgen-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b := &bench{dir: dir, rounds: rounds, slow: slow, table: tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	if err := b.setUp(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s %s/%s, %d CPUs; medians of %d interleaved rounds, or %d for empty caches and compiling\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), rounds, slow)
	for _, section := range []func() error{b.besideStringer, b.manyPackages, b.manyTools} {
		fmt.Fprintln(out)
		if err := errors.Join(section(), b.table.Flush()); err != nil {
			return err
		}
	}
	return nil
}
