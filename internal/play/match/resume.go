package match

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

// A game that crashed comes back on a new link, and says hello as a stranger
// would. Each survivor answers with a resume and, during a match, its recording.
// The game plays the shortest of those from frame 0, which gives it a state that
// it need not trust anyone for, and a recording of the whole match.
//
// If another game is down too, it waits until that one is back or the survivors
// say that it is gone. Two that come back together need nothing from each other.

// Rejoin takes back a seat from FindSeat. The party goes from Greeting straight
// to Playing if a match is still under way.
func Rejoin(ctx context.Context, options Options, seat *SavedSeat) *Party {
	options.Spectate = false
	if seat.Room != nil {
		return host(ctx, options, *seat.Room, seat)
	}
	return join(ctx, options, seat.Invite, seat)
}

// GreetedAt returns when this game first said hello to anyone. For one that has
// come back, each survivor's countdown began again no earlier.
func (p *Party) GreetedAt() time.Time { return p.greetedAt }

// listenAgain returns the address at which the guests will look for a host that
// let the system choose its port.
func (s *SavedSeat) listenAgain() string {
	ip, port, _ := net.SplitHostPort(s.Room.Listen)
	if invite, err := url.Parse(s.Invite); err == nil && port == "0" {
		return net.JoinHostPort(ip, invite.Port())
	}
	return s.Room.Listen
}

func (p *Party) saveSeat() {
	seat := SavedSeat{
		Version: seatVersion, Token: p.room.Token(), Invite: p.room.Invite(), Room: p.hosted,
		Timeout: p.options.timeout(), Epoch: p.wish.Epoch,
	}
	if p.phase == Playing && p.match.tape.name != "" {
		seat.Recording, _ = filepath.Abs(p.match.tape.name) // without it, the match gets a new file
	}
	p.door.seat.save(seat)
}

// welcomeBack takes a link that comes when the seats are all taken.
func (p *Party) welcomeBack(link *netp2p.Link) {
	peer := p.peers[link.Seat()]
	if peer == nil || peer.gone != nil || !link.Rejoined() {
		p.door.hangUp(link)
		return
	}
	peer.link, peer.returning, peer.heardAt, peer.awaited = link, true, p.now, false
	peer.wish.Ready = false
	p.greet(peer)
}

// brief tells a peer who has come back where the party is.
func (p *Party) brief(back *peer) error {
	back.returning = false
	r := &resume{Epoch: p.wish.Epoch, Format: p.format}
	if p.phase != Playing {
		back.send(message{Resume: r})
		return nil
	}
	f := p.fight
	if f.inquest != nil || f.session.Readmit(back.seat, back.hello.Seal) != nil {
		return fmt.Errorf("%s came back too late", back.who())
	}
	checkpoint, _ := f.session.Checkpoint()
	r.Playing, r.Limit, r.Left, r.Present = true, f.match.limit, checkpoint.DroppedAt, 1<<p.slot
	for peer := range p.present {
		r.Present |= 1 << peer.seat
	}
	back.send(message{Resume: r})
	back.sendParcel(f.epoch, f.match.tape.bytes)
	p.logf("The game of %s has started again", back.who())
	return nil
}

func (p *Party) hearResume(from *peer, r *resume) error {
	if p.phase >= Selecting || from.resume != nil || p.saved == nil {
		return errOutOfTurn
	}
	from.resume, p.resumedAt = r, p.now
	p.wish.Epoch = max(p.wish.Epoch, r.Epoch)
	if p.options.Recordings != nil && r.Epoch > 0 {
		p.options.Recordings.used = true // its file holds a match from before the crash
	}
	return unplayable(p.adopt(r.Format))
}

// awaited returns the seats still in the match that we came back to, if any survivor is in one.
func (p *Party) awaited() (seats sim.Slots) {
	for peer := range p.present {
		if peer.resume != nil && peer.resume.Playing {
			seats = cmp.Or(seats, peer.resume.Present)&peer.resume.Present | 1<<p.slot
		}
	}
	return seats
}

// restarted reports whether a peer whom we meet on coming back had crashed too.
func (p *peer) restarted() bool { return p.greeted() && !p.hello.Seated && p.link.Rejoined() }

// resume goes back into a match once everyone in it has been heard. It reports
// whether there is a match to go back to.
func (p *Party) resume() (playing bool) {
	awaited := p.awaited()
	if awaited == 0 {
		return false
	}
	var oldest *peer
	for seat, peer := range p.peers[:p.seats] {
		switch {
		case seat == p.slot || !awaited.Has(seat) || peer != nil && peer.restarted():
		case peer == nil || !peer.greeted() || peer.resume == nil || !peer.past.whole:
			if p.now.Sub(p.resumedAt) > p.options.timeout() {
				p.end(&NetworkError{fmt.Errorf("the match cannot go on, because player %d did not take us back", seat+1)})
			}
			return true
		case oldest == nil || len(peer.past.data) < len(oldest.past.data):
			oldest = peer
		}
	}
	if err := p.reenter(oldest, awaited); err != nil {
		p.end(&NetworkError{fmt.Errorf("the match cannot go on: %w", err)})
	}
	return true
}

func (p *Party) reenter(from *peer, present sim.Slots) error {
	if from == nil {
		return errors.New("nobody is left in it")
	}
	recording, err := replay.Read(bytes.NewReader(from.past.data))
	if err != nil || recording.First() != 0 || !p.suits(recording.Setup) {
		return fmt.Errorf("the recording from %s cannot be used", from.who())
	}
	call := start{Epoch: from.resume.Epoch, Setup: recording.Setup}
	for seat := range p.seats {
		if peer := p.peers[seat]; peer != nil && present.Has(seat) {
			call.Delay, peer.past = max(call.Delay, peer.delay()), parcel{}
		} else if seat != p.slot {
			if peer != nil {
				p.door.hangUp(peer.link)
			}
			p.peers[seat] = absentee(seat)
		}
	}
	if p.slot == hostSeat {
		p.room.SetLocked(true)
	}
	return p.begin(&call, &past{from.resume, recording})
}

// past is the part of a match that was played before this game started again.
type past struct {
	*resume
	recording *replay.Replay
}

// relive steps state through the past, as if each frame had just been confirmed.
func (f *fight) relive(state *sim.State, past *past) (at rollback.Checkpoint, ended bool, err error) {
	at = rollback.Checkpoint{DroppedAt: past.Left}
	for at.Frame < past.recording.Last() {
		at.Frame++
		inputs := past.recording.Inputs(at.Frame)
		f.match.step(state, inputs)
		checksum := state.Checksum()
		if ended || checksum != past.recording.Checksum(at.Frame) {
			return at, false, fmt.Errorf("frame %d of its recording comes out differently here", at.Frame)
		}
		at.Chain = rollback.ChainChecksum(at.Chain, checksum)
		f.history.add(state, checksum)
		ended = f.match.confirm(state, inputs, checksum)
	}
	return at, ended, nil
}
