package servertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// SeaweedFS starts an S3 server with no buckets and one user, who may do everything, and returns its address.
// The first write may take some seconds.
func SeaweedFS(t testing.TB, accessKey, secretKey string) (addr string) {
	t.Helper()
	program, dir := Program(t, "weed", "seaweedfs"), t.TempDir()
	identities := filepath.Join(dir, "identities.json")
	user := fmt.Appendf(nil, `{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}],
		"actions": ["Admin", "Read", "Write", "List"]}]}`, accessKey, secretKey)
	if err := os.WriteFile(identities, user, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "server", "-dir="+dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=64", "-volume.max=0", "-s3", "-s3.port.iceberg=0", "-s3.config="+identities)
	cmd.Dir = dir
	ports := Ports(t, 8)
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		cmd.Args = append(cmd.Args, "-"+part+".port="+ports[2*i], "-"+part+".port.grpc="+ports[2*i+1])
	}
	Start(t, cmd, Listening(Addr(ports[0])))
	return Addr(ports[0])
}
