package match

import (
	"errors"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

// fight drives one online match.
type fight struct {
	game
	party     *Party
	epoch     int
	seal      uint16 // the session's epoch
	session   *rollback.Session[sim.State, carried]
	programme programme
	origin    time.Time // the session's time 0
	history   history
	inquest   *inquest // nil unless there has been a desync

	readyAt time.Time // our first tick
	heard   sim.Slots // whose packets of this match have come
	running bool      // the first frame is due

	own, cargo sim.Input // our input, and that of the bot that we carry
	holding    bool      // they were not taken, so the bots are not asked again
	refused    int       // packets that broke the protocol
	phase      sim.Phase // of the confirmed frame

	sentAt   time.Time
	endingAt time.Time // when the last frame was confirmed
}

func newFight(p *Party, call *start, past *past) (*fight, error) {
	state, err := sim.NewState(p.options.Rules, call.Setup)
	if err != nil {
		return nil, err
	}
	f := &fight{party: p, epoch: call.Epoch, seal: uint16(call.Epoch), origin: p.now, history: newHistory()}
	m := f.cast(call)
	if past != nil {
		m.names = past.recording.Names // with those of players who have left
	}
	config := rollback.SessionConfig[sim.State, carried]{
		Players: p.seats, Local: p.slot, Delay: call.Delay, DroppedInput: carry(sim.Gone, sim.Gone),
		FrameTime: Frame, Timeout: p.options.timeout(), OnConfirm: f.confirmed, Resume: past != nil,
	}
	if p.options.Delay != nil {
		config.Delay = *p.options.Delay
	}
	if err := m.record(state); err != nil {
		return nil, err
	}
	again, ended := "", false
	if past != nil {
		f.seal, f.running, m.limit = p.hello.Seal, true, past.Limit
		if config.Start, ended, err = f.relive(state, past); err != nil {
			return nil, err
		}
		if p.saved.Epoch == call.Epoch {
			again = p.saved.Recording
		}
	}
	config.Epoch = f.seal
	if f.session, err = rollback.NewSession(&f.game, state, config); err != nil {
		return nil, err
	}
	f.programme = programme{source: f.session, view: view{Epoch: f.epoch, Seal: f.seal, Seats: p.seats, Setup: m.setup, Names: m.names}}
	// Only now, so that a false past cannot cost us the true one on disk.
	m.file(again)
	if m.limit > 0 {
		f.session.EndAt(m.limit)
	}
	if ended {
		f.endAt(config.Start.Frame)
	}
	for seat, peer := range p.peers {
		switch {
		case peer == nil:
		case peer.gone != nil:
			f.session.Drop(seat)
		case past != nil && peer.restarted() && seat > p.slot:
			// Each of us has a new epoch, so our link takes that of the later seat.
			if err := f.session.Readmit(seat, peer.hello.Seal); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

// cast makes the match, with its names and the bots that play here.
func (f *fight) cast(call *start) *Match {
	p := f.party
	m := &Match{options: &p.options, setup: call.Setup, limit: p.options.Frames, local: 1 << p.slot, shared: true, driver: f}
	for slot := range call.Setup.Players {
		m.names = append(m.names, p.Seat(slot).Name)
	}
	for peer := range p.present {
		if theirs := peer.hello.Frames; theirs > 0 && (m.limit == 0 || theirs < m.limit) {
			m.limit = theirs
		}
	}
	if b := p.options.Bot; b != nil {
		m.bots[p.slot] = bot.New(p.options.Rules, p.slot, b.Seed+uint64(call.Epoch-1), b.Level)
	}
	if slot := p.seats + p.slot; slot < p.Slots() {
		m.bots[slot] = bot.New(p.options.Rules, slot, uint64(call.Setup.Seed)+uint64(slot), p.format.Bots[p.slot].Level)
	}
	f.match = m
	return m
}

func (f *fight) confirmed(c rollback.Confirmed[sim.State, carried]) {
	f.history.add(c.State, c.Checksum)
	if f.match.confirm(c.State, f.unpack(c.Inputs), c.Checksum) {
		f.endAt(c.Frame)
	}
	// Nobody feels a change of delay while a round's end plays out.
	if c.State.Phase == sim.Outro && f.phase != sim.Outro && f.party.options.Delay == nil {
		stats := f.stats()
		f.session.SetDelay(rollback.PickDelay(stats.RTT, stats.Jitter))
	}
	f.phase = c.State.Phase
}

func (f *fight) endAt(frame int) {
	f.session.EndAt(frame)
	f.endingAt = f.party.now
}

// patience bounds how long a peer who is not silent can hold the match up. It
// leaves time for one who crashed to start again and load.
func (f *fight) patience() time.Duration { return 2 * f.party.options.timeout() }

func (f *fight) clock() time.Duration { return f.party.now.Sub(f.origin) }

func (f *fight) receive(from int, packet netp2p.Packet) {
	switch err := f.session.Receive(f.clock()-time.Since(packet.At), from, packet.Data); {
	case err == nil:
		f.heard |= 1 << from
	case errors.Is(err, rollback.ErrInvalidPacket):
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
	status := f.session.Status()
	if f.match.over || f.inquest != nil || status == rollback.StatusEnding || status.Stopped() {
		return false
	}
	if f.running = f.running || f.due(); f.running && status == rollback.StatusPlaying {
		var packets []rollback.Packet
		packets, consumed = f.session.Tick(f.clock(), f.input(people))
		f.holding = !consumed
		f.send(packets)
	} else {
		f.send(f.session.Poll(f.clock()))
	}
	if f.session.Stats().Waiting > f.patience() {
		// Silence would have been noticed by now.
		f.party.end(&NetworkError{errors.New("the other side is connected, but has stopped playing")})
	}
	return consumed
}

func (f *fight) input(people []sim.Input) carried {
	m, state, slot := f.match, f.session.State(), f.party.slot
	if !f.holding || m.bots[slot] == nil {
		f.own, _ = m.input(slot, state, people)
	}
	if slot += f.party.seats; slot < len(m.setup.Players) && !f.holding {
		f.cargo, _ = m.input(slot, state, nil)
	}
	return carry(f.own, f.cargo)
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
	if f.inquest == nil && f.session.Status() == rollback.StatusEnding && p.now.Sub(f.sentAt) >= Frame {
		f.send(f.session.Poll(f.clock()))
	}
	switch status := f.session.Status(); {
	case f.inquest != nil || status == rollback.StatusDesynced:
		f.openInquest().proceed()
	case status == rollback.StatusDropped:
		p.end(&NetworkError{errors.New("the other players lost touch with you, and went on")})
	case status == rollback.StatusDone, status == rollback.StatusEnding && p.now.Sub(f.endingAt) > f.patience():
		f.conclude(nil)
	default:
		for peer := range p.present {
			link := f.session.PeerStats(peer.seat)
			if f.countDown(peer, link); link.TimedOut && !peer.returning {
				f.lose(peer, &NetworkError{p.silence(peer)})
			} else if link.Dropped && status == rollback.StatusPlaying {
				f.lose(peer, &NetworkError{fmt.Errorf("%s left", peer.who())})
			}
		}
	}
}

// countDown says in the log when a peer falls silent, and when that ends.
func (f *fight) countDown(peer *peer, link rollback.PeerStats) {
	silent := link.SilentFor > time.Second
	if silent && !peer.missed {
		f.party.logf("Nothing from %s; waiting up to %v more", peer.who(), link.TimeoutIn.Round(time.Second))
	} else if peer.missed && !silent && !link.Dropped {
		f.party.logf("Back in touch with %s", peer.who())
	}
	peer.missed = silent
}

// showing returns the match as spectators are to see it now.
func (f *fight) showing() *programme {
	if len(f.party.gallery.watchers) > 0 {
		s := f.stats()
		f.programme.away = away{Seat: uint8(s.SilentSlot), Silent: s.Silent, Remaining: s.Remaining}
	}
	return &f.programme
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
	if f.endingAt.IsZero() {
		f.party.logf("Going on, though %v", reason)
	}
	peer.gone = reason
	f.party.door.hangUp(peer.link)
	f.session.Drop(peer.seat)
	f.party.broadcast(message{Gone: &gone{Seat: uint8(peer.seat)}})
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
	case f.inquest != nil || status == rollback.StatusDesynced:
		f.finish(f.openInquest().verdict(), nil)
	case status == rollback.StatusEnding || status == rollback.StatusDone:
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
	f.party.gallery.finish(&f.programme)
	f.match.finish(desync, err)
	f.party.log.keep(f.party.now, fmt.Sprintf("Match %d ended at frame %d", f.epoch, f.match.result.Frames))
}

func (f *fight) quit() { f.party.end(nil) }

func (f *fight) states() (previous, current, confirmed *sim.State) {
	_, confirmed = f.session.Checkpoint()
	if !f.stepped {
		return f.session.State(), f.session.State(), confirmed
	}
	return f.session.PreviousState(), f.session.State(), confirmed
}

func (f *fight) pace() float64 { return f.session.Pace() }

func (f *fight) stats() Stats {
	s := Stats{
		Stats: f.session.Stats(), Online: true, Route: routeDirect,
		Depth: f.depth, Ahead: f.session.Frame() - f.session.ConfirmedFrame(),
		Remaining: f.party.options.timeout(),
	}
	for _, peer := range f.party.peers {
		if peer == nil || peer.gone != nil {
			continue
		}
		link := f.session.PeerStats(peer.seat)
		if link.RTT == 0 {
			link.RTT, link.Jitter = peer.roundTrip()
		}
		s.RTT, s.Jitter = max(s.RTT, link.RTT), max(s.Jitter, link.Jitter)
		if link.SilentFor > s.Silent {
			s.Silent, s.Remaining, s.SilentSlot = link.SilentFor, link.TimeoutIn, peer.seat
		}
		if peer.link.Relayed() {
			s.Route = routeRelay
		}
	}
	return s
}
