//go:build !js

package netp2p

import (
	"net/netip"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/stun/v4"
)

// When a host that runs the server changes address, no server is left to say where
// it went. But its ICE checks go on, signed as before, from the new address. So the
// guest moves the connection to wherever they come from, and redials the room there.

const (
	// ownServerChecks is how often such a host checks. pion reports a new address
	// at its second check.
	ownServerChecks = time.Second
	otherChecks     = 2 * time.Second
)

// followHost returns the handler of one connection's checks. It runs on pion's
// goroutine, and its result says to switch to the check's pair.
func (r *Room) followHost(conn *connection) func(*stun.Message, ice.Candidate, ice.Candidate, *ice.CandidatePair) bool {
	var last netip.AddrPort
	return func(_ *stun.Message, _, remote ice.Candidate, _ *ice.CandidatePair) bool {
		ip, err := netip.ParseAddr(remote.Address())
		// Until the connection carries data, the host checks every pair.
		if err != nil || conn.heardAfter.Load() == 0 {
			return false
		}
		from := netip.AddrPortFrom(ip, uint16(remote.Port()))
		// The first is most often where the host has been all along, which does no harm.
		moved := from != last
		last = from
		if moved {
			r.client.SeenAt(from)
		}
		return moved
	}
}
