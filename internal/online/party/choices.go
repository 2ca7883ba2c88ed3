package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file is what a player does between matches, and which screen follows.

// SetPick changes that of a player at this machine, while Selecting and not ready.
func (p *Party) SetPick(local int, pick uint16) {
	if p.phase == Selecting && !p.selection.Ready && p.rules.CheckPick(pick) == nil {
		p.selection.Picks = p.selection.Picks.With(local, pick)
	}
}

// KeepPicks starts, while Connecting, from those that were made in an earlier party.
func (p *Party) KeepPicks(picks protocol.Picks) {
	if p.savedPick = picks; p.checkPicks(picks) == nil {
		p.selection.Picks = picks
	}
}

// SetCouch changes how many play at this machine, while Waiting and if there are seats for them.
func (p *Party) SetCouch(couch protocol.Couch) {
	if us := p.roster.find(p.self); p.phase == Waiting && us != nil && couch.Players()-us.Players() <= p.roster.freeSeats() {
		p.selection.Couch = min(max(couch, 0), protocol.MaxCouch-1)
	}
}

// SetReady settles our pick while Selecting, or asks for a rematch once Finished;
// or it takes that back. The match starts when all are ready.
func (p *Party) SetReady(ready bool) {
	if p.role&asPlayer != 0 && (p.phase == Selecting || p.phase == Finished) {
		p.selection.Ready = ready
	}
}

// BackToSelect leaves the result for the select screen or, if a seat has fallen
// empty, for the wait. The others follow once they are done with the result.
func (p *Party) BackToSelect() {
	if p.role&asPlayer != 0 && p.phase == Finished {
		p.selection.Selecting, p.selection.Ready = true, false
		p.choosePhase()
	}
}

// SetUnattended is Config.Unattended, for a party that is already made.
func (p *Party) SetUnattended() { p.config.Unattended = true }

// SitOut takes us out of a group's queue, or puts us back at its end. It gives up a set that we are in.
func (p *Party) SitOut(out bool) { p.selection.Out = out && p.Group() }

// ourSelection adds what the player does not choose. One who is only waiting their turn has little to say.
func (p *Party) ourSelection() protocol.Selection {
	if p.Group() && !p.roster.seated(p.self) {
		p.selection.NoRoute = false
		return protocol.Selection{Out: p.selection.Out}
	}
	s, links := p.selection, 0
	s.After, s.Fighting, s.Verdict = p.roster.Matches, p.fighting(), p.verdict
	for m := range p.roster.players {
		if c := p.conns.to(m.Person); c != nil && c.state == ready && links < len(s.Linked) {
			s.Linked[links] = c.person.Run
			links++
		}
	}
	return s
}

// fighting reports whether we are playing or refereeing a match, and not just watching one.
func (p *Party) fighting() bool {
	return p.match != nil && p.watched == nil
}

// playerWent decides whether the room waits for another.
func (p *Party) playerWent(why *failure.Failure, wasFull bool) {
	cannotPlay := why.Cause == failure.Version || why.Cause == failure.Content || why.Cause == failure.NoRoute
	alone := p.roster.countMachines() <= 1 && (wasFull || !p.refereed())
	if p.config.Private || p.config.Unattended && p.self.Place == hostPlace && (alone || cannotPlay && p.match == nil) {
		p.EndAfterMatch(why)
	}
	p.tell(why)
}

// choosePhase works out where we are from all else.
func (p *Party) choosePhase() {
	switch {
	case p.match != nil:
		p.setPhase(Playing)
	case p.last != nil && !p.selection.Selecting && !p.doneWithResult():
		p.setPhase(Finished)
	case p.canSelect():
		p.toSelect()
	default:
		p.selection.Selecting, p.selection.Ready = true, false
		p.setPhase(p.waitingPhase())
	}
}

// doneWithResult reports whether the rematch that we could ask for is off.
func (p *Party) doneWithResult() bool {
	switch set := p.roster.Evening.Set; {
	case p.role&asPlayer == 0:
		return false
	case p.Group() && (!p.roster.seated(p.self) || p.last.Seats.First(p.self) == protocol.NoSeat):
		return p.now.Sub(p.endedAt) >= afterSet+time.Second || p.canSelect()
	case p.Group() && set != nil && set.Played == 0 && set.Match == 0:
		return true // It is the next set.
	case !p.roster.Full:
		return p.selection.Ready
	case !p.roster.hasPlayersOf(p.last):
		return true
	}
	for m := range p.roster.players {
		if p.selection.Ready && m.Place != p.self.Place && m.Selection.Selecting && m.Selection.After == p.roster.Matches {
			return true
		}
	}
	return false
}

func (p *Party) canSelect() bool {
	us := p.roster.find(p.self)
	if us == nil || us.Seat == protocol.NoSeat || us.Run != p.self.Run || !p.roster.Full || p.comeback.pending() {
		return false
	}
	if p.roster.Playing && (p.last == nil || p.last.Number != p.roster.Matches) {
		return false
	}
	hub := p.hubConn()
	return p.phase >= Selecting || hub == nil || hub.state == ready
}

func (p *Party) toSelect() {
	if p.phase == Selecting {
		return
	}
	if p.phase < Selecting {
		for c := range p.conns.all {
			if rtt, _ := c.roundTrip(); c.state == ready && (p.roster.seated(c.person) || c.role == asHub) {
				p.progressf("Connected to %s: %s, round trip %d ms", p.who(c), c.route, rtt.Milliseconds())
			}
		}
	}
	// Another may have taken the seat that we had asked for.
	p.selection.Couch = p.roster.find(p.self).Selection.Couch
	if p.news != nil && p.news.Cause != failure.MatchOver {
		p.news = nil
	}
	p.selection.Selecting, p.selection.Ready = true, false
	p.setPhase(Selecting)
}

func (p *Party) waitingPhase() Phase {
	if p.role == asSpectator || p.roster.Playing && !p.comeback.pending() || p.Group() && p.roster.Format != nil {
		return Waiting
	}
	for c := range p.conns.all {
		if c.is(greeting|measuring) && c.role != asSpectator && p.roster.freeSeats() <= c.hello.Couch.Players() {
			return Greeting
		}
	}
	if hub := p.hubConn(); hub != nil && hub.is(greeting|measuring) || p.roster.Seats > 0 && p.roster.freeSeats() == 0 {
		return Greeting
	}
	return Waiting
}
