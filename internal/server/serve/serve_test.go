//go:build !js

package serve

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/signaling"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, c Config) *Server {
	t.Helper()
	c.Listen = "127.0.0.1:0"
	// Tests ask again and again for a room that another server has yet to share.
	c.Options.Limits.GuessesPerMinute = 1 << 20
	s, err := Start(t.Context(), c)
	must(t, err)
	t.Cleanup(func() { _ = s.Stop(t.Context()) })
	return s
}

func get(t testing.TB, client *http.Client, url string) string {
	t.Helper()
	response, err := client.Get(url)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func eventually(t testing.TB, what string, so func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !so(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: ", what)
		}
	}
}

func TestHealthAndMetrics(t *testing.T) {
	s := start(t, Config{})
	h, err := rooms.Host(t.Context(), s.URL(), rooms.Options{Public: true})
	must(t, err)
	defer func() { _ = h.Close() }()
	_, _ = rooms.Join(t.Context(), s.URL()+"/r/NOPE", rooms.Options{})
	if got := get(t, http.DefaultClient, s.URL()+"/healthz"); got != "ok\n" {
		t.Errorf("health is %q", got)
	}
	page := get(t, http.DefaultClient, s.URL()+"/metrics")
	for _, want := range []string{
		// Dashboards depend on these names.
		"backstep_rooms 1\n", "backstep_public_rooms 1\n", "backstep_refereed_rooms 0\n", "backstep_waiting_players 0\n", "\nbackstep_connections ",
		"backstep_relay_allocations 0\n", "backstep_rooms_opened_total 1\n", `backstep_refusals_total{reason="no-room"} 1`, "go_goroutines",
	} {
		if !strings.Contains(page, want) || strings.Contains(page, h.Invite().Code) {
			t.Errorf("the metrics lack %q, or show a code", want)
		}
	}
}

func TestTLS(t *testing.T) {
	// httptest has a certificate for loopback, and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	certificate := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	must(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	must(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	s := start(t, Config{CertFile: file, KeyFile: file})
	if got := get(t, lender.Client(), s.URL()+"/healthz"); got != "ok\n" || !strings.HasPrefix(s.URL(), "https://") {
		t.Errorf("%s says %q", s.URL(), got)
	}
	for url, want := range map[string]string{s.URL(): "cannot be trusted", strings.Replace(start(t, Config{}).URL(), "http", "https", 1): "does not speak https"} {
		if _, err := rooms.Host(t.Context(), url, rooms.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", url, err, want)
		}
	}
}

func TestCredentialsForCoturn(t *testing.T) {
	urls := []string{"turn:127.0.0.1:3478", "turn:127.0.0.1:3478?transport=tcp"}
	s := start(t, Config{Options: signaling.Config{TURN: urls, TURNSecret: "shared"}})
	h, err := rooms.Host(t.Context(), s.URL(), rooms.Options{})
	must(t, err)
	defer func() { _ = h.Close() }()
	for i, url := range urls {
		got, mac := h.ICEServers()[1+i], hmac.New(sha1.New, []byte("shared"))
		mac.Write([]byte(got.Username))
		if got.URL != url || got.Password != base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for want, c := range map[string]Config{
		`"nginx"`:                {Proxies: []string{"10.0.0.0/8", "nginx"}},
		"TLS certificate":        {CertFile: "missing.pem", KeyFile: "missing.pem"},
		"not like nats://":       {NATS: "nats://user:hunter2@127.0.0.1:port"},
		"cannot connect to NATS": {NATS: "nats://user:hunter2@" + freeAddress(t)},
		"turn:HOST:3478":         {Options: signaling.Config{TURN: []string{"stun:127.0.0.1"}, TURNSecret: "hunter2"}},
	} {
		c.Listen = "127.0.0.1:0"
		_, err := Start(t.Context(), c)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}
