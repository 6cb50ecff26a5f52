// Toolrun measures how long the toolrun command, with every built-in tool linked, takes from start to exit.
//
// Run it in testdata/bench: go run ./toolrun
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// local names the tools that need no configuration and no server.
const local = `calculator python_eval shell read_file write_file edit_file list_dir glob getenv current_time json_parse
yaml_parse kv_store csv_query git read_pdf pdf lock rag_ingest rag memory`

type command struct {
	label     string
	args      []string
	want      string // Must be in the output.
	wall, cpu []time.Duration
}

func main() {
	rounds := flag.Int("rounds", 100, "runs of each command")
	binary := flag.String("binary", "", "the absolute path of a toolrun to measure, in place of a fresh build")
	flag.Parse()
	log.SetFlags(0)
	if err := measure(context.Background(), *binary, max(*rounds, 1)); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, binary string, rounds int) error {
	dir, err := os.MkdirTemp("", "toolrun-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if binary == "" {
		binary = filepath.Join(dir, "toolrun.exe")
		if out, err := exec.CommandContext(ctx, "go", "build", "-C", "../../runtime/ext/cmd/toolrun", "-o", binary).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	file := filepath.Join(dir, "tools.yaml")
	types := strings.Fields(local)
	if err := os.WriteFile(file, []byte("tools:\n- type: "+strings.Join(types, "\n- type: ")), 0o600); err != nil {
		return err
	}
	commands := []*command{
		{label: "`toolrun --help`", args: []string{"--help"}, want: "Usage"},
		{label: fmt.Sprintf("`toolrun call calculator`, %d tools in the file", len(types)), args: []string{"call", "-f", file, "calculator", "expression=6*7"}, want: "42"},
	}
	// The commands take turns, so that a change in the machine's load falls on both.
	for range rounds {
		for _, c := range commands {
			if err := c.run(ctx, binary); err != nil {
				return err
			}
		}
	}
	report(commands)
	return nil
}

func (c *command) run(ctx context.Context, binary string) error {
	cmd := exec.CommandContext(ctx, binary, c.args...)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	c.wall = append(c.wall, time.Since(start))
	if err != nil || !strings.Contains(string(out), c.want) {
		return fmt.Errorf("%v ended with %v, and printed: %s", c.args, cmd.ProcessState, out)
	}
	c.cpu = append(c.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return nil
}

func report(commands []*command) {
	fmt.Println("| Command | Median | × help | Fastest | Median CPU |\n|---|--:|--:|--:|--:|")
	for _, c := range commands {
		fmt.Printf("| %s | %.0f ms | %.2f | %.0f ms | %.0f ms |\n", c.label,
			median(c.wall), median(c.wall)/median(commands[0].wall), milliseconds(slices.Min(c.wall)), median(c.cpu))
	}
}

func median(times []time.Duration) float64 {
	return milliseconds(slices.Sorted(slices.Values(times))[len(times)/2])
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
