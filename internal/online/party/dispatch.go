package party

import (
	"errors"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// route says who may send a kind of message, to whom, in which states of their
// connection, and what comes of it.
type route struct {
	from, to role
	when     state
	hear     func(*Party, *conn, protocol.Message) error
}

// handlers is by kind. Players have connections to each other only without a referee.
var handlers map[string]route

func init() {
	handlers = map[string]route{}
	on(asAnyone, asAnyone, greeting, (*Party).hearHello)
	on(asHub, asAnyone, greeting, (*Party).hearMods)
	on(asAnyone, asAnyone, greeting|greeted, (*Party).hearBye)
	on(asAnyone, asAnyone, greeted, (*Party).hearPing)
	on(asAnyone, asAnyone, greeted, (*Party).hearPong)

	on(asPlayer, asHub, greeted, forSide[*protocol.Selection])
	on(asHub, asAnyone, greeted, forSide[*protocol.Roster])
	on(asHub, asAnyone, greeted, forSide[*protocol.Departure])
	on(asHub, asAnyone, greeted, forSide[*protocol.Skip])
	on(asHub|asPlayer, asAnyone, greeted, forSide[*protocol.Talk])
	on(asPlayer, asHub, greeted, forSide[*protocol.Order])
	on(asPlayer, asHub, greeted, forSide[*protocol.Handover])
	on(asHub, asPlayer, greeted, (*Party).hearStart)
	on(asHub|asPlayer, asAnyone, greeted, (*Party).hearView)
	on(asHub|asPlayer, asAnyone, greeted, forMatch[*protocol.Feed])
	on(asHub, asAnyone, greeted, forMatch[*protocol.Seating])
	on(asPlayer, asHub, greeted, forSide[*protocol.Watching])
	on(asHub|asPlayer, asAnyone, greeted, (*Party).hearPast)

	on(asPlayer, asPlayer, greeted, (*Party).hearResume)
	on(asPlayer, asPlayer, greeted, (*Party).hearGone)
	on(asPlayer, asPlayer, greeted, (*Party).hearDone)
	on(asPlayer, asPlayer, greeted, forMatch[*protocol.Checksums])
	on(asPlayer, asPlayer, greeted, forMatch[*protocol.Evidence])
	on(asPlayer, asPlayer, greeted, forMatch[*protocol.Received])
}

func on[M protocol.Message](from, to role, when state, hear func(*Party, *conn, M) error) {
	var kind M
	handlers[kind.Kind()] = route{from, to, when, func(p *Party, c *conn, m protocol.Message) error { return hear(p, c, m.(M)) }}
}

// errOutOfTurn is a well-formed message that no honest game would send now.
var errOutOfTurn = errors.New("a message out of turn")

// hear acts on one message. An error is the end of its sender.
func (p *Party) hear(c *conn, data []byte) {
	err := p.dispatch(c, data)
	if err == nil {
		c.heard(p.now)
		return
	}
	why, worded := errors.AsType[*failure.Failure](err)
	if !worded {
		why = failure.New(failure.Misbehaved, p.who(c), "%s sent %w", p.who(c), err)
	}
	p.dismiss(c, why)
}

func (p *Party) dispatch(c *conn, data []byte) error {
	if !c.withinQuota(p.now, len(data)) {
		return errors.New("more than could be read")
	}
	m, err := protocol.Decode(data, p.config.Versions)
	if m == nil {
		return err
	}
	r := handlers[m.Kind()]
	allowed := c.role&r.from != 0 && p.role&r.to != 0
	if p.isEarly(c, m, allowed) {
		return c.keepEarly(data)
	}
	if p.room.Passes && p.ending != nil && c.role&asHub != 0 && !c.is(greeted) {
		return nil // A new hub has done nothing wrong, and will hear our goodbye.
	}
	if !allowed || !c.is(r.when) {
		return errOutOfTurn
	}
	return r.hear(p, c, m)
}

func (p *Party) hearPing(c *conn, ping *protocol.Ping) error {
	c.send(p.now, &protocol.Pong{Serial: ping.Serial, Waited: uint32(p.unread.Microseconds())})
	return nil
}

func (p *Party) hearPong(c *conn, pong *protocol.Pong) error {
	c.pong(p.now, pong, p.unread)
	return nil
}

func forSide[M protocol.Message](p *Party, c *conn, m M) error { return p.side.hear(c, m) }

// forMatch drops a message that came after its match had ended here.
func forMatch[M protocol.Message](p *Party, c *conn, m M) error {
	switch {
	case p.match != nil:
		return p.match.hear(c, m)
	case p.last == nil && !p.comeback.possible && !p.Group():
		return errOutOfTurn
	}
	return nil
}
