//go:build !js

package signaling

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestTheClientsAddressBehindProxies(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range [][3]string{
		{"10.0.0.1:1", "203.0.113.7", "203.0.113.7"},
		{"10.0.0.1:1", "1.1.1.1, 203.0.113.7:4000, 10.0.0.2", "203.0.113.7"},
		{"[::ffff:10.0.0.1]:1", "2001:db8::1", "2001:db8::1"},
		{"10.0.0.1:1", "unknown", "10.0.0.1"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"203.0.113.7:1", "1.1.1.1", "203.0.113.7"},
	} {
		if got := clientAddress(&http.Request{RemoteAddr: c[0], Header: http.Header{"X-Forwarded-For": {c[1]}}}, proxies); got.String() != c[2] {
			t.Errorf("from %s for %q: %s; want %s", c[0], c[1], got, c[2])
		}
	}
}
