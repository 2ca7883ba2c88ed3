package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// A game that crashed comes back on new links, and says hello as the same member
// in a new run. A referee just sends it the Start again. Without one, each other
// player sends a Resume and, during a match, its past. The game goes on from
// the shortest of those.
//
// If another game is down too, it waits until that one is back or the others say
// that it is gone. Two that come back together need nothing from each other.

// comebackSlack is time to connect, on top of what the others would wait.
const comebackSlack = 3 * time.Second

// Before is what a game remembers from before it crashed.
type Before struct {
	Couch   protocol.Couch
	Picks   protocol.Picks
	Playing bool // a match was under way
	Alone   bool // nobody else was there to wait for us
	Private bool // as in Config
	// Hosting says that a host has asked for a room, and wants it even if the match is over.
	Hosting bool
	Timeout time.Duration
}

// comeback is our own way back into the room.
type comeback struct {
	possible bool // we crashed, and have begun no match since
	playing  bool
	hosting  bool
	// The countdown. It is zero once we know where the room is.
	since, until time.Time
	timeout      time.Duration
}

func (b *comeback) pending() bool { return !b.until.IsZero() }

// awaitsMatch reports whether another player has told us of a match to go back into.
func (b *comeback) awaitsMatch(p *Party) bool { return b.possible && p.latestResume() != nil }

// briefing is what another game has told us of a match that began without us, or
// before we came back.
type briefing struct {
	resume *protocol.Resume
	view   *protocol.View
	past   protocol.Transfer
}

func (b *briefing) briefed() bool { return b.resume != nil }

// resumes reports whether it is of that match.
func (b *briefing) resumes(match int) bool {
	return b.resume != nil && b.resume.Match != nil && b.resume.Match.Number == match
}

// past is the part of a match that was played before this game started again.
type past struct {
	recording []byte
	present   [protocol.MaxSeats]bool
	from      *protocol.Resume
}

// ComeBack says, while Connecting, that we will enter with the token of a game that crashed.
func (p *Party) ComeBack(now time.Time, before Before) {
	p.now, p.config.Private = now, before.Private
	p.selection.Couch = min(max(before.Couch, 0), protocol.MaxCouch-1)
	p.KeepPicks(before.Picks)
	p.comeback = comeback{possible: true, playing: before.Playing, hosting: before.Hosting, since: now, timeout: before.Timeout}
	if !before.Alone {
		p.extendComeback()
	}
}

// StartAfresh says that the token was no good, so we will enter as a newcomer.
func (p *Party) StartAfresh() {
	p.finishComeback()
	p.comeback.possible = false
}

func (p *Party) extendComeback() { p.comeback.until = p.now.Add(p.comeback.timeout + comebackSlack) }

// awaitedInGroup reports whether we have a seat in a match that someone else is still playing.
func (p *Party) awaitedInGroup() bool {
	for m := range p.roster.players {
		if m.Selection.Fighting && m.Place != p.self.Place {
			return p.roster.Playing && p.roster.seated(p.self)
		}
	}
	return false
}

// finishComeback says that there is no match to go back into.
func (p *Party) finishComeback() {
	if p.comeback.playing {
		p.tell(MatchOver())
	}
	p.comeback.playing, p.comeback.until = false, time.Time{}
}

// MatchOver is the failure of a player who has come back too late.
func MatchOver() *failure.Failure {
	return failure.New(failure.MatchOver, "", "the match ended before you were back")
}

// checkComeback goes back into a match if it can, and gives up at the end of the countdown.
func (p *Party) checkComeback() {
	// In a group, the hub has yet to say whom else to meet.
	if p.comeback.awaitsMatch(p) && (!p.Group() || p.roster.Format != nil) {
		p.tryToResume()
	}
	if p.phase == Ended || !p.comeback.pending() || p.now.Before(p.comeback.until) {
		return
	}
	why := failure.New(failure.Lost, "", "nobody was found in the room any more")
	if p.comeback.playing {
		why = MatchOver()
	} else if p.phase == Connecting {
		why = failure.New(failure.Unreachable, "", "the room did not answer before the others stopped waiting")
	}
	if resume := p.latestResume(); resume != nil {
		p.giveUpOn(resume.Match)
	}
	// A hub that has crashed too says nothing of the room until its own countdown ends.
	hub := p.hubConn()
	found := p.roster.Format != nil || p.Group() && hub != nil && hub.is(greeted)
	// A host keeps its room for whoever is in it, or has the invite and no match to finish.
	switch hosting, company := p.role&asHub != 0, p.roster.countMachines() > 1 || p.Group() && len(p.roster.Members) > 1; {
	case hosting && company, !hosting && found:
		p.finishComeback()
	case hosting && !p.config.Private && (p.comeback.hosting || !p.comeback.playing):
		p.comeback.playing = false
		p.finishComeback()
		p.tell(why)
	default:
		p.End(why)
	}
}

