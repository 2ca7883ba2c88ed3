package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/netp2p"
)

// pollQuota bounds the messages, and the packets, taken from one peer in one
// Poll, so that a flood cannot hold up a frame.
const pollQuota = 256

func (p *Party) connect() {
	room, err := p.door.poll()
	switch {
	case err != nil:
		p.end(blame(err))
	case room == nil:
	case p.watch != nil:
		p.room, p.seats = room, room.Players()
		p.enter(Waiting)
	case room.Seat() >= room.Players():
		p.end(blame(errors.New("the server gave us no player's seat")))
	default:
		p.room, p.slot, p.seats = room, room.Seat(), room.Players()
		if room.Refereed() {
			p.refereed = &refereed{party: p}
		}
		p.enter(Waiting)
		if p.hosted != nil {
			p.announce()
		}
	}
}

func (p *Party) announce() {
	p.logf("Waiting for players. The invite is %s", p.room.Invite())
	if p.hosted.Note != "" && p.hosted.Server == "" {
		p.logf("%s", p.hosted.Note)
	}
	if p.hosted.OpenPort {
		p.OpenPort()
	} else if p.LocalOnly() {
		p.logf("It works only on this network.")
	}
}

// admit takes each link that has come up.
func (p *Party) admit() {
	for p.phase != Ended {
		link, err := p.room.Poll()
		switch {
		case err != nil:
			if p.shut(err); !errors.Is(err, netp2p.ErrNoRoute) {
				return
			}
		case link == nil:
			return
		case p.watch != nil:
			p.watch.admit(link)
		case p.refereed != nil:
			p.refereed.admit(link)
		case link.Spectator() && p.slot == hostSeat:
			p.gallery.admit(p.now, link)
		case link.Seat() >= p.seats || link.Seat() == p.slot: // a server's lie
			p.door.hangUp(link)
		case p.phase >= Selecting:
			p.welcomeBack(link)
		default:
			// Whoever had the seat before has gone, or the room would not give it out.
			p.peers[link.Seat()] = &peer{seat: link.Seat(), link: link, heardAt: p.now}
			p.greet(p.peers[link.Seat()])
		}
	}
}

// shut deals with a link that did not open, or with the news that no more will.
func (p *Party) shut(err error) {
	switch linked := p.peers[hostSeat] != nil; {
	case p.watch != nil && p.watch.host != nil, p.refereed != nil && p.refereed.referee != nil, p.phase >= Selecting:
		// The links that we have say for themselves when they end.
	case p.awaited() != 0:
		// A player who cannot be reached may have crashed too, which the survivors will say.
	case linked && errors.Is(err, netp2p.ErrLeft):
		// A host who hung up may have said why, which listen has yet to read.
	case errors.Is(err, netp2p.ErrNoRoute) && p.slot == hostSeat && !p.unattended && p.refereed == nil:
		p.waitOn(blame(err))
	default:
		p.end(blame(err))
	}
}

func (p *Party) greet(peer *peer) {
	hello := p.hello
	hello.Seated = p.phase >= Selecting
	peer.send(message{Hello: &hello})
	p.greetedAt = cmp.Or(p.greetedAt, p.now)
}

// adopt takes the room's format, and moves the stage cursor to one that suits it.
func (p *Party) adopt(format Format) error {
	if p.seats < 2 {
		return errors.New("an online match needs two people")
	}
	stages, err := format.Stages(p.options.Rules, p.seats)
	if err != nil {
		return err
	}
	if p.format, p.stages = format, stages; !slices.Contains(stages, p.wish.Stage) {
		p.wish.Stage = stages[0]
	}
	return nil
}

// suits reports whether a match from a peer is one that this room plays.
func (p *Party) suits(setup sim.Setup) bool {
	return len(setup.Players) == p.Slots() && slices.Contains(p.stages, setup.Stage)
}

// waitOn keeps the room open after a guest has failed. A person has handed out
// the invite, and the guest may be back with the right files.
func (p *Party) waitOn(reason error) {
	p.notice = reason
	p.logf("Still waiting, though %v", reason)
}

// gather moves on to Selecting once every seat has a greeted player.
func (p *Party) gather() {
	if p.resume() {
		return
	}
	linked, greeted := 1, 1
	for peer := range p.present {
		linked++
		if peer.greeted() && peer.hello.Seated == (peer.resume != nil) {
			greeted++
		}
	}
	switch {
	case greeted == p.seats:
		if p.slot == hostSeat {
			p.room.SetLocked(true)
		}
		for peer := range p.present {
			rtt, _ := peer.roundTrip()
			p.logf("Connected to %s: %s, round trip %d ms", peer.who(), routeOf(peer.link), rtt.Milliseconds())
		}
		p.notice = nil
		p.toSelect()
		p.saveSeat()
	case linked == p.seats:
		p.phase = Greeting
	default:
		p.phase = Waiting
	}
}

