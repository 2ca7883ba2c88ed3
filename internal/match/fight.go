package match

import (
	"errors"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/bot"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
	"github.com/backstep-game/backstep/sim"
)

// fight drives one online match, and is the game that its session plays.
type fight struct {
	party   *Party
	match   *Match
	epoch   int
	session *rollback.Session[sim.State, sim.Input]
	origin  time.Time // the session's time 0
	history history
	inquest *inquest // nil unless there has been a desync

	readyAt time.Time // our first tick
	heard   sim.Slots // whose packets of this match have come
	running bool      // the first frame is due

	held    sim.Input // a bot is asked once for each input that is taken
	holding bool
	stepped bool // in the last tick
	depth   int  // frames that it stepped again
	refused int  // packets that broke the protocol

	sentAt   time.Time
	endingAt time.Time // when the last frame was confirmed
}

func newFight(p *Party, call *start) (*fight, error) {
	state, err := sim.NewState(p.options.Rules, call.Setup)
	if err != nil {
		return nil, err
	}
	slot := p.slot
	m := &Match{
		options: &p.options, setup: call.Setup, names: make([]string, p.seats),
		limit: p.options.Frames, local: 1 << slot, tape: tape{bytes: make([]byte, 0, tapeBytes)},
	}
	m.names[slot] = p.hello.Name
	for peer := range p.present {
		m.names[peer.seat] = peer.hello.Name
		if theirs := peer.hello.Frames; theirs > 0 && (m.limit == 0 || theirs < m.limit) {
			m.limit = theirs
		}
	}
	if b := p.options.Bot; b != nil {
		m.bots[slot] = bot.New(p.options.Rules, slot, b.Seed+uint64(call.Epoch-1), b.Level)
	}
	delay := call.Delay
	if p.options.Delay != nil {
		delay = *p.options.Delay
	}
	f := &fight{party: p, match: m, epoch: call.Epoch, origin: p.now, history: newHistory()}
	m.driver = f
	f.session, err = rollback.New(f, state, rollback.Config[sim.State, sim.Input]{
		Players: p.seats, Local: slot, Epoch: uint16(call.Epoch), Delay: delay,
		Left: sim.Gone, Tick: Frame, Timeout: p.options.timeout(), OnConfirm: f.confirmed,
	})
	if err != nil {
		return nil, err
	}
	if m.limit > 0 {
		f.session.EndAt(m.limit)
	}
	if err := m.record(state); err != nil {
		return nil, err
	}
	return f, nil
}

// Step, Copy and Checksum make sim a rollback.Game.
func (f *fight) Step(state *sim.State, inputs []sim.Input, _ int, pass rollback.Pass) {
	if pass == rollback.Resim {
		f.depth++
	} else {
		f.stepped = true
	}
	f.match.step(state, inputs)
}

func (*fight) Copy(dst, src *sim.State)         { src.CopyTo(dst) }
func (*fight) Checksum(state *sim.State) uint64 { return state.Checksum() }

func (f *fight) confirmed(c rollback.Confirmed[sim.State, sim.Input]) {
	f.history.add(c.State, c.Checksum)
	if f.match.confirm(c.State, c.Inputs, c.Checksum) {
		f.session.EndAt(c.Frame)
		f.endingAt = f.party.now
	}
}

func (f *fight) clock() time.Duration { return f.party.now.Sub(f.origin) }

func (f *fight) receive(from int, packet netp2p.Packet) {
	switch err := f.session.Receive(f.clock()-time.Since(packet.At), from, packet.Data); {
	case err == nil:
		f.heard |= 1 << from
	case errors.Is(err, rollback.ErrInvalid):
		if f.refused++; f.refused == 1 {
			f.party.logf("Ignoring bad packets from %s", f.party.peers[from].who())
		}
	}
}

func (f *fight) send(packets []rollback.Packet) {
	f.sentAt = f.party.now
	for _, packet := range packets {
		if peer := f.party.peers[packet.To]; peer.gone == nil {
			_ = peer.link.Send(packet.Data) // listen notices a link that has ended
		}
	}
}

func (f *fight) tick(now time.Time, people []sim.Input) (consumed bool) {
	f.stepped, f.depth = false, 0
	f.party.Poll(now)
	if f.match.over || f.inquest != nil || f.session.Status() != rollback.Playing {
		return false
	}
	if f.running = f.running || f.due(); !f.running {
		f.send(f.session.Poll(f.clock()))
		return false
	}
	slot := f.party.slot
	if !f.holding {
		f.held, _ = f.match.input(slot, f.session.State(), people)
	}
	packets, taken := f.session.Tick(f.clock(), f.held)
	f.holding = !taken && f.match.bots[slot] != nil
	f.send(packets)
	if f.session.Stats().Waiting > 2*f.party.options.timeout() {
		// Silence would have been noticed by now.
		f.party.end(&NetworkError{errors.New("the other side is connected, but has stopped playing")})
	}
	return taken
}

