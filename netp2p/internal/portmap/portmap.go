// Package portmap has the home router forward a port, by UPnP or NAT-PMP. It asks
// only the machine's own networks. Its errors are sentences for a player.
package portmap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// The lease is short so that a crash leaves the port open only briefly.
	lease      = 20 * time.Minute
	searchWait = 2 * time.Second
	askWait    = 6 * time.Second
	closeWait  = time.Second
)

var (
	errNoRouter = errors.New("no router answered, so turn on its UPnP or NAT-PMP, forward the port by hand or play through a server")
	errShared   = errors.New("your router has no public address: it is behind another, as when your provider shares one address among its customers. " +
		"Forwarding the port by hand will not help, so let a friend host or play through a server")
	errDoubleNAT = errors.New("your router is itself behind another, which may be your provider's. " +
		"If it is yours, forward the port on both by hand; if not, let a friend host or play through a server")
	errTaken = errors.New("the port is taken")
)

// router is one way to ask one router.
type router interface {
	// inside returns this machine's address on the router's network.
	inside() netip.Addr
	// outside returns the router's own address, which is invalid if it says that it has none.
	outside(ctx context.Context) (netip.Addr, error)
	// add forwards a port, "TCP" or "UDP", under the same number. It may return errTaken.
	add(ctx context.Context, protocol string, port uint16) error
	// granted returns how long the latest add lasts.
	granted() time.Duration
	remove(ctx context.Context, protocol string, port uint16)
}

// Mapping is one port, forwarded for TCP and UDP until Close.
type Mapping struct {
	Public netip.AddrPort
	Inside netip.Addr

	router  router
	added   map[string]bool
	stop    context.CancelFunc
	stopped chan struct{}
}

// Open has a router on the network of one of these addresses forward its port of
// this number to this machine's.
func Open(ctx context.Context, from []sockets.Address, port uint16) (*Mapping, error) {
	var refusal, noAddress error
	for _, r := range findRouters(ctx, from) {
		m, err := ask(ctx, r, port)
		switch {
		case err == nil:
			return m, nil
		case errors.Is(err, errNoRouter):
		case errors.Is(err, errShared), errors.Is(err, errDoubleNAT):
			// It may have another line, which is the one in use.
			noAddress = cmp.Or(noAddress, err)
		default:
			refusal = cmp.Or(refusal, err)
		}
	}
	return nil, cmp.Or(ctx.Err(), refusal, noAddress, errNoRouter)
}

// findRouters searches from each address by itself, so that an interface that
// cannot send spoils nothing. The routers are in the order of the addresses.
func findRouters(ctx context.Context, from []sockets.Address) []router {
	ctx, cancel := context.WithTimeout(ctx, askWait)
	defer cancel()
	if location := sockets.Gateway(ctx); location != nil {
		return describeUPnP(ctx, location, from[0].IP())
	}
	found := make([][]router, 2*len(from))
	var searches sync.WaitGroup
	for i, a := range from {
		if a.IP().Is4() && a.Network != sockets.Loopback {
			searches.Go(func() { found[2*i] = findUPnP(ctx, a.IP()) })
			searches.Go(func() { found[2*i+1] = findNATPMP(a) })
		}
	}
	searches.Wait()
	return slices.Concat(found...)
}

func ask(parent context.Context, r router, port uint16) (*Mapping, error) {
	ctx, cancel := context.WithTimeout(parent, askWait)
	defer cancel()
	public, err := r.outside(ctx)
	switch {
	case err != nil:
		return nil, errNoRouter
	case public.IsPrivate():
		return nil, errDoubleNAT
	case !sockets.Public(public):
		return nil, errShared
	}
	m := &Mapping{Public: netip.AddrPortFrom(public, port), Inside: r.inside(), router: r, added: map[string]bool{}, stopped: make(chan struct{})}
	if err := m.add(ctx); err != nil {
		m.remove()
		if errors.Is(err, errTaken) {
			return nil, fmt.Errorf("the router already forwards port %d to another machine, so host on another port", port)
		}
		return nil, fmt.Errorf("the router refused to open port %d, so forward it by hand or play through a server", port)
	}
	ctx, m.stop = context.WithCancel(context.WithoutCancel(parent))
	go m.renew(ctx)
	return m, nil
}

func (m *Mapping) add(ctx context.Context) error {
	for _, protocol := range []string{"TCP", "UDP"} {
		if err := m.router.add(ctx, protocol, m.Public.Port()); err != nil {
			return err
		}
		m.added[protocol] = true
	}
	return nil
}

func (m *Mapping) renew(ctx context.Context) {
	defer close(m.stopped)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(m.router.granted() / 4):
			// There are three more tries before the lease runs out.
			try, cancel := context.WithTimeout(ctx, askWait)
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
		m.router.remove(ctx, protocol, m.Public.Port())
	}
}

// Close takes the forwarding away, waiting a second or so at most.
func (m *Mapping) Close() {
	m.stop()
	<-m.stopped
	m.remove()
}
