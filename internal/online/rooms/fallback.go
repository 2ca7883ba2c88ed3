//go:build !js

package rooms

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// This file is the second way to a server, which is tried beside the first: an
// invite's Local address, or else the web proxy that the environment names.

const (
	// AddressPath is where a player's own server says its public IP:PORT.
	AddressPath = "/address"

	// headStart spares most clients the second way.
	headStart = 300 * time.Millisecond
	localWait = 2 * time.Second
)

var (
	errElsewhere     = errors.New("not tried: the invite's local address is on none of this machine's networks")
	errAnotherServer = errors.New("what answers at the invite's local address is not the same server")
)

// CheckLocal returns nil if an invite's server can be reached at its Local address.
func CheckLocal(ctx context.Context, invite Invite) error {
	if !onThisNetwork(ctx, invite.Local) {
		return errElsewhere
	}
	conn, err := dialer{server: invite.Server, local: invite.Local}.dialInside(ctx)
	if err != nil {
		return err
	}
	return conn.Close()
}

// onThisNetwork keeps an invite from sending a guest anywhere but next door.
func onThisNetwork(ctx context.Context, ip netip.Addr) bool {
	if !ip.IsValid() {
		return false
	}
	udp, err := sockets.From(ctx).UDP()
	return err == nil && slices.ContainsFunc(sockets.Addresses(udp), func(a sockets.Address) bool { return a.Prefix.Contains(ip) })
}

// secondWay returns nil if there is none.
func (d dialer) secondWay(ctx context.Context) func(context.Context) (Conn, error) {
	if onThisNetwork(ctx, d.local) {
		return d.dialInside
	}
	server, err := url.Parse(d.server)
	if err != nil || (Invite{Server: d.server}).LocalOnly() {
		return nil
	}
	d.proxy, _ = httpproxy.FromEnvironment().ProxyFunc()(server)
	if d.proxy == nil {
		return nil
	}
	return func(ctx context.Context) (Conn, error) { return d.dialAt(ctx, d.server) }
}

// dialEither returns the connection that opens first, or else why the first way failed.
func (d dialer) dialEither(ctx context.Context) (Conn, error) {
	secondWay := d.secondWay(ctx)
	if secondWay == nil {
		return d.dialAt(ctx, d.server)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	opened, failed := make(chan Conn, 1), make(chan struct{})
	go func() {
		defer close(opened)
		select {
		case <-ctx.Done():
			return
		case <-failed:
		case <-time.After(headStart):
		}
		if conn, err := secondWay(ctx); err == nil {
			opened <- conn
			cancel()
		}
	}()
	first, err := d.dialAt(ctx, d.server)
	if err == nil {
		cancel()
	} else {
		close(failed)
	}
	second := <-opened
	if second == nil {
		return first, err
	}
	if first != nil {
		_ = first.Close()
	}
	return second, nil
}

// dialInside tells the local address nothing until that has said that it is the
// server at the public one, since many homes have the same addresses.
func (d dialer) dialInside(ctx context.Context) (Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, localWait)
	defer cancel()
	public := Invite{Server: d.server}
	server := public.At(d.local).Server
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server+AddressPath, http.NoBody)
	if err != nil {
		return nil, err
	}
	// A transport, unlike a client, follows no redirect.
	response, err := d.transport(ctx).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	said, err := io.ReadAll(io.LimitReader(response.Body, maxNameBytes))
	if err != nil || string(said) != public.Address() {
		return nil, errAnotherServer
	}
	return d.dialAt(ctx, server)
}
