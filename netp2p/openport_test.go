//go:build !js

package netp2p_test

import (
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/backstep-game/backstep/internal/netfault"
	"github.com/backstep-game/backstep/internal/portmap"
	"github.com/backstep-game/backstep/netp2p"
)

// gateway is a UPnP router on loopback.
type gateway struct {
	service, public string
	permanentOnly   bool
	taken           string // a protocol that is forwarded elsewhere

	mu       sync.Mutex
	forwards map[string]string
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	urn := "urn:schemas-upnp-org:service:" + g.service
	if r.Method == http.MethodGet {
		fmt.Fprintf(w, `<root xmlns="urn:schemas-upnp-org:device-1-0"><device><serviceList><service><serviceType>%s</serviceType>
			<controlURL>/control</controlURL></service></serviceList></device></root>`, urn)
		return
	}
	var request struct {
		Body struct {
			Call struct {
				XMLName                                                                            xml.Name
				NewExternalPort, NewProtocol, NewInternalClient, NewInternalPort, NewLeaseDuration string
			} `xml:",any"`
		}
	}
	_ = xml.NewDecoder(r.Body).Decode(&request)
	call, fault := request.Body.Call, 0
	key := call.NewProtocol + " " + call.NewExternalPort
	g.mu.Lock()
	defer g.mu.Unlock()
	switch action := call.XMLName.Local; {
	case call.XMLName.Space != urn:
		fault = 401
	case action == "DeletePortMapping":
		delete(g.forwards, key)
	case action == "AddPortMapping" && call.NewProtocol == g.taken:
		fault = 718
	case action == "AddPortMapping" && g.permanentOnly && call.NewLeaseDuration != "0":
		fault = 725
	case action == "AddPortMapping":
		g.forwards[key] = call.NewInternalClient + ":" + call.NewInternalPort
	}
	body := fmt.Sprintf("<Response><NewExternalIPAddress>%s</NewExternalIPAddress></Response>", g.public)
	if fault != 0 {
		w.WriteHeader(http.StatusInternalServerError)
		body = fmt.Sprintf("<s:Fault><detail><UPnPError><errorCode>%d</errorCode></UPnPError></detail></s:Fault>", fault)
	}
	fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>%s</s:Body></s:Envelope>`, body)
}

func (g *gateway) start(t *testing.T) context.Context {
	g.forwards = map[string]string{}
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	location, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return portmap.WithGateway(t.Context(), location)
}

func (g *gateway) want(t *testing.T, forwards map[string]string) {
	t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if !maps.Equal(g.forwards, forwards) {
		t.Errorf("the router forwards %v; want %v", g.forwards, forwards)
	}
}

func TestOpenPort(t *testing.T) {
	for _, g := range []*gateway{
		{service: "WANIPConnection:1", public: "203.0.113.7"},
		{service: "WANIPConnection:2", public: "203.0.113.7"},
		{service: "WANPPPConnection:1", public: "203.0.113.7", permanentOnly: true},
	} {
		ctx := g.start(t)
		room := host(t, ctx, netp2p.Config{Listen: "127.0.0.1:0", Code: "TEST"})
		port := strings.TrimSuffix(strings.TrimPrefix(room.Invite(), "http://127.0.0.1:"), "/r/TEST")
		if g.want(t, nil); !room.LocalOnly() {
			t.Error("a loopback invite is said to work from outside")
		}
		if err := room.OpenPort(ctx); err != nil {
			t.Fatal(err)
		}
		g.want(t, map[string]string{"TCP " + port: "127.0.0.1:" + port, "UDP " + port: "127.0.0.1:" + port})
		if want := "http://203.0.113.7:" + port + "/r/TEST"; room.Invite() != want || room.LocalOnly() {
			t.Errorf("the invite is %s; want %s", room.Invite(), want)
		}
		_ = room.Close()
		g.want(t, nil)
	}
}

func TestOpenPortSaysWhyItFailedAndLeavesNothing(t *testing.T) {
	for want, g := range map[string]*gateway{
		"no router answered": {service: "Layer3Forwarding:1"},
		"behind another":     {service: "WANIPConnection:1", public: "100.64.3.2"},
		"another machine":    {service: "WANIPConnection:1", public: "203.0.113.7", taken: "UDP"},
	} {
		ctx := g.start(t)
		room := host(t, ctx, netp2p.Config{Listen: "127.0.0.1:0"})
		err := room.OpenPort(ctx)
		if wantErr(t, err, netfault.ErrNoGateway); !strings.Contains(err.Error(), want) || !room.LocalOnly() {
			t.Errorf("got %q and the invite %s; want %q", err, room.Invite(), want)
		}
		g.want(t, nil)
	}
}
