package toolcli

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// This test is inside the package, as a listening server would stop the clock of synctest.
func TestARenewedCertificateIsTakenUpOnceItsKeyFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		check := func(errs ...error) {
			t.Helper()
			if err := errors.Join(errs...); err != nil {
				t.Fatal(err)
			}
		}
		f := &httpFlags{certFile: filepath.Join(t.TempDir(), "cert.pem"), certKeyFile: filepath.Join(t.TempDir(), "key.pem")}
		write := func(path, kind string, data []byte, err error) {
			check(err, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600))
		}
		issue := func(serial int64) (writeKey func()) {
			public, private, err := ed25519.GenerateKey(nil)
			check(err)
			template := &x509.Certificate{SerialNumber: big.NewInt(serial)}
			certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
			write(f.certFile, "CERTIFICATE", certificate, err)
			return func() {
				key, err := x509.MarshalPKCS8PrivateKey(private)
				write(f.certKeyFile, "PRIVATE KEY", key, err)
			}
		}
		issue(1)()
		var log strings.Builder
		config, err := f.tlsConfig(slog.New(slog.NewTextHandler(&log, nil)))
		check(err)
		wantInAMinute := func(serial int64) {
			t.Helper()
			time.Sleep(time.Minute + time.Second)
			served, err := config.GetCertificate(nil)
			if check(err); served.Leaf.SerialNumber.Int64() != serial {
				t.Errorf("it serves certificate %v, want %d", served.Leaf.SerialNumber, serial)
			}
		}

		writeKey := issue(2)
		if wantInAMinute(1); !strings.Contains(log.String(), "the last one stays") {
			t.Errorf("the log is %q", &log)
		}
		writeKey()
		wantInAMinute(2)
	})
}
