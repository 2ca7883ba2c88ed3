//go:build !js

package netp2p

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pion/ice/v4"
	"github.com/pion/transport/v5"

	"github.com/backstep-game/backstep/internal/online/bundle"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/netp2p/internal/portmap"
	"github.com/backstep-game/backstep/signaling"
)

// embedded is the server inside a host's own process, and the ICE that shares
// its port.
type embedded struct {
	server *signaling.Server // nil for a referee, who does not own it
	mux    *ice.UDPMuxDefault

	// opening is held while the router is asked, which takes seconds.
	opening sync.Mutex
	mapping *portmap.Mapping
	closed  bool
	public  atomic.Pointer[string]
}

func (r *Room) embed(ctx context.Context) error {
	c := r.config
	if c.RelayOnly {
		return badConfig("an invite to this machine shows its address, so host on a server to hide it")
	}
	udp, err := sockets.From(r.values).UDP()
	if err != nil {
		return err
	}
	e := &embedded{}
	server, err := signaling.Listen(ctx, cmp.Or(c.Listen, ":7777"), signaling.Config{
		Embedded: true, PublicIP: c.PublicIP, Web: rooms.ServeAddress(e.publicAddress, rooms.Pages(c.Web)), Log: c.Log,
	})
	if err != nil {
		return err
	}
	connect := func() (rooms.Conn, error) { return server.Connect() }
	if r.client, err = rooms.HostInProcess(ctx, server.URL(), connect, r.options()); err != nil {
		_ = server.Close()
		return err
	}
	e.server, e.mux = server, newMux(server, udp, r.log)
	r.embedded = e
	if c.PublicIP != "" {
		e.public.Store(new(strings.TrimPrefix(server.URL(), "http://")))
		r.invite = r.client.Invite().WithLocal(e.behindRouter(udp))
	}
	return nil
}

// addresses returns those of the machine's on which the server listens.
func (e *embedded) addresses(udp transport.Net) []sockets.Address {
	return sockets.Listening(udp, sockets.AddrPort(e.mux.LocalAddr()).Addr())
}

// behindRouter returns the address that the public one is forwarded to, or none
// if that is the machine's own.
func (e *embedded) behindRouter(udp transport.Net) netip.Addr {
	public, _ := netip.ParseAddrPort(e.publicAddress())
	addresses := e.addresses(udp)
	if slices.ContainsFunc(addresses, func(a sockets.Address) bool { return a.IP() == public.Addr() }) {
		return netip.Addr{}
	}
	return addresses[0].IP()
}

func newMux(server *signaling.Server, udp transport.Net, log *slog.Logger) *ice.UDPMuxDefault {
	return ice.NewUDPMuxDefault(ice.UDPMuxParams{
		UDPConn: bundle.Wrap(server.PacketConn()), Net: udp, Logger: sockets.PionLog(log).NewLogger("mux"),
	})
}

// publicAddress returns the IP:PORT that no interface has, if there is one.
func (e *embedded) publicAddress() string {
	if e == nil || e.public.Load() == nil {
		return ""
	}
	return *e.public.Load()
}

func (e *embedded) close() {
	if e == nil || e.server == nil {
		return
	}
	_ = e.mux.Close()
	_ = e.server.Close()
	e.opening.Lock()
	defer e.opening.Unlock()
	if e.closed = true; e.mapping != nil {
		e.mapping.Close()
	}
}

// OpenPort asks the router, by UPnP and NAT-PMP, to forward the port of a host that
// runs its own server, and on success puts the router's public address in the
// invite. It takes a few seconds. Close takes the forwarding away. Call it only
// when the player has asked for it.
func (r *Room) OpenPort(ctx context.Context) error {
	e := r.embedded
	if e == nil || e.server == nil {
		return badConfig("only a host that runs its own server has a port to open")
	}
	e.opening.Lock()
	defer e.opening.Unlock()
	if e.closed {
		return ErrClosed
	}
	if e.mapping != nil {
		return nil
	}
	udp, err := sockets.From(r.values).UDP()
	if err != nil {
		return neterror.New(neterror.ErrNoGateway, err, "this machine's network interfaces cannot be listed: %v", err)
	}
	mapping, err := portmap.Open(ctx, e.addresses(udp), sockets.AddrPort(e.mux.LocalAddr()).Port())
	if err != nil {
		r.log.Warn("port not opened", "why", err)
		return neterror.New(neterror.ErrNoGateway, err, "%v", err)
	}
	e.mapping = mapping
	e.public.Store(new(mapping.Public.String()))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.invite = rooms.Invite{Server: "http://" + mapping.Public.String(), Code: r.invite.Code}.WithLocal(mapping.Inside)
	return nil
}
