// Package portmap has the home router forward a port, by UPnP. Its errors are
// sentences for a player.
package portmap

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/huin/goupnp"
	"github.com/huin/goupnp/dcps/internetgateway2"
	"github.com/huin/goupnp/soap"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// The lease is short so that a crash leaves the port open only briefly.
	lease     = 20 * time.Minute
	openWait  = 8 * time.Second
	closeWait = time.Second
	// Routers of the second generation answer a search for the first.
	gatewayDevice = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"

	portTaken           = 718
	onlyPermanentLeases = 725
)

var (
	errNoRouter  = errors.New("no router answered, so turn on its UPnP, forward the port by hand or play through a server")
	errDoubleNAT = errors.New("your router is itself behind another, so play through a server instead")
)

// router is what the three kinds of UPnP connection service have in common.
type router interface {
	GetExternalIPAddressCtx(ctx context.Context) (string, error)
	AddPortMappingCtx(ctx context.Context, remoteHost string, outside uint16, protocol string,
		inside uint16, client string, enabled bool, description string, leaseSeconds uint32) error
	DeletePortMappingCtx(ctx context.Context, remoteHost string, outside uint16, protocol string) error
	GetServiceClient() *goupnp.ServiceClient
}

// Mapping is one port, forwarded for TCP and UDP until Close.
type Mapping struct {
	Public netip.AddrPort

	router  router
	inside  string
	seconds uint32
	added   map[string]bool
	stop    context.CancelFunc
	stopped chan struct{}
}

// Open forwards the router's port of this number to this machine's.
func Open(parent context.Context, port uint16) (*Mapping, error) {
	ctx, cancel := context.WithTimeout(parent, openWait)
	defer cancel()
	failure := errNoRouter
	for _, r := range findRouters(ctx) {
		text, _ := r.GetExternalIPAddressCtx(ctx)
		public, err := netip.ParseAddr(text)
		if err != nil || public.IsUnspecified() {
			continue // A service for a line that is not connected.
		}
		if !sockets.Public(public) {
			failure = errDoubleNAT
			continue
		}
		// Connecting sends nothing, and tells our address on the router's side.
		conn, err := net.Dial("udp", net.JoinHostPort(r.GetServiceClient().Location.Hostname(), "1900"))
		if err != nil {
			continue
		}
		m := &Mapping{
			Public: netip.AddrPortFrom(public, port), router: r, inside: sockets.AddrPort(conn.LocalAddr()).Addr().String(),
			seconds: uint32(lease / time.Second), added: map[string]bool{}, stopped: make(chan struct{}),
		}
		_ = conn.Close()
		if err := m.add(ctx); err != nil {
			m.remove()
			if faultCode(err) == portTaken {
				return nil, fmt.Errorf("the router already forwards port %d to another machine, so host on another port", port)
			}
			return nil, fmt.Errorf("the router refused to open port %d, so forward it by hand or play through a server", port)
		}
		ctx, m.stop = context.WithCancel(context.WithoutCancel(parent))
		go m.renew(ctx)
		return m, nil
	}
	return nil, failure
}

func findRouters(ctx context.Context) (routers []router) {
	var found []goupnp.MaybeRootDevice
	if location := sockets.Gateway(ctx); location != nil {
		root, err := goupnp.DeviceByURLCtx(ctx, location)
		found = append(found, goupnp.MaybeRootDevice{Root: root, Location: location, Err: err})
	} else {
		found, _ = goupnp.DiscoverDevicesCtx(ctx, gatewayDevice)
	}
	for _, d := range found {
		if d.Err == nil {
			routers = append(routers, asRouters(internetgateway2.NewWANIPConnection2ClientsFromRootDevice(d.Root, d.Location))...)
			routers = append(routers, asRouters(internetgateway2.NewWANIPConnection1ClientsFromRootDevice(d.Root, d.Location))...)
			routers = append(routers, asRouters(internetgateway2.NewWANPPPConnection1ClientsFromRootDevice(d.Root, d.Location))...)
		}
	}
	return routers
}

// asRouters ignores the error, which means that a device lacks that service.
func asRouters[R router](services []R, _ error) (routers []router) {
	for _, s := range services {
		routers = append(routers, s)
	}
	return routers
}

func faultCode(err error) int {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return fault.Detail.UPnPError.Errorcode
	}
	return 0
}

func (m *Mapping) add(ctx context.Context) error {
	for _, protocol := range []string{"TCP", "UDP"} {
		port := m.Public.Port()
		err := m.router.AddPortMappingCtx(ctx, "", port, protocol, port, m.inside, true, "Backstep", m.seconds)
		if faultCode(err) == onlyPermanentLeases && m.seconds != 0 {
			m.seconds = 0
			return m.add(ctx)
		}
		if err != nil {
			return err
		}
		m.added[protocol] = true
	}
	return nil
}

func (m *Mapping) renew(ctx context.Context) {
	defer close(m.stopped)
	for tick := time.Tick(lease / 4); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			// There are three more tries before the lease runs out.
			try, cancel := context.WithTimeout(ctx, openWait)
			_ = m.add(try)
			cancel()
		}
	}
}

// remove deletes only what add made: the rest may be another machine's.
func (m *Mapping) remove() {
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	for protocol := range m.added {
		_ = m.router.DeletePortMappingCtx(ctx, "", m.Public.Port(), protocol)
	}
}

// Close takes the forwarding away, waiting a second at most.
func (m *Mapping) Close() {
	m.stop()
	<-m.stopped
	m.remove()
}
