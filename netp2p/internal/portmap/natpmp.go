package portmap

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"time"

	natpmp "github.com/jackpal/go-nat-pmp"
	"github.com/libp2p/go-netroute"

	"github.com/backstep-game/backstep/internal/online/sockets"
)

const (
	// The library takes no context, so each of its calls is kept short. This is two tries.
	callWait = closeWait / 2
	// A router may shorten a lease, but is not asked more often than for this one.
	shortestLease = 20 * time.Second
	// The library has only its words for the result "I have no address".
	noAddressResult = "result code 3 "
)

type pmp struct {
	client   *natpmp.Client
	from     netip.Addr
	public   netip.Addr
	lifetime time.Duration
}

// findNATPMP asks the address's default gateway, if that is on its own network.
func findNATPMP(from sockets.Address) []router {
	table, err := netroute.New()
	if err != nil {
		return nil
	}
	// This only consults the routing table, about an address kept for documentation.
	_, next, _, err := table.RouteWithSrc(nil, from.IP().AsSlice(), net.IPv4(203, 0, 113, 1))
	gateway, _ := netip.AddrFromSlice(next)
	if err != nil || !from.Prefix.Contains(gateway.Unmap()) {
		return nil
	}
	p := &pmp{client: natpmp.NewClientWithLocalAndTimeout(next, from.IP().AsSlice(), callWait), from: from.IP()}
	answer, err := natpmp.NewClientWithLocalAndTimeout(next, from.IP().AsSlice(), searchWait).GetExternalAddress()
	if err == nil {
		p.public = netip.AddrFrom4(answer.ExternalIPAddress)
	} else if !strings.Contains(err.Error(), noAddressResult) {
		return nil
	}
	return []router{p}
}

func (p *pmp) inside() netip.Addr                          { return p.from }
func (p *pmp) outside(context.Context) (netip.Addr, error) { return p.public, nil }
func (p *pmp) granted() time.Duration                      { return min(max(p.lifetime, shortestLease), lease) }

// add gives back a port of another number, which is a router's answer when ours is taken.
func (p *pmp) add(ctx context.Context, protocol string, port uint16) error {
	answer, err := p.client.AddPortMappingWithDuration(strings.ToLower(protocol), int(port), int(port), lease)
	if err != nil {
		return err
	}
	if answer.MappedExternalPort != port {
		p.remove(ctx, protocol, port)
		return errTaken
	}
	p.lifetime = time.Duration(answer.PortMappingLifetimeInSeconds) * time.Second
	return nil
}

func (p *pmp) remove(_ context.Context, protocol string, port uint16) {
	_, _ = p.client.AddPortMapping(strings.ToLower(protocol), int(port), 0, 0)
}
