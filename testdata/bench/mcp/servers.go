package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	goruntime "runtime"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
	"github.com/toolgen-dev/toolgen/testdata/bench/tools"
)

func serve(role string, callers int) error {
	ctx, server := context.Background(), mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	if role == "sdk" {
		addTyped(server)
		return server.Run(ctx, &mcp.StdioTransport{})
	}
	set, err := runtime.NewToolset(tools.Tools())
	if err != nil {
		return err
	}
	if err := mcptool.Add(server, set, mcptool.Config{}); err != nil {
		return err
	}
	if role == "stdio" {
		return mcptool.ServeStdio(ctx, server, os.Stdin, os.Stdout)
	}
	return serveHTTP(ctx, server, callers)
}

func addTyped(server *mcp.Server) {
	type small struct {
		City string     `json:"city"`
		Days int        `json:"days,omitempty"`
		Unit tools.Unit `json:"unit"`
	}
	type large struct {
		Customer string       `json:"customer"`
		Items    []tools.Item `json:"items"`
	}
	typed(server, "small", func(ctx context.Context, a small) (tools.Receipt, error) {
		return tools.Small(ctx, a.City, a.Days, a.Unit)
	})
	typed(server, "medium", tools.Medium)
	typed(server, "large", func(ctx context.Context, a large) (tools.Receipt, error) {
		return tools.Large(ctx, a.Customer, a.Items)
	})
}

func typed[A any](server *mcp.Server, name string, f func(context.Context, A) (tools.Receipt, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.CallToolRequest, a A) (*mcp.CallToolResult, tools.Receipt, error) {
		receipt, err := f(ctx, a)
		return nil, receipt, err
	})
}

// serveHTTP prints its address, and then its live heap and goroutines for each line that it reads.
func serveHTTP(ctx context.Context, server *mcp.Server, callers int) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/mcp\n", listener.Addr())
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			var stats goruntime.MemStats
			goruntime.GC()
			goruntime.ReadMemStats(&stats)
			fmt.Printf("%.1f MiB | %d\n", float64(stats.HeapAlloc)/(1<<20), goruntime.NumGoroutine())
		}
	}()
	tokens := make([]string, callers)
	for i := range tokens {
		tokens[i] = tokenOf(i)
	}
	return mcptool.Serve(ctx, server, listener, mcptool.HTTPConfig{Verify: mcptool.Tokens(tokens...)})
}

// A process is a server that has been started.
type process struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func start(command ...string) (*process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	return &process{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

func (p *process) stop() {
	p.in.Close()
	_ = p.cmd.Wait() // a server that failed has failed a call, or said why
}
