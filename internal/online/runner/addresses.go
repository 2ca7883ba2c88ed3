package runner

import (
	"context"
	"net"
	"net/netip"
	"strings"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

// OtherInvite is the invite of a host that runs its own server, at another
// address of its machine.
type OtherInvite struct {
	Invite  string
	Address sockets.Address
}

// listeningOn returns the addresses of a server that was given this one to listen on.
func listeningOn(ctx context.Context, listen string) []sockets.Address {
	host, _, _ := net.SplitHostPort(strings.TrimSpace(listen))
	bound, notIP := netip.ParseAddr(host)
	udp, err := sockets.From(ctx).UDP()
	if err != nil || host != "" && notIP != nil {
		return nil
	}
	return sockets.Listening(udp, bound)
}

// OtherInvites returns them all, the likeliest to be of use first.
func (r *Runner[F]) OtherInvites() (others []OtherInvite) {
	room, isReal := r.room.(*realRoom)
	invite, err := rooms.ParseInvite(r.invite)
	if !isReal || !r.open || err != nil {
		return nil
	}
	for _, a := range room.addresses {
		if other := invite.At(a.IP()); other.Server != invite.Server {
			others = append(others, OtherInvite{other.String(), a})
		}
	}
	return others
}

// These lines leave out "http://", so that a script that looks for the invite finds one.

// announceLocal is for browsers, which cannot try an invite's local address themselves.
func (r *Runner[F]) announceLocal() {
	if invite, err := rooms.ParseInvite(r.room.Invite()); err == nil && invite.Local.IsValid() {
		r.progressf("A browser on this network may need %s", strings.TrimPrefix(invite.At(invite.Local).String(), "http://"))
	}
}

func (r *Runner[F]) announceOthers(asked bool) {
	others := r.OtherInvites()
	if asked && len(others) == 0 {
		r.progressf("The room has no other address.")
	}
	for _, other := range others {
		if asked {
			r.progressf("Also at %s (%s)", strings.TrimPrefix(other.Invite, "http://"), other.Address.Label())
		} else if other.Address.Network == sockets.VPN {
			r.progressf("A friend on your VPN needs another address, which --addresses prints.")
			return
		}
	}
}
