package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"time"
)

// summaries are what each tool's result must hold, given the call benchmark's arguments.
var summaries = map[string]string{"small": "San Francisco", "medium": "Quarterly planning review", "large": "ACME Corporation"}

const (
	older = "2025-11-25"
	newer = "2026-07-28"
)

func compareStdio(rounds int, turn time.Duration) error {
	if rounds == 0 {
		return nil
	}
	fmt.Println("| Protocol | Arguments | In flight | go-sdk, typed | `mcptool` | `toolgen serve` |\n|---|---|--:|--:|--:|--:|")
	for _, version := range []string{older, newer} {
		if err := compareVersion(version, rounds, turn); err != nil {
			return err
		}
	}
	return nil
}

func compareVersion(version string, rounds int, turn time.Duration) error {
	var clients []*client
	for _, command := range [][]string{{os.Args[0], "-role=sdk"}, {os.Args[0], "-role=stdio"}, {"go", "tool", "toolgen", "serve", "-p", "./tools"}} {
		p, err := start(command...)
		if err != nil {
			return err
		}
		defer p.stop()
		c := &client{process: p}
		if err := c.greet(version); err != nil {
			return err
		}
		clients = append(clients, c)
	}
	for _, row := range []struct {
		tool     string
		inFlight int
	}{{"small", 1}, {"small", 16}, {"medium", 1}, {"large", 1}} {
		args, err := os.ReadFile("call/args/" + row.tool + ".json")
		if err != nil {
			return err
		}
		rates, ratios := make([][]float64, len(clients)), make([][]float64, len(clients))
		for round := range rounds {
			for n := range clients {
				i := (n + round) % len(clients) // none always goes first
				rate, err := clients[i].rate(row.tool, bytes.TrimSpace(args), row.inFlight, turn)
				if err != nil {
					return err
				}
				rates[i] = append(rates[i], rate)
			}
			for i := range clients {
				ratios[i] = append(ratios[i], rates[i][round]/rates[0][round])
			}
		}
		fmt.Printf("| %s | %s | %d | %.0f | %.0f (%.2f×) | %.0f (%.2f×) |\n", version, row.tool, row.inFlight,
			median(rates[0]), median(rates[1]), median(ratios[1]), median(rates[2]), median(ratios[2]))
	}
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A client writes requests by hand, so that its own cost hides as little as can be.
type client struct {
	*process
	meta   string
	lastID int
}

func (c *client) greet(version string) error {
	if version == newer {
		c.meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + newer + `","io.modelcontextprotocol/clientCapabilities":{}},`
		fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":0,"method":"server/discover","params":{%s}}`+"\n", c.meta[:len(c.meta)-1])
		return c.expect(newer)
	}
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{}}}`+"\n", older)
	defer fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c.expect(older)
}

func (c *client) expect(text string) error {
	line, err := c.out.ReadBytes('\n')
	if err == nil && !bytes.Contains(line, []byte(text)) {
		err = fmt.Errorf("%s answered %s; want %s in it", c.cmd, line, text)
	}
	return err
}

// rate returns the calls a second over one turn, and checks each answer.
func (c *client) rate(tool string, args []byte, inFlight int, turn time.Duration) (float64, error) {
	want := fmt.Sprintf(`"summary":%q`, summaries[tool])
	began, sent, answered := time.Now(), 0, 0
	for answered < sent || time.Since(began) < turn {
		for ; sent-answered < inFlight && time.Since(began) < turn; sent++ {
			c.lastID++
			fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{%s"name":%q,"arguments":%s}}`+"\n", c.lastID, c.meta, tool, args)
		}
		if answered < sent {
			if err := c.expect(want); err != nil {
				return 0, err
			}
			answered++
		}
	}
	return float64(answered) / time.Since(began).Seconds(), nil
}
