package match

// PortState is how far the host's router has got with opening the room's port.
type PortState uint8

// The states of a port.
const (
	PortUnasked PortState = iota
	PortOpening
	PortOpen // and Invite has the router's address
	PortRefused
)

// OpenPort asks the router, in the background, to forward the port of a host
// that runs its own server. Call it only when the player has asked for it.
func (p *Party) OpenPort() {
	if p.room == nil || p.phase == Ended || p.port == PortOpening || p.port == PortOpen {
		return
	}
	p.port, p.portErr = PortOpening, nil
	p.door.openPort()
}

// Port returns the state of the port and, if it was refused, why.
func (p *Party) Port() (PortState, error) { return p.port, p.portErr }

func (p *Party) pollPort() {
	select {
	case p.portErr = <-p.door.port:
		if p.portErr != nil {
			p.port = PortRefused
			p.logf("The port was not opened: %v", p.portErr)
		} else {
			p.port = PortOpen
			p.logf("The router opened the port. The invite is now %s", p.room.Invite())
		}
	default:
	}
}