// briefIfNoMatch tells a player who has come back what we know, unless a match will.
func (p *Party) briefIfNoMatch(c *conn) {
	if !c.rejoined || p.Group() && !p.roster.seated(c.person) || c.role&p.role&asPlayer == 0 || p.roster.Format == nil && p.match == nil || p.comeback.pending() {
		return
	}
	if p.match == nil || !p.match.awaits(c) {
		c.send(p.now, &protocol.Resume{Roster: p.roster.Roster})
	}
}

func (p *Party) hearResume(c *conn, resume *protocol.Resume) error {
	if !p.comeback.possible {
		// We took our place back long ago, and the sender has only just.
		return nil
	}
	c.briefing = briefing{resume: resume}
	if h, ok := p.side.(*hub); ok && !p.Group() {
		h.recover(&resume.Roster)
	}
	switch {
	case resume.Match != nil:
		// Their countdown for any other who is down may have only just begun.
		p.comeback.playing, p.comeback.timeout = true, max(p.comeback.timeout, c.timeout)
		p.extendComeback()
	case p.role&asHub != 0 && !p.Group() && !p.comeback.awaitsMatch(p) && (p.room.Machines == 2 || !p.comeback.playing):
		p.finishComeback()
	}
	return nil
}

func (p *Party) hearPast(c *conn, piece *protocol.Past) error {
	if c.view == nil && (c.resume == nil || c.resume.Match == nil) {
		return nil // We have given up on that match.
	}
	if err := c.past.Add(&piece.Piece); err != nil || c.view == nil || !c.past.Whole {
		return err
	}
	view, state := c.view, c.past.Data
	c.view, c.past = nil, protocol.Transfer{}
	return unplayable(p.watch(c, view, state))
}

func (p *Party) hearGone(c *conn, gone *protocol.Gone) error {
	if p.fighting() {
		return p.match.hear(c, gone)
	}
	if r := c.resume; c.resumes(gone.Match) {
		r.Present[gone.Seat] = false
	}
	return nil
}

// hearDone also ends a match that we have yet to go back into: our last run had agreed on its end.
func (p *Party) hearDone(c *conn, done *protocol.Done) error {
	if r := c.resume; !p.fighting() && c.resumes(done.Match) {
		r.Match = nil
	}
	return forMatch(p, c, done)
}

// latestResume returns one of the newest match that we have been told of, or nil.
func (p *Party) latestResume() (latest *protocol.Resume) {
	for _, c := range p.conns.list {
		if r := c.resume; r != nil && r.Match != nil && c.is(greeted) && (latest == nil || r.Match.Number > latest.Match.Number) {
			latest = r
		}
	}
	return latest
}

// tryToResume goes back into the match once everyone in it has been heard.
func (p *Party) tryToResume() {
	latest := p.latestResume()
	start, found := latest.Match, past{present: latest.Present}
	for _, c := range p.conns.list {
		if r := c.resume; c.resumes(start.Number) {
			for seat := range found.present {
				found.present[seat] = found.present[seat] && r.Present[seat]
			}
		}
	}
	ours, complete := start.Seats.First(p.self), true
	tooLate := ours == protocol.NoSeat || !found.present[ours]
	for seat, person := range start.Seats.People {
		switch c := p.conns.to(person); {
		case seat == ours || !found.present[seat]:
		case c == nil && p.role&asHub != 0: // We have given up on them since we came back.
			found.present[seat] = false
		case c == nil || c.state != ready:
			complete = false
		case c.resume != nil && c.resume.Match == nil && c.resume.Roster.Matches >= start.Number:
			tooLate = true // It has ended for them.
		case c.resume != nil && c.resume.Match == nil && p.role&asHub != 0 && c.person.Run == person.Run:
			found.present[seat] = false // Our last run's Start never reached them.
		case p.rules.Differences(c.hello.Content) != "":
			complete = false // It is played with mods, which only the hub can send us.
		case c.resume != nil && c.resume.Match != nil && c.past.Whole:
			if found.from == nil || c.resume.Frame < found.from.Frame {
				found.recording, found.from = c.past.Data, c.resume
			}
		case c.hello.Playing || c.person.Run == person.Run:
			complete = false // Only one who crashed too has nothing to send.
		}
	}
	switch {
	case tooLate || complete && found.from == nil:
		p.giveUpOn(start)
		if p.roster.Format != nil {
			p.finishComeback()
		}
	case complete:
		if err := p.begin(start, &found); err != nil {
			p.End(failure.New(failure.OutOfSync, "", "the match cannot go on: %w", err))
		}
	}
}

// giveUpOn tells the players of a match not to wait for us.
func (p *Party) giveUpOn(start *protocol.Start) {
	ours := start.Seats.First(p.self)
	for _, c := range p.conns.list {
		if c.resume != nil {
			c.resume.Match, c.past = nil, protocol.Transfer{}
		}
		if c.is(greeted) && c.plays() && ours != protocol.NoSeat {
			c.send(p.now, &protocol.Gone{Match: start.Number, Seat: ours})
		}
	}
}
