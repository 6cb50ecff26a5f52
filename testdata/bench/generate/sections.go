//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// besideStringer gives each generator its own copy of the package, so that neither reads the other's output.
func (b *bench) besideStringer() error {
	if err := errors.Join(b.write("theirs/orders.go", ordersSource), b.write("ours/orders.go", ordersSource)); err != nil {
		return err
	}
	stringer, toolgen := []string{b.program("stringer"), "-type", "Status"}, b.program("toolgen")
	row := func(cache string, costs []cost, target float64) {
		fmt.Fprintf(b.table, "%s\t%.3f s\t%.3f s\t%.3f\t%.3f\t%g\n",
			cache, costs[0].wall, costs[1].wall, costs[1].wall/costs[0].wall, costs[1].cpu/costs[0].cpu, target)
	}
	costs, err := warm(b.rounds, b.command("theirs", stringer...), b.command("ours", toolgen))
	if err != nil {
		return err
	}
	fmt.Fprintln(b.table, "build cache\tstringer\ttoolgen\tratio\tCPU ratio\ttarget")
	row("warm", costs, 1.5)
	if b.slow < 1 {
		return nil
	}
	if costs, err = interleave(b.slow, b.uncached("theirs", stringer...), b.uncached("ours", toolgen)); err != nil {
		return err
	}
	row("empty", costs, 0.05)
	return nil
}

func (b *bench) manyPackages() error {
	const n = 50
	for i := range n {
		if err := b.write(fmt.Sprintf("tree/p%d/orders.go", i), ordersSource); err != nil {
			return err
		}
	}
	costs, err := warm(b.rounds, b.command("tree/p0", b.program("toolgen")), b.command("tree", b.program("toolgen"), "./..."))
	if err != nil {
		return err
	}
	fmt.Fprintln(b.table, "packages in one run\ttime\tCPU")
	for i, count := range []int{1, n} {
		fmt.Fprintf(b.table, "%d\t%.3f s\t%.3f s\n", count, costs[i].wall, costs[i].cpu)
	}
	return nil
}

func (b *bench) manyTools() error {
	sizes := []int{100, 1000}
	var jobs []job
	for _, n := range sizes {
		if err := b.write(fmt.Sprintf("tools%d/tools.go", n), toolsSource(n)); err != nil {
			return err
		}
		jobs = append(jobs, b.command(fmt.Sprint("tools", n), b.program("toolgen")))
	}
	costs, err := warm(b.rounds, jobs...)
	if err != nil {
		return err
	}
	fmt.Fprintln(b.table, "tools\ttime\tCPU\tpeak memory\tlines a tool\tcompile CPU a tool")
	for i, n := range sizes {
		output, err := os.ReadFile(filepath.Join(b.dir, fmt.Sprint("tools", n), "tools_gen.go"))
		if err != nil {
			return err
		}
		compiling, err := b.compileTime(n)
		if err != nil {
			return err
		}
		fmt.Fprintf(b.table, "%d\t%.3f s\t%.3f s\t%.0f MB\t%d\t%s\n",
			n, costs[i].wall, costs[i].cpu, costs[i].peak, bytes.Count(output, []byte("\n"))/n, compiling)
	}
	return nil
}

// compileTime is what the output adds to building a package of n tools, for each tool.
func (b *bench) compileTime(n int) (string, error) {
	if b.slow < 1 {
		return "-", nil
	}
	bare := fmt.Sprint("bare", n)
	if err := b.write(filepath.Join(bare, "tools.go"), toolsSource(n)); err != nil {
		return "", err
	}
	costs, err := warm(b.slow, b.compile(bare), b.compile(fmt.Sprint("tools", n)))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.1f ms", (costs[1].cpu-costs[0].cpu)*1000/float64(n)), nil
}
