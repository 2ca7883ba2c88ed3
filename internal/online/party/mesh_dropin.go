package party

import (
	"slices"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// A player who enters the room in mid-match first watches it, so that nobody waits
// for the state to reach them. Once they have it, and a link to every other player,
// the hub gives them empty seats and tells everyone the new Seating. Their spectator
// then becomes a mesh, and rollback agrees on the frame from which they play.
// If that fails the hub empties the seats again, and they start over.

func (m *mesh[S, I]) isArriving(seat int) bool {
	return seat != protocol.NoSeat && m.peers[seat].arriving
}

// updateSeats notices who has arrived. The hub also empties seats, and fills them.
func (m *mesh[S, I]) updateSeats() {
	for seat := range m.start.Seats {
		// Until the seat has been seen empty, the session may still be speaking of whoever left it.
		switch link, peer := m.PeerStats(seat), &m.peers[seat]; {
		case link.Dropped:
			m.vacated[seat] = true
		case peer.arriving && (m.vacated[seat] || link.Joining):
			peer.arriving, peer.in, m.vacated[seat] = false, true, false
			m.party.progressf("%s is in the match", PlayerName(m.start.Seats[seat]))
		}
	}
	if m.party.role&asHub == 0 || m.Status() != rollback.StatusPlaying {
		return
	}
	steady := m.steady()
	for seat, person := range m.start.Seats.People {
		if link, c := m.PeerStats(seat), m.connOf(seat); m.isArriving(seat) && (!steady || link.TimedOut || !link.Joining || c == nil || c.person != person) {
			m.turnAway(seat)
		}
		if peer := m.peers[seat]; seat != m.seat() && !peer.in && !peer.arriving {
			m.reseat(m.start.Seats.Of(person), protocol.Person{}, 0)
		}
	}
	for _, c := range m.party.conns.list {
		if c.watching && steady {
			m.admit(c)
		}
	}
}

// steady reports whether the match is under way, with nobody crashed or cut off.
func (m *mesh[S, I]) steady() bool {
	for seat, c := range m.others {
		if peer := m.peers[seat]; c.state != ready || c.person.Run != peer.run || !peer.heard {
			return false
		}
	}
	return m.running
}

// turnAway ends an arrival that has not been agreed yet.
func (m *mesh[S, I]) turnAway(seat int) {
	m.peers[seat].arriving = false
	if m.party.role&asHub != 0 {
		m.Drop(seat)
	}
}

// admit gives seats to a player who is watching, if the match can take them.
func (m *mesh[S, I]) admit(c *conn) {
	p := m.party
	newcomer := p.roster.find(c.person)
	if newcomer == nil {
		return
	}
	for _, person := range m.start.Seats.People {
		if seated := p.roster.find(person); seated == nil || !linked(seated, newcomer) {
			return
		}
	}
	seats, epoch := m.seatsFor(newcomer), protocol.Run(p.config.Random.Uint32()).Epoch()
	if len(seats) > 0 && m.Admit(seats, epoch) == nil {
		c.watching, c.shown = false, nil
		m.reseat(seats, c.person, epoch)
	}
}

// seatsFor returns enough empty seats, or none. It prefers those of the next match.
func (m *mesh[S, I]) seatsFor(newcomer *protocol.Member) (seats []int) {
	for i := range m.start.Seats {
		seat := (newcomer.Seat + i) % len(m.start.Seats)
		if link := m.PeerStats(seat); m.start.Seats[seat].Nobody() && link.Dropped && !link.Joining {
			seats = append(seats, seat)
		}
	}
	if len(seats) < newcomer.Players() {
		return nil
	}
	return slices.Sorted(slices.Values(seats[:newcomer.Players()]))
}

// reseat gives seats to a person, or to nobody, and tells all who have the match.
func (m *mesh[S, I]) reseat(seats []int, person protocol.Person, epoch uint16) {
	seating := &protocol.Seating{Match: m.start.Number, Seats: slices.Clone(m.start.Seats), Epoch: epoch}
	for _, seat := range seats {
		seating.Seats[seat] = person
	}
	for c := range m.party.conns.all {
		if c.shown != nil || c.is(greeted) && (c.person.Is(person) || m.start.Seats.First(c.person) != protocol.NoSeat) {
			c.send(m.party.now, seating)
		}
	}
	m.applySeating(seating.Seats)
}

// applySeating drops nobody from the session, which hears of that for itself.
func (m *mesh[S, I]) applySeating(seats protocol.Seats) {
	for seat, person := range seats {
		if person == m.start.Seats[seat] {
			continue
		}
		if c := m.connOf(seat); c != nil {
			c.byPackets = false
		}
		m.start.Seats[seat], m.peers[seat] = person, peer{}
		if seats.First(person) == seat {
			m.peers[seat] = m.newcomer(person)
		}
	}
}

func (m *mesh[S, I]) newcomer(person protocol.Person) peer {
	if c := m.party.conns.to(person); c != nil {
		person = c.person // whose run may be a later one
	}
	return peer{arriving: true, run: person.Run}
}

// checkSeating reports whether a Seating is of this match.
func (b *base[S, I]) checkSeating(seating *protocol.Seating) (bool, error) {
	if seating.Match != b.start.Number {
		return false, nil
	}
	if !b.start.DropIn || len(b.opening.Bots) > 0 {
		return false, errOutOfTurn
	}
	err := b.party.checkSeats(seating.Seats, true)
	return err == nil, unplayable(err)
}

func (m *mesh[S, I]) hearSeating(seating *protocol.Seating) error {
	ours, err := m.checkSeating(seating)
	switch {
	case !ours:
	case slices.Equal(seating.Seats.Of(m.party.self), m.local.slots):
		m.applySeating(seating.Seats)
	default: // The hub will show us the match again.
		m.stop(droppedByOthers())
	}
	return err
}

// hearSeating starts to drop in, if there are seats for us.
func (s *spectator[S, I]) hearSeating(seating *protocol.Seating) error {
	if ours, err := s.checkSeating(seating); !ours {
		return err
	}
	copy(s.start.Seats, seating.Seats)
	p := s.party
	if s.seat() == protocol.NoSeat {
		return nil
	}
	for s.Tick() > 0 {
	}
	m, config := meshOf(s.base, seating.Epoch)
	at, state := s.Checkpoint()
	config.Start, config.Join = at, true
	if err := m.openSession(state, config); err != nil {
		return unplayable(err)
	}
	for seat, person := range m.start.Seats.People {
		if seat != m.seat() {
			m.peers[seat], m.vacated[seat] = m.newcomer(person), true
		}
	}
	m.joining, m.running, p.match, p.watched = true, true, m, nil
	m.game.Drive(m)
	p.progressf("Dropping in on match %d, at frame %d", m.start.Number, at.Frame)
	return nil
}

// updateJoining waits for our seats to be agreed. Nobody is waiting for us yet.
func (m *mesh[S, I]) updateJoining() {
	p := m.party
	switch status := m.Status(); {
	case status == rollback.StatusPlaying, status == rollback.StatusEnding, status == rollback.StatusDone:
		m.joining = false
		m.updateSeats()
	case status == rollback.StatusDesynced:
		m.stop(nil)
		p.End(failure.New(failure.OutOfSync, "", "the match comes out differently on this machine"))
	case status != rollback.StatusJoining || !p.roster.Playing:
		for c := range p.conns.all {
			if c.is(greeted) {
				c.send(p.now, &protocol.Gone{Match: m.start.Number, Seat: m.seat()})
			}
		}
		m.stop(cutShort())
	}
}
