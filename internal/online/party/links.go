package party

import (
	"errors"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file is the life of a connection: how it is made, and each way that it ends.

func (p *Party) handle(e *Event) {
	switch e.Kind {
	case LinkUp:
		p.linkUp(e)
		return
	case RoomError:
		p.side.unlinked(failure.Of(e.Err))
		return
	case HubMoved:
		p.moveHub(e.Place, e.Err)
		return
	}
	switch c := p.conns.on(e.Link); {
	case c == nil: // We have hung up.
	case e.Kind == LinkMoved:
		c.route = e.Route
		if c.state == ready && c.role != asSpectator && p.phase >= Selecting {
			p.progressf("The route to %s is now: %s", p.who(c), c.route)
		}
	case e.Kind == LinkDown:
		p.linkDown(c, e.Err)
	case e.Kind == Message:
		p.hear(c, e.Data)
	case p.match != nil && c.is(greeted):
		p.match.receive(c, e.Data, e.Waited)
	}
}

// hubConn returns our connection to the hub, or nil.
func (p *Party) hubConn() *conn { return p.conns.at(p.room.Hub) }

// betweenGuests reports whether neither end of a connection is the hub.
func (p *Party) betweenGuests(c *conn) bool { return (c.role|p.role)&asHub == 0 }

// linksTo reports whether we should have a link to someone in a role.
func (p *Party) linksTo(theirs role) bool {
	return theirs != 0 && (p.role|theirs)&asHub != 0 || p.role&theirs&asPlayer != 0 && !p.refereed()
}

func (p *Party) linkUp(e *Event) {
	theirs := p.roleAt(e.Place, e.Spectator)
	if e.Place == p.self.Place || !p.linksTo(theirs) { // a server's lie
		p.conns.add(Output{Kind: HangUp, Link: e.Link})
		return
	}
	c := p.conns.at(e.Place)
	if c == nil {
		c = p.newConn(protocol.Person{Place: e.Place}, theirs)
	} else if c.link != noLink {
		p.conns.add(Output{Kind: HangUp, Link: c.link})
	}
	c.attach(p.now, e)
	// The server links two guests of a group only while each asks for the other.
	c.mayReturn = c.mayReturn || p.Group() && p.betweenGuests(c)
	p.sayHello(c)
}

func (p *Party) sayHello(c *conn) {
	c.send(p.now, &protocol.Hello{
		Versions: p.config.Versions, Content: p.config.Content, Format: p.config.Format, House: p.config.House,
		Identity: p.self.Identity, Run: p.self.Run, Name: p.self.Name, Couch: p.selection.Couch,
		Frames: p.config.Frames, Timeout: p.config.Timeout, Playing: p.fighting(), TakesMods: p.tradesMods(),
	})
}

func (p *Party) newConn(person protocol.Person, theirs role) *conn {
	c := &conn{
		out: &p.conns.outbox, link: noLink, state: restarting, role: theirs, person: person,
		timeout: p.config.Timeout, heardAt: p.now,
	}
	if p.role == asHub || theirs == asSpectator {
		c.quota = rate.NewLimiter(quotaPerSecond, quotaBurst)
	}
	p.conns.list = append(p.conns.list, c)
	return c
}

// expect gives a player whom we know of, but have no link to, their countdown.
// It reports false if somebody else has their place.
func (p *Party) expect(person protocol.Person) bool {
	c := p.conns.at(person.Place)
	if c == nil {
		c = p.newConn(person, p.roleAt(person.Place, false))
	}
	if !c.known {
		c.person, c.known, c.mayReturn = person, true, true
	}
	return c.person.Identity == person.Identity
}

func (p *Party) hearHello(c *conn, hello *protocol.Hello) error {
	person := protocol.Person{Identity: hello.Identity, Run: hello.Run, Place: c.person.Place, Name: hello.Name}
	if c.known && (!c.mayReturn || c.person.Identity != person.Identity) {
		// Whoever had the place before has gone, or the server would not give it out.
		before := *c
		c.person, c.known = person, false
		p.goOnWithout(&before, p.left(&before))
	}
	c.person.Name = person.Name
	if why := p.mismatch(c, hello); why != nil {
		if why.Cause == failure.Content && p.tradeMods(c, hello) {
			return nil
		}
		return why
	}
	if c.role&asHub != 0 && p.ending != nil {
		return failure.New(failure.Lost, p.who(c), "%s came back too late", p.who(c))
	}
	c.person, c.hello, c.heardAt, c.timeout = person, *hello, p.now, p.config.Timeout
	if !p.comeback.possible {
		c.hello.Content = nil
	}
	// Once the hub has given up on us there is nothing left to wait for.
	if c.role&asHub != 0 && hello.Timeout > 0 {
		c.timeout = min(c.timeout, hello.Timeout)
	}
	c.state = measuring
	if (c.role|p.role)&asSpectator != 0 {
		c.state = ready
	}
	if err := p.side.met(c); err != nil {
		return err
	}
	c.known = true
	p.briefIfNoMatch(c)
	return nil
}

// mismatch says why we cannot play with the sender of a hello, or returns nil.
// Each side works it out for itself, so neither shows a sentence of the other's.
func (p *Party) mismatch(c *conn, theirs *protocol.Hello) *failure.Failure {
	who := p.who(c)
	const versions = "version of %s (%v, and yours is %v)"
	switch title, a, b := p.config.Title, p.config.Versions, theirs.Versions; {
	case a.Lacks(b) && b.Lacks(a):
		return failure.New(failure.Version, who, "%s has another "+versions+", so you both need the latest release", who, title, b, a)
	case a.Lacks(b):
		return failure.New(failure.Version, who, "%s has a newer "+versions+", so you need to update", who, title, b, a)
	case b.Lacks(a):
		return failure.New(failure.Version, who, "%s has an older "+versions+", and needs to update", who, title, b, a)
	}
	// Two guests may still be getting the hub's content, which the hub sees that both have.
	if differences := p.rules.Differences(theirs.Content); differences != "" && !p.betweenGuests(c) {
		return failure.New(failure.Content, who, "%s has different game content: %s", who, differences)
	}
	return nil
}

func (p *Party) linkDown(c *conn, err error) {
	switch who := p.who(c); {
	case errors.Is(err, neterror.ErrSeatTaken):
		p.End(failure.Of(err))
	case errors.Is(err, neterror.ErrRestarted):
		// A game that has started again gets a new countdown to find its way back.
		p.conns.add(Output{Kind: HangUp, Link: c.link})
		c.detach(restarting)
		c.heardAt, c.byPackets = p.now, false
	case errors.Is(err, neterror.ErrUnseated) && p.betweenGuests(c):
		p.lose(c, departed(who, failure.Missing))
	case errors.Is(err, neterror.ErrLeft):
		p.lose(c, p.left(c))
	case errors.Is(err, neterror.ErrLost) && p.match != nil && p.match.canForward(c):
		c.state = forwarded // Hanging up would cost them their place.
	case errors.Is(err, neterror.ErrLost):
		p.lose(c, p.silent(c))
	case errors.Is(err, neterror.ErrFlooded), errors.Is(err, neterror.ErrBacklog):
		p.lose(c, failure.New(failure.Misbehaved, who, "the link to %s was overrun: %w", who, err))
	default:
		p.lose(c, failure.Of(err))
	}
}

// checkConns keeps each connection alive, or gives up on it.
func (p *Party) checkConns() {
	for c := range p.conns.all {
		if c.silence(p.now) >= p.patienceWith(c) || c.state == forwarded && p.match == nil {
			p.dismiss(c, p.silent(c))
			continue
		}
		c.idle = p.isIdle(c)
		c.ping(p.now, p.role)
		if p.matters(c) {
			p.logSilence(c)
		}
	}
}

// patienceWith returns the silence that ends a connection. One who only watches is
// silent from one ping to the next in any case, and that is not counted against them.
func (p *Party) patienceWith(c *conn) time.Duration {
	if c.idle && p.role&asHub != 0 && c.state == ready && !p.matters(c) {
		return c.timeout + spectatorPingEvery
	}
	return c.timeout
}

// isIdle reports whether a connection is between the hub and someone who only watches.
func (p *Party) isIdle(c *conn) bool {
	watcher := c.person
	if c.role&asHub != 0 {
		watcher = p.self
	}
	return (c.role|p.role)&asSpectator != 0 || p.Group() && !p.betweenGuests(c) && !p.roster.seated(watcher)
}

// matters reports whether we would wait for someone who has fallen silent.
func (p *Party) matters(c *conn) bool {
	return c.known && c.role != asSpectator && (!p.Group() || c.role&asHub != 0 || p.roster.seated(c.person) || p.inMatchWith(c.person))
}

// logSilence says when someone falls silent, and when that ends.
func (p *Party) logSilence(c *conn) {
	silence := c.silence(p.now)
	silent := silence > max(time.Second, p.awayAfter(c)) || c.missed && !c.is(greeted)
	if silent && !c.missed {
		p.progressf("Nothing from %s; waiting up to %v more", p.who(c), (c.timeout - silence).Round(time.Second))
	} else if c.missed && !silent {
		p.progressf("Back in touch with %s", p.who(c))
	}
	c.missed = silent
}

// dismiss is lose for a game that may still be listening, and should know why.
func (p *Party) dismiss(c *conn, why *failure.Failure) {
	// Each side sees a mismatch for itself, and another release might not read this.
	if why.Cause != failure.Version && why.Cause != failure.Content {
		c.send(p.now, &protocol.Bye{Cause: why.Cause})
	}
	p.lose(c, why)
}

// lose deals with a game that has left, failed or misbehaved.
func (p *Party) lose(c *conn, why *failure.Failure) {
	p.conns.remove(c)
	p.goOnWithout(c, why)
}

func (p *Party) goOnWithout(c *conn, why *failure.Failure) {
	if why.Cause == failure.Left {
		p.lastToLeave = append(p.lastToLeave[max(len(p.lastToLeave)+1-protocol.MaxMachines, 0):], c.person)
	}
	if p.match != nil && c.known {
		p.match.lose(c, why)
	}
	p.side.lost(c, why)
}