// due starts the peers together, whenever each got the host's word and had its
// screen ready. Each sends packets from its first tick, and starts when the
// last of those first packets should have arrived.
func (f *fight) due() bool {
	p := f.party
	if f.readyAt.IsZero() {
		f.readyAt = p.now
	}
	for peer := range p.present {
		if rtt, _ := peer.roundTrip(); !f.heard.Has(peer.seat) || p.now.Sub(f.readyAt) < rtt/2 {
			return false
		}
	}
	return true
}

// poll notices how the match has ended. It also keeps the peers informed after
// the last frame, when a screen may no longer tick.
func (f *fight) poll() {
	p := f.party
	if f.inquest == nil && f.session.Status() == rollback.Ending && p.now.Sub(f.sentAt) >= Frame {
		f.send(f.session.Poll(f.clock()))
	}
	switch status := f.session.Status(); {
	case f.inquest != nil || status == rollback.Desynced:
		f.openInquest().proceed()
	case status == rollback.Dropped:
		p.end(&NetworkError{errors.New("the other players lost touch with you, and went on")})
	case status == rollback.Done, status == rollback.Ending && p.now.Sub(f.endingAt) > p.options.timeout():
		f.conclude(nil)
	default:
		for peer := range p.present {
			if link := f.session.Peer(peer.seat); link.TimedOut {
				f.lose(peer, &NetworkError{p.silence(peer)})
			} else if link.Dropped && status == rollback.Playing {
				f.lose(peer, &NetworkError{fmt.Errorf("%s left", peer.who())})
			}
		}
	}
}

// canForward reports whether a third player could carry a peer's inputs.
func (f *fight) canForward() bool { return f.inquest == nil && f.others() > 1 }

func (f *fight) others() (n int) {
	for range f.party.present {
		n++
	}
	return n
}

// lose goes on without a peer, if there is anything left to do.
func (f *fight) lose(peer *peer, reason error) {
	if f.others() == 1 {
		f.party.end(reason)
		return
	}
	f.party.logf("Going on, though %v", reason)
	peer.gone = reason
	f.party.door.hangUp(peer.link)
	f.session.Drop(peer.seat)
}

// conclude ends a match that ran its course, or stopped at a desync. The party
// lives on if it is still whole.
func (f *fight) conclude(desync *Desync) {
	p := f.party
	f.finish(desync, nil)
	p.enter(Finished)
	for _, peer := range p.peers {
		if peer != nil && peer.gone != nil {
			p.end(peer.gone)
		}
	}
}

// abandon ends the match because the party is ending. Once the last frame is
// confirmed, or a desync found, that is still the result.
func (f *fight) abandon(reason error) {
	switch status := f.session.Status(); {
	case f.inquest != nil || status == rollback.Desynced:
		f.finish(f.openInquest().verdict(), nil)
	case status == rollback.Ending || status == rollback.Done:
		f.finish(nil, nil)
	default:
		f.finish(nil, reason)
	}
}

func (f *fight) finish(desync *Desync, err error) {
	if desync != nil {
		err = desync
		f.party.log.keep(f.party.now, desync.Error())
	}
	f.match.finish(desync, err)
	f.party.log.keep(f.party.now, fmt.Sprintf("Match %d ended at frame %d", f.epoch, f.match.result.Frames))
}

func (f *fight) quit() { f.party.end(nil) }

func (f *fight) states() (previous, current, confirmed *sim.State) {
	_, confirmed = f.session.Checkpoint()
	if !f.stepped {
		return f.session.State(), f.session.State(), confirmed
	}
	return f.session.Previous(), f.session.State(), confirmed
}

func (f *fight) pace() float64 { return f.session.Pace() }

func (f *fight) stats() Stats {
	s := Stats{
		Stats: f.session.Stats(), Online: true, Route: string(netp2p.Direct),
		Depth: f.depth, Ahead: f.session.Frame() - f.session.ConfirmedFrame(),
		Remaining: f.party.options.timeout(),
	}
	for _, peer := range f.party.peers {
		if peer == nil || peer.gone != nil {
			continue
		}
		link := f.session.Peer(peer.seat)
		if link.RTT == 0 {
			link.RTT, link.Jitter = peer.roundTrip()
		}
		s.RTT, s.Jitter = max(s.RTT, link.RTT), max(s.Jitter, link.Jitter)
		if link.Silent > s.Silent {
			s.Silent, s.Remaining, s.SilentSlot = link.Silent, link.Remaining, peer.seat
		}
		if route := peer.link.Route(); route == netp2p.Relay {
			s.Route = string(route)
		}
	}
	return s
}
