//go:build !js

package serve

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func writeCertificate(t *testing.T, file, name string) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{name}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	must(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
}

func TestARenewedCertificateIsTakenUpAndABrokenOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "both.pem")
		writeCertificate(t, file, "old.example")
		config, err := loadTLS(file, file, slog.New(slog.DiscardHandler))
		must(t, err)
		wantAfter := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			got, err := config.GetCertificate(nil)
			if must(t, err); got.Leaf.DNSNames[0] != want {
				t.Errorf("serving %s; want %s", got.Leaf.DNSNames[0], want)
			}
		}
		wantAfter(0, "old.example")
		writeCertificate(t, file, "new.example")
		wantAfter(time.Second, "old.example")
		wantAfter(time.Minute, "new.example")
		must(t, os.WriteFile(file, []byte("-----BEGIN CERT"), 0o600))
		wantAfter(time.Minute, "new.example")
	})
}
