// Package mockrouter is a UPnP router on loopback, so that no test asks a real one.
package mockrouter

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// Router forwards whatever it is asked to, unless a field says otherwise.
type Router struct {
	Service       string // WANIPConnection:1 if empty
	Public        string // its address; 203.0.113.7 if empty
	PermanentOnly bool   // it refuses a lease that ends
	Taken         string // a protocol that is forwarded elsewhere

	Off      atomic.Bool // its UPnP is switched off
	Requests atomic.Int32

	mu       sync.Mutex
	forwards map[string]string
}

// Start serves until the test ends. Under the context, portmap asks only this router.
func (g *Router) Start(t testing.TB) context.Context {
	g.forwards = map[string]string{}
	server := httptest.NewServer(http.HandlerFunc(g.serve))
	t.Cleanup(server.Close)
	return sockets.WithGateway(t.Context(), &url.URL{Scheme: "http", Host: server.Listener.Addr().String()})
}

// Forwards returns the address that each port, such as "UDP 7777", leads to.
func (g *Router) Forwards() map[string]string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.forwards)
}

func (g *Router) serve(w http.ResponseWriter, r *http.Request) {
	g.Requests.Add(1)
	if g.Off.Load() {
		http.NotFound(w, r)
		return
	}
	urn := "urn:schemas-upnp-org:service:" + cmp.Or(g.Service, "WANIPConnection:1")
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
	case action == "AddPortMapping" && call.NewProtocol == g.Taken:
		fault = 718
	case action == "AddPortMapping" && g.PermanentOnly && call.NewLeaseDuration != "0":
		fault = 725
	case action == "AddPortMapping":
		g.forwards[key] = call.NewInternalClient + ":" + call.NewInternalPort
	}
	body := fmt.Sprintf("<Response><NewExternalIPAddress>%s</NewExternalIPAddress></Response>", cmp.Or(g.Public, "203.0.113.7"))
	if fault != 0 {
		w.WriteHeader(http.StatusInternalServerError)
		body = fmt.Sprintf("<s:Fault><detail><UPnPError><errorCode>%d</errorCode></UPnPError></detail></s:Fault>", fault)
	}
	fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>%s</s:Body></s:Envelope>`, body)
}