// listen takes what a peer has sent, and notices if they are gone.
func (p *Party) listen(peer *peer) {
	for range pollQuota {
		packet, ok := peer.link.Receive()
		if !ok {
			break
		}
		if p.phase == Playing && !peer.returning {
			peer.heardAt = p.now
			p.fight.receive(peer.seat, packet)
		}
	}
	for range pollQuota {
		data, ok := peer.link.ReceiveReliable()
		if !ok {
			break
		}
		if err := p.hear(peer, data); err != nil {
			p.lose(peer, err)
			return
		}
		if p.phase == Ended {
			return
		}
	}
	switch broken := peer.link.Err(); {
	case errors.Is(broken, netp2p.ErrLeft):
		p.lose(peer, fmt.Errorf("%s left", peer.who()))
	case peer.returning || errors.Is(broken, netp2p.ErrRestarted):
		// A game that has started again gets a new countdown to find its way back.
		if !peer.returning {
			peer.returning, peer.heardAt = true, p.now
		} else if p.now.Sub(peer.heardAt) > p.options.timeout() {
			p.lose(peer, p.silence(peer))
		}
	case p.phase == Playing && p.fight.canForward():
		// Their inputs may still reach us through another; the session knows.
	case errors.Is(broken, netp2p.ErrLost), p.phase != Playing && p.now.Sub(peer.heardAt) > p.options.timeout():
		p.lose(peer, p.silence(peer))
	case broken != nil:
		p.lose(peer, broken)
	}
}

func (p *Party) silence(peer *peer) error {
	return fmt.Errorf("the connection to %s was lost: nothing came for %g s", peer.who(), p.options.timeout().Seconds())
}

// errOutOfTurn is a well-formed message that no honest peer would send now.
var errOutOfTurn = errors.New("a message out of turn")

// unplayable words an error as something that a peer sent.
func unplayable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("a match that cannot be played (%w)", err)
}

// hear acts on one message. An error is the end of that peer.
func (p *Party) hear(peer *peer, data []byte) error {
	measured := peer.measured
	m, err := decode(data)
	switch {
	case err != nil, m.unknown():
	case (m.Hello != nil) != (peer.hello == nil || peer.returning):
		err = errOutOfTurn
	case m.Hello != nil:
		peer.hello = m.Hello
		if err := p.hello.mismatch(m.Hello, peer.who()); err != nil {
			return err
		}
		if p.phase >= Selecting {
			if err := p.brief(peer); err != nil {
				return err
			}
		} else if peer.returning = false; peer.seat == hostSeat {
			err = unplayable(p.adopt(m.Hello.Format))
		}
		peer.send(message{Wish: &p.wish})
	case m.Resume != nil:
		err = p.hearResume(peer, m.Resume)
	case m.Gone != nil:
		if peer.resume != nil {
			peer.resume.Present &^= 1 << m.Gone.Seat
		}
	case m.Piece != nil && p.phase < Selecting && peer.resume != nil:
		err = peer.past.add(m.Piece)
	case m.Ping != nil:
		peer.send(message{Pong: &ping{Serial: m.Ping.Serial, Waited: uint32(p.unread.Microseconds())}})
	case m.Pong != nil:
		peer.pong(p.now, m.Pong, p.unread)
	case m.Wish != nil:
		err = p.hearWish(peer, m.Wish)
	case m.Start != nil:
		err = p.hearStart(peer, m.Start)
	case p.fight == nil || m.View != nil || m.Away != nil || m.Over != nil || m.Table != nil || m.Call != nil:
		err = errOutOfTurn
	case p.phase == Playing:
		err = p.fight.hear(peer, m)
	}
	if err != nil {
		return fmt.Errorf("%s sent %w", peer.who(), err)
	}
	// Only by answering pings does a stranger get more time in the seat.
	if peer.greeted() || peer.measured > measured {
		peer.heardAt = p.now
	}
	return nil
}

// lose deals with a peer who has left, failed or misbehaved.
func (p *Party) lose(peer *peer, why error) {
	reason := &NetworkError{why}
	switch {
	case p.phase == Playing:
		p.fight.lose(peer, reason)
	case p.phase < Selecting && peer.seat != hostSeat && (!p.unattended || p.slot != hostSeat):
		p.door.hangUp(peer.link)
		p.peers[peer.seat] = nil
		p.waitOn(reason)
	default:
		p.end(reason)
	}
}
