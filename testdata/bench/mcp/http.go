package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// holdHTTP has the SDK's own clients, half of each generation, call without rest, and reads the server's heap meanwhile.
func holdHTTP(callers int, hold time.Duration) error {
	if callers == 0 {
		return nil
	}
	server, err := start(os.Args[0], "-role=http", fmt.Sprint("-callers=", callers))
	if err != nil {
		return err
	}
	defer server.stop()
	url, err := server.out.ReadString('\n')
	if err != nil {
		return err
	}
	var calls atomic.Int64
	read := func(when any) {
		fmt.Fprintln(server.in)
		reading, _ := server.out.ReadString('\n') // the callers notice a server that has gone
		fmt.Printf("| %v | %d | %s |\n", when, calls.Load(), strings.TrimSpace(reading))
	}
	fmt.Println("\n| Time | Calls so far | Live heap | Goroutines |\n|---|--:|--:|--:|")
	read("before")

	var running sync.WaitGroup
	errs, began := make([]error, callers), time.Now()
	for i := range callers {
		running.Go(func() { errs[i] = keepCalling(strings.TrimSpace(url), i, began.Add(hold), &calls) })
	}
	const readings = 6
	for n := range time.Duration(readings) {
		at := hold * (2*n + 1) / (2 * readings)
		time.Sleep(time.Until(began.Add(at)))
		read(at)
	}
	running.Wait()
	time.Sleep(time.Second) // for the server to see the connections close
	read("after")
	return errors.Join(errs...)
}

func keepCalling(url string, caller int, until time.Time, calls *atomic.Int64) error {
	ctx, connections := context.Background(), &http.Transport{}
	defer connections.CloseIdleConnections()
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer{tokenOf(caller), connections}}}
	version := []string{older, newer}[caller%2]
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return err
	}
	defer session.Close()
	for n := 0; time.Now().Before(until); n++ {
		city := fmt.Sprintf("city %d of caller %d.", n, caller)
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "small", Arguments: map[string]string{"city": city, "unit": "celsius"}})
		if err != nil {
			return err
		}
		if receipt, _ := result.StructuredContent.(map[string]any); receipt["summary"] != city {
			return fmt.Errorf("asked for %s and got %v", city, result.StructuredContent)
		}
		calls.Add(1)
	}
	return nil
}

func tokenOf(caller int) string { return fmt.Sprint("token-", caller) }

type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+b.token)
	return b.next.RoundTrip(req)
}
