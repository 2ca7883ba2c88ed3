//go:build !js

package rooms

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

// This file is the guest's side of an invite's Local address. Many homes have the
// same addresses, so what answers there is told nothing until it has said that it
// is the server at the invite's public address.

const (
	// AddressPath is where a player's own server says its public IP:PORT.
	AddressPath = "/address"

	// headStart spares most guests who are elsewhere from asking on their own network.
	headStart = 300 * time.Millisecond
	localWait = 2 * time.Second
)

var errAnotherServer = errors.New("the local address is not the invite's server")

// onThisNetwork keeps an invite from sending a guest anywhere but next door.
func onThisNetwork(ctx context.Context, ip netip.Addr) bool {
	if !ip.IsValid() {
		return false
	}
	udp, err := sockets.From(ctx).UDP()
	return err == nil && slices.ContainsFunc(sockets.Addresses(udp), func(a sockets.Address) bool { return a.Prefix.Contains(ip) })
}

// dialEither returns the first connection that opens, to the public address or the
// local one, or else why the public one failed.
func (d dialer) dialEither(ctx context.Context) (Conn, error) {
	if !onThisNetwork(ctx, d.local) {
		return d.dialAt(ctx, d.server)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inside, failed := make(chan Conn, 1), make(chan struct{})
	go func() {
		defer close(inside)
		select {
		case <-ctx.Done():
			return
		case <-failed:
		case <-time.After(headStart):
		}
		if conn, err := d.dialInside(ctx); err == nil {
			inside <- conn
			cancel()
		}
	}()
	outside, err := d.dialAt(ctx, d.server)
	if err == nil {
		cancel()
	} else {
		close(failed)
	}
	conn := <-inside
	if conn == nil {
		return outside, err
	}
	if outside != nil {
		_ = outside.Close()
	}
	return conn, nil
}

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
	response, err := httpTransport(ctx).RoundTrip(request)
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
