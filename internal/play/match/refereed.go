package match

import (
	"errors"
	"fmt"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p"
)

// refereed is a player's side of a refereed party.
type refereed struct {
	party   *Party
	referee *peer // nil until the link is up
	table   table
	seated  bool           // a table has come
	fight   *refereedFight // the latest
}

// Refereed reports whether the server is the authority in this room. It is known
// once past Connecting.
func (p *Party) Refereed() bool { return p.room != nil && p.room.Refereed() }

func (r *refereed) admit(link *netp2p.Link) {
	p := r.party
	if link.Seat() != rooms.RefereeSeat || r.referee != nil {
		p.door.hangUp(link)
		return
	}
	r.referee = &peer{seat: link.Seat(), link: link, heardAt: p.now}
	r.referee.send(message{Hello: &p.hello})
}

func (r *refereed) poll() {
	p := r.party
	if r.referee == nil || p.phase == Ended {
		return
	}
	if err := r.listen(); err != nil {
		p.end(&NetworkError{err})
		return
	}
	if p.phase == Playing {
		r.fight.poll()
	} else {
		r.referee.ping(p.now)
	}
	if p.phase < Selecting && r.table.Full && !r.table.Playing && r.referee.greeted() {
		rtt, _ := r.referee.roundTrip()
		p.logf("Connected to the referee: round trip %d ms", rtt.Milliseconds())
		p.toSelect()
		p.saveSeat()
	}
	if p.phase == Selecting || p.phase == Finished {
		r.choose()
	}
}

func (r *refereed) listen() error {
	p, link := r.party, r.referee.link
	for range pollQuota {
		packet, ok := link.Receive()
		if !ok {
			break
		}
		if p.phase == Playing && r.fight.receive(packet) {
			r.referee.heardAt = p.now
		}
	}
	for range pollQuota {
		data, ok := link.ReceiveReliable()
		if !ok {
			break
		}
		if err := r.hear(data); err != nil {
			return err
		}
		r.referee.heardAt = p.now
	}
	switch broken := link.Err(); {
	case errors.Is(broken, netp2p.ErrLeft):
		return r.whyClosed()
	case errors.Is(broken, netp2p.ErrLost), p.now.Sub(r.referee.heardAt) > p.options.timeout():
		return p.silence(r.referee)
	default:
		return broken
	}
}

// whyClosed explains the referee's goodbye from its last table.
func (r *refereed) whyClosed() error {
	if r.table.Places[r.party.slot].Gone {
		return errors.New("the referee lost touch with you, and went on")
	}
	if gone := r.leaver(); gone != nil && (r.party.phase != Playing || r.fight.ended()) {
		return gone
	}
	return errors.New("the referee closed the room")
}

// leaver says who has left for good, or returns nil.
func (r *refereed) leaver() error {
	for seat, place := range r.table.Places {
		if place.Gone && seat != r.party.slot {
			return fmt.Errorf("%s left", (&peer{seat: seat, hello: &hello{Name: place.Name}}).who())
		}
	}
	return nil
}

func (r *refereed) hear(data []byte) error {
	p, referee := r.party, r.referee
	m, err := decode(data)
	switch {
	case err != nil, m.unknown():
	case (m.Hello != nil) != (referee.hello == nil):
		err = errOutOfTurn
	case m.Hello != nil:
		referee.hello = m.Hello
		return p.hello.mismatch(m.Hello, referee.who())
	case m.Pong != nil:
		referee.pong(p.now, m.Pong, p.unread)
	case m.Table != nil:
		err = r.hearTable(m.Table)
	case m.Call != nil:
		err = r.hearCall(m.Call)
	default:
		err = errOutOfTurn
	}
	if err != nil {
		return fmt.Errorf("%s sent %w", referee.who(), err)
	}
	return nil
}

func (r *refereed) hearTable(t *table) error {
	p := r.party
	for seat, place := range t.Places {
		if err := place.Wish.check(p.options.Rules); err != nil {
			return err
		}
		if p.phase == Playing && place.Gone && !r.table.Places[seat].Gone && seat != p.slot {
			p.logf("Player %d has left the match", seat+1)
		}
	}
	if r.table = *t; r.seated {
		return nil
	}
	if err := p.adopt(t.Format); err != nil {
		return unplayable(err)
	}
	if r.seated, p.wish.Epoch = true, t.Epoch; t.Epoch > 0 && p.options.Recordings != nil {
		p.options.Recordings.used = true // its file holds a match from before the crash
	}
	r.referee.send(message{Wish: &p.wish})
	return nil
}

func (r *refereed) hearCall(c *call) error {
	p := r.party
	if !r.seated || c.Epoch < p.wish.Epoch {
		return errOutOfTurn
	}
	if !p.suits(c.Setup) {
		return errors.New("a match that does not suit the room")
	}
	if p.phase == Playing {
		return errOutOfTurn
	}
	fight, err := newRefereedFight(r, c)
	if err != nil {
		return unplayable(err)
	}
	r.fight, p.match, p.wish = fight, fight.match, settledBy(c.Epoch, c.Setup, p.slot)
	r.referee.awaited = false
	p.enter(Playing)
	p.saveSeat()
	if c.Again {
		p.logf("Back in match %d", c.Epoch)
	} else {
		p.logf("Match %d begins, with an input delay of %d", c.Epoch, fight.client.Stats().Delay)
	}
	return nil
}

// choose acts on everyone's wishes between matches. It is the referee who sees
// that they agree.
func (r *refereed) choose() {
	p := r.party
	if gone := r.leaver(); gone != nil {
		p.end(&NetworkError{gone})
		return
	}
	p.letBotChoose()
	for seat, place := range r.table.Places {
		if seat != p.slot && p.phase == Finished && p.wish.Ready && place.Wish.Selecting && place.Wish.Epoch == p.wish.Epoch {
			p.toSelect()
		}
	}
}

// person describes another player. The round trip that matters is ours to the referee.
func (r *refereed) person(slot int) Seat {
	place := r.table.Places[slot]
	if !place.Taken || place.Gone {
		return Seat{}
	}
	seat := Seat{Taken: true, Name: place.Name, Fighter: place.Wish.Fighter, Ready: place.Wish.Ready, Selecting: place.Wish.Selecting}
	seat.RTT, _ = r.referee.roundTrip()
	return seat
}
