package netp2p

import "github.com/backstep-game/backstep/internal/online/rooms"

// This file is what a room opened with Config.Group has besides.

// Meet asks for links to the guests in some seats, and to no others. Each link is
// made once its guest asks for it too, and ends with ErrRestarted when either stops
// asking. So to have a link that was lost made again, leave its seat out once.
// Outside a group it does nothing.
func (r *Room) Meet(seats ...int) { r.meeting().Meet(seats) }

// Hub returns the seat that runs the room, to which everyone is linked: the host's,
// or the referee's. In a room that Passes it changes, before any link to the new
// hub is accepted. The error is then ErrLeft or ErrLost, for how the last one went.
func (r *Room) Hub() (seat int, lastWent error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hub(), r.hubErr
}

// Passes reports whether the room outlives its hub, as a group on a server does.
// When the hub leaves, the player who has been there longest takes over.
func (r *Room) Passes() bool { return r.meeting().Passes() }

// Challenge tells the server of such a room that the hub is silent. Unless the hub
// answers the server within two seconds, it loses its seat.
func (r *Room) Challenge() { r.meeting().Challenge() }

func (r *Room) group() bool { return r.Players() == rooms.GroupPlayers }

func (r *Room) moveHub(e rooms.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hubSeat.Store(int32(e.Peer.Seat))
	r.hubErr = e.Err
	r.log.Info("new hub", "seat", e.Peer.Seat)
}
