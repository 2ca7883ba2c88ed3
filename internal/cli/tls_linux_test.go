package cli

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestAMatchThroughServeWithTLS(t *testing.T) {
	atHome(t)
	// httptest has a certificate for loopback.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	for file, block := range map[string]*pem.Block{
		"cert.pem": {Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}, "key.pem": {Type: "PRIVATE KEY", Bytes: key},
	} {
		if err := os.WriteFile(file, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// Go reads this once, so no earlier test of this package may verify a certificate.
	t.Setenv("SSL_CERT_FILE", "cert.pem")
	written, _ := runUntil(t.Context(), t, "serve --json --log-level error --grace 0s --listen 127.0.0.1:0 --tls-cert cert.pem --tls-key key.pem", `"url"`)
	var server struct{ URL string }
	if err := json.Unmarshal([]byte(written), &server); err != nil || !strings.HasPrefix(server.URL, "https://") {
		t.Fatalf("serve said %q", written)
	}
	const flags = " --headless --bot 1 --frames 30 --json"
	runUntil(t.Context(), t, "host --room TEST --server "+server.URL+flags, server.URL+"/r/TEST")
	guest := runLine(t.Context(), nil, "join "+server.URL+"/r/TEST"+flags)
	if guest.want(t, statusFine, ""); guest.result(t).Frames != 30 {
		t.Errorf("got %+v", guest)
	}
}
