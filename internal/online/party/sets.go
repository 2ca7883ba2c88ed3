package party

import (
	"slices"
	"strconv"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// This file is the hub's side of an evening: it scores each match and, in a group,
// gives the seats to those whose turn it is.

const (
	// turnWait is how long a player may keep others waiting before being skipped.
	turnWait = 30 * time.Second
	// Nobody has a seat for this long after a set, so that all see how it ended. One
	// that never began needs less, and a champion more.
	afterSet, afterNoSet, afterBracket = 4 * time.Second, time.Second, 12 * time.Second
)

// entrant returns what the evening calls a member. Only in a group do names differ.
func (h *hub) entrant(m *protocol.Member) string {
	if h.party.Group() {
		return m.Name
	}
	return strconv.FormatUint(uint64(m.Identity), 36)
}

// entrants returns those who have seats, in their order.
func (h *hub) entrants() (names []string) {
	r := &h.party.roster
	for seat := range r.Seats {
		if m := r.inSeat(seat); m != nil && m.Seat == seat {
			names = append(names, h.entrant(m))
		}
	}
	return names
}

func (h *hub) updateEvening() {
	p, e := h.party, h.party.roster.Evening
	if p.comeback.pending() && !p.Group() {
		return // The guests have yet to say who is here.
	}
	if e.Set != nil && e.Set.Match != 0 {
		if winners, known := h.verdict(e.Set); known {
			e.Score(winners)
		}
	}
	// A match that we only watch is played out at once, so that our audience has all of it first.
	if p.match != nil && !h.playing() {
		p.match.stop(cutShort())
	}
	if h.attended != h.revision || e.Revision != h.eveningSent {
		var names []string
		for i := range p.roster.Members {
			// Sitting out waits for the end of a match.
			if m := &p.roster.Members[i]; m.Place < p.room.Machines && (!m.Selection.Out || m.Seat != protocol.NoSeat && h.unscored()) {
				names = append(names, h.entrant(m))
			}
		}
		e.Attend(names)
		h.attended = h.revision
	}
	if p.Group() {
		h.takeTurns()
	}
	if e.Revision != h.eveningSent {
		h.eveningSent = e.Revision
		h.changed(true)
		p.noticeSets()
	}
}

// unscored reports whether a match has begun and has no verdict yet.
func (h *hub) unscored() bool {
	set := h.party.roster.Evening.Set
	return set != nil && set.Match != 0
}

// verdict returns who won the match under way, once that is known. A hub that ran
// it knows. Otherwise the players say, and if they disagree it counts for nobody.
func (h *hub) verdict(set *evening.Set) (winners evening.Sides, known bool) {
	p := h.party
	if p.fighting() || p.comeback.awaitsMatch(p) {
		return 0, false
	}
	best := p.verdict
	if best.Match == set.Match && (!best.Claimed || !p.Group()) {
		return h.sidesOf(set, best.Winners), true
	}
	disputed := false
	for m := range p.roster.players {
		switch theirs := m.Selection.Verdict; {
		case m.Selection.Fighting:
			return 0, false
		case theirs.Match != set.Match:
		case best.Match != set.Match || best.Claimed && !theirs.Claimed:
			best, disputed = theirs, false
		case theirs.Claimed == best.Claimed:
			disputed = disputed || theirs.Winners != best.Winners
		}
	}
	if disputed || best.Match != set.Match {
		return 0, true
	}
	return h.sidesOf(set, best.Winners), true
}

// sidesOf returns the sides of a set that have some seats of its match.
func (h *hub) sidesOf(set *evening.Set, seats protocol.SeatSet) (sides evening.Sides) {
	p := h.party
	if p.Group() || p.last == nil {
		return evening.Sides(seats)
	}
	for seat, person := range p.last.Seats {
		if side := set.Side(h.entrant(&protocol.Member{Person: person})); side >= 0 && seats>>seat&1 != 0 {
			sides |= 1 << side
		}
	}
	return sides
}

// takeTurns keeps the seats with the evening's set.
func (h *hub) takeTurns() {
	p, r, e := h.party, &h.party.roster, h.party.roster.Evening
	if e.Set != h.seated && h.seated != nil {
		h.seated, h.nextSetAt = nil, p.now.Add(h.pause(h.seated))
		r.seat(nil)
		h.changed(true)
	}
	if e.Set == nil && !p.now.Before(h.nextSetAt) && p.ending == nil {
		before := e.Revision
		if !e.Next(func(seats int) bool { return p.rules.CheckFormat(r.Format, seats) == nil }) && e.Revision != before {
			h.nextSetAt = p.now.Add(afterBracket) // It has ended in walkovers.
		}
	}
	if e.Set != h.seated {
		h.seated, h.turnSince = e.Set, time.Time{}
		r.seat(e.Set.Names)
		h.changed(true)
	}
	h.skipIfLate()
	// The others leave when they see that it is over, and so have all been told.
	if e.Over() && (len(r.Members) <= 1 && !p.refereed() || len(r.Members) == 0 || !p.now.Before(h.nextSetAt)) {
		p.EndAfterMatch(eveningOver())
	}
}

func (h *hub) pause(after *evening.Set) time.Duration {
	switch e := h.party.roster.Evening; {
	case e.Bracket.Champion() != "" && !e.Over():
		return afterBracket
	case after.Played > 0:
		return afterSet
	}
	return afterNoSet
}

// skipIfLate runs the countdown of players who are not ready, while anyone waits for them.
func (h *hub) skipIfLate() {
	p, r := h.party, &h.party.roster
	awaited := len(r.Evening.Queue) > 0
	for m := range r.players {
		awaited = awaited || r.wants(m)
	}
	if counting := r.Full && !r.Playing && awaited; counting == h.turnSince.IsZero() {
		if h.turnSince = (time.Time{}); counting {
			h.turnSince = p.now
		}
		h.changed(true)
	}
	if r.Turn = 0; h.turnSince.IsZero() {
		return
	}
	if r.Turn = max(turnWait-p.now.Sub(h.turnSince), 0); r.Turn > 0 {
		return
	}
	h.turnSince = time.Time{}
	for m := range r.players {
		if !r.wants(m) {
			h.skip(m, false)
		}
	}
}

// skip has a member sit out.
func (h *hub) skip(m *protocol.Member, unlinked bool) {
	m.Selection.Out = true
	skip := &protocol.Skip{Person: m.Person, Unlinked: unlinked}
	h.tellAll(skip)
	h.party.hearSkip(skip)
	h.changed(true)
}

func (p *Party) hearSkip(skip *protocol.Skip) {
	who, what := PlayerName(skip.Person), "was not ready in time"
	if skip.Unlinked {
		what = "could not be connected to the other players"
	}
	if skip.Person.Is(p.self) {
		p.selection.Out = true
	}
	p.tell(failure.New(failure.Skipped, who, "%s %s, and sits out", who, what))
}

// noticeSets says that a set is over, once for each.
func (p *Party) noticeSets() {
	if sets := p.roster.Evening.Sets; sets > p.setsSeen {
		p.setsSeen = sets
		p.notify(Notice{Kind: SetOver})
		if p.Group() {
			p.progressf("After set %d: %s", sets, p.roster.Evening)
		}
	}
}

// uniqueName returns what a newcomer to a group is called. One who comes back under
// a name that is free again has its row of the table.
func (r *roster) uniqueName(person protocol.Person) string {
	base := person.Name
	if base == "" {
		base = "Player " + strconv.Itoa(person.Place+1)
	}
	for local := 0; ; local++ {
		name := plaintext.Clean(NameAt(base, local), plaintext.MaxPlayerName)
		inSet := r.Evening.Set.Side(name) >= 0
		if !inSet && !slices.ContainsFunc(r.Members, func(m protocol.Member) bool { return m.Name == name }) {
			return name
		}
	}
}
