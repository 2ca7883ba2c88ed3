package party

import (
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// This file is a mesh's two sides of a crash. comeback.go has the exchange.

func (m *mesh[S, I]) awaits(c *conn) bool {
	seat, in := m.seatIn(c)
	return in && m.dispute == nil && c.person.Run != m.peers[seat].run
}

// readmit gives a seat to its player's new run, and sends them the match so far.
func (m *mesh[S, I]) readmit(seat int, c *conn) {
	p := m.party
	if m.Readmit(seat, c.person.Run.Epoch()) != nil {
		return // The others have dropped them, which the next update will see.
	}
	m.peers[seat] = peer{in: true, run: c.person.Run, returned: true}
	at, _ := m.Checkpoint()
	resume := &protocol.Resume{Roster: p.roster.Roster, Match: m.start, Frame: at.Frame, Left: at.DroppedAt, Seating: at.Seating}
	for other := range m.start.Seats.People {
		resume.Present[other] = other == m.seat() || m.peers[other].in
	}
	c.send(p.now, resume)
	c.sendPast(p.now, m.start.Number, m.game.Past())
	p.progressf("The game of %s has started again", p.who(c))
}

// checkPast plays the past through before any of it is recorded, so that a false
// one cannot cost us the true one on disk. It returns where that leaves the match.
func (m *mesh[S, I]) checkPast(past *past) (*S, rollback.Checkpoint, error) {
	state, at := new(S), rollback.Checkpoint{DroppedAt: past.from.Left, Seating: past.from.Seating}
	m.game.Copy(state, m.opening.State)
	err := m.game.Replay(past.recording, func(frame rollback.Confirmed[S, I]) {
		at.Frame, at.Chain = frame.Frame, frame.Chain
		m.game.Copy(state, frame.State)
	})
	return state, at, err
}

// rejoin takes the past as if each frame had just been confirmed, and pairs our
// links with the runs that are at their other ends now.
func (m *mesh[S, I]) rejoin(past *past) {
	_ = m.game.Replay(past.recording, m.confirmed) // checkPast has seen it succeed
	for seat, c := range m.others {
		crashedToo := c.resume == nil || c.resume.Match == nil
		m.peers[seat].run, m.peers[seat].returned = c.person.Run, crashedToo
		// Each of us has a new epoch, so our link takes that of the later seat.
		if crashedToo && seat > m.seat() {
			_ = m.Readmit(seat, c.person.Run.Epoch()) // it is in the match
		}
	}
	m.party.progressf("Back in match %d, at frame %d", m.start.Number, m.ConfirmedFrame())
}
