package main

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// TestMain turns the test binary into the service when a test starts it again.
func TestMain(m *testing.M) {
	if os.Getenv("MANAGER_PASSWORD") != "" {
		main()
	}
	m.Run()
}

// once starts the service, sends it one request, and kills it.
func once(t *testing.T, method, path, body string) string {
	t.Helper()
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	service := exec.CommandContext(t.Context(), self, "-addr", free.Addr().String())
	service.Env, service.Stderr = append(os.Environ(), "MANAGER_PASSWORD=secret"), os.Stderr
	if err := service.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = service.Process.Kill(), service.Wait() }()
	for range 6000 {
		r, err := http.NewRequestWithContext(t.Context(), method, "http://"+free.Addr().String()+path, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		r.Header.Set("Content-Type", "application/json")
		r.SetBasicAuth("manager", "secret")
		if response, err := http.DefaultClient.Do(r); err == nil {
			defer response.Body.Close()
			text, _ := io.ReadAll(response.Body)
			return strings.TrimSpace(string(text))
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the service did not start")
	return ""
}

func TestApprovalAcrossRestarts(t *testing.T) {
	t.Chdir(t.TempDir())
	id := strings.TrimPrefix(once(t, "POST", "/refund", ""), "waiting for approval: ") + "-1"
	for _, step := range [][4]string{
		{"GET", "/refunds", "", "refunds paid: 0"},
		{"GET", "/approvals/", "", "<title>Approvals</title>"},
		{"GET", "/approvals/requests", "", `"id":"` + id + `","tool":"refund","args":{"order":7}`},
		{"POST", "/approvals/requests/" + id, `{"approve": true}`, "Order 7 is refunded, as the manager approved."},
		{"POST", "/approvals/requests/" + id, `{"approve": true}`, "decided already"},
		{"GET", "/refunds", "", "refunds paid: 1"},
	} {
		if got := once(t, step[0], step[1], step[2]); !strings.Contains(got, step[3]) {
			t.Fatalf("%s %s gave %s, want %s", step[0], step[1], got, step[3])
		}
	}
}
