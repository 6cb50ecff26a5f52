package servertest

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Llama starts llama.cpp's server and returns the base URL of its OpenAI API.
//
// The model has random weights, so only the server's grammar gives its replies a form.
func Llama(t testing.TB) (baseURL string) {
	t.Helper()
	program, port := Program(t, "llama-server", "llama.cpp"), Ports(t, 1)[0]
	model := filepath.Join(t.TempDir(), "random.gguf")
	if err := os.WriteFile(model, randomModel(), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"--host", "127.0.0.1", "--port", port, "--model", model, "--jinja", "--threads", "1", "--parallel", "1", "--cache-ram", "0"}
	origin := "http://" + Addr(port)
	Start(t, exec.Command(program, args...), func() error {
		response, err := http.Get(origin + "/health")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return errors.New(response.Status)
		}
		return nil
	})
	return origin + "/v1"
}
