package runner

import "github.com/backstep-game/backstep/internal/online/party"

// PortState is how far the host's router has got with opening the room's port.
type PortState uint8

// The states of a port.
const (
	PortUnasked PortState = iota
	PortOpening
	PortOpen // and the invite has the router's address
	PortRefused
)

type port struct {
	state  PortState
	err    error
	answer <-chan error
}

// OpenPort asks the router, in the background, to forward the port of a host
// that runs its own server. Call it only when the player has asked for it.
func (r *Runner[F]) OpenPort() {
	if r.open && !r.ended && r.port.state != PortOpening && r.port.state != PortOpen {
		r.port = port{state: PortOpening, answer: r.room.OpenPort()}
	}
}

// Port returns the state of the port and, if it was refused, why.
func (r *Runner[F]) Port() (PortState, error) { return r.port.state, r.port.err }

func (r *Runner[F]) pollPort() {
	select {
	case err := <-r.port.answer:
		if err != nil {
			r.port = port{state: PortRefused, err: err}
			r.progressf("The port was not opened: %v", err)
		} else {
			r.port = port{state: PortOpen}
			r.progressf("The router opened the port. The invite is now %s", r.room.Invite())
			r.announceLocal()
			if r.hosted != nil {
				r.hosted = new(*r.hosted)
				r.hosted.OpenPort = true
			}
		}
		r.invite = r.room.Invite()
		r.Notify(party.Notice{Kind: party.InviteChanged})
	default:
	}
}
