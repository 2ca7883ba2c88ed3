package fuzz

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// peer is one machine in a mesh.
type peer[G, S any, I comparable] struct {
	*mesh[G, S, I]
	machine
	session  *session[S, I] // nil until it is first there
	game     *rollbackLog[S, I]
	truth    *truth[S]
	recorder *recorder[S, I]

	admission         *admission[G, S, I]
	hasLeft, admitted bool // at any time so far

	ownEpoch uint16
	// nextInputs is, by local player, the frame that the next input taken is for; 0 if not known.
	nextInputs []int
	inputs     []I
}

// session counts frames as a trial does, and not from the case's origin.
type session[S any, I comparable] struct {
	*rollback.Session[S, I]
	origin int
}

func (s *session[S, I]) Frame() int          { return s.Session.Frame() - s.origin }
func (s *session[S, I]) ConfirmedFrame() int { return s.Session.ConfirmedFrame() - s.origin }
func (s *session[S, I]) EndAt(frame int)     { s.Session.EndAt(frame + s.origin) }

// rollbackLog notes a game's rollbacks, for the report.
type rollbackLog[S any, I comparable] struct {
	rollback.Game[S, I]
	stepping     *int
	origin, lead int

	present, last    int
	backFrom, backTo int // the latest rollback
}

func (w *rollbackLog[S, I]) Step(s *S, inputs []I, frame int, pass rollback.Pass) {
	frame -= w.origin
	switch pass {
	case rollback.PassFirst:
		w.present, w.last = frame, frame
	case rollback.PassRollback:
		if frame <= w.last {
			w.backFrom, w.backTo = w.present, frame-1
		}
		w.last = frame
	}
	*w.stepping = frame
	w.Game.Step(s, inputs, w.lead+frame, pass)
}

func (t *trial[G, S, I]) logged(on Machine) *rollbackLog[S, I] {
	return &rollbackLog[S, I]{Game: t.match.NewGame(on), stepping: &t.frame, origin: t.Origin.Frame, lead: t.lead}
}

func (m *mesh[G, S, I]) seat(slots []int) *peer[G, S, I] {
	p := &peer[G, S, I]{mesh: m, machine: m.newMachine(slots), truth: m.truths[0], inputs: make([]I, len(slots))}
	for _, delay := range p.delays {
		p.nextInputs = append(p.nextInputs, delay+1)
	}
	if p.presence == gone {
		return p
	}
	if p.slot == 0 && m.match.NewRecorder != nil {
		p.recorder = m.record()
	}
	p.open(m.start, rollback.SessionConfig[S, I]{Peers: m.Starters(), Delays: p.delays, Epoch: m.epoch, Start: rollback.Checkpoint{Frame: m.Origin.Frame}})
	return p
}

// resume lists the peers who are there now, as a game would.
func (p *peer[G, S, I]) resume(donor *peer[G, S, I]) {
	config := rollback.SessionConfig[S, I]{Epoch: p.epoch, Resume: true}
	for _, other := range p.peers {
		if !donor.session.PeerStats(other.slot).Dropped {
			config.Peers = append(config.Peers, other.slots)
		}
	}
	var state *S
	config.Start, state = donor.session.Checkpoint()
	p.truth = donor.truth
	p.reopen(state, config)
}

// reopen starts with no input delay, since only then does a session show which
// frame its first input is for. The delay comes back once that is known.
func (p *peer[G, S, I]) reopen(state *S, config rollback.SessionConfig[S, I]) {
	p.addStats()
	p.recorder = nil // It has a gap now.
	p.presence, p.tickAt, p.progressAt = running, p.now, p.now
	clear(p.nextInputs)
	if config.Join {
		config.Peers = [][]int{p.slots}
	}
	p.open(state, config)
}

func (p *peer[G, S, I]) addStats() {
	if p.session != nil {
		p.tally.addSession(p.session.Stats())
	}
}

func (p *peer[G, S, I]) open(state *S, config rollback.SessionConfig[S, I]) {
	own := &p.Peers[p.slot]
	config.Players, config.Local, config.DroppedInput, config.OnConfirm = len(p.Peers), p.slot, p.match.DroppedInput, p.confirm
	config.Window, config.SparseSaving, config.RunAhead, config.Lockstep = own.Window, own.Sparse, own.RunAhead, own.Lockstep
	config.Ease, config.Amend = own.Ease, p.match.Amend
	p.game = p.logged(Machine{p.slot, &p.clock})
	first := config.Start.Frame - p.Origin.Frame
	p.witness.open(p.name, p.game, p.slots, p.lead+first, state)
	config.OnTick = p.witness.tracer(p.name, p.lead-p.Origin.Frame)
	opened, err := rollback.NewSession(p.game, state, config)
	if err != nil {
		panic(err) // A valid case has only valid options, so the checkpoint is at fault.
	}
	p.session, p.ownEpoch = &session[S, I]{opened, p.Origin.Frame}, config.Epoch
	p.session.EndAt(p.Frames)
	if p.match.Over(state) {
		p.session.EndAt(first)
	}
}

func (p *peer[G, S, I]) setDelays() {
	var delays [casefile.MaxPeers]int
	for i, next := range p.nextInputs {
		if next != 0 {
			delays[i] = p.delays[i]
		}
	}
	p.session.SetDelays(delays[:len(p.slots)])
}

func (p *peer[G, S, I]) tick() {
	p.wake(p.now)
	p.receive()
	p.giveUpOnLeavers()
	p.send(p.slot, p.play())
	p.sleep(p.session.Interval())

	switch status, frame := p.session.Status(), p.session.ConfirmedFrame(); {
	case p.failure != nil:
	case p.admission != nil:
		p.watchAdmission()
	case status == rollback.StatusDesynced:
		desync, _ := p.session.Desync()
		p.fail(checkProtocol, desync.DiffersAt-p.Origin.Frame, "%s reports a desync with %s, though every frame of theirs is right", p.name, casefile.Name(desync.Slot))
	case status == rollback.StatusDropped:
		p.fail(checkProtocol, frame, "%s was dropped from the match without having left", p.name)
	case status != rollback.StatusDone && p.stuck(p.progressAt):
		p.fail(checkLiveness, frame, "%s has got no further in %v of a working network",
			p.name, (p.now - max(p.progressAt, p.excusedUntil)).Round(100*time.Millisecond))
		p.failure.Detail = p.describePeers()
	}
}

func (p *peer[G, S, I]) receive() {
	for from, data := range p.arrivals(p.slot) {
		if err := p.session.Receive(p.clock, from, data); err != nil && !p.stale(err) {
			p.fail(checkProtocol, p.session.ConfirmedFrame(), "%s refused an honest packet from %s: %v", p.name, casefile.Name(from), err)
		}
	}
}

// giveUpOnLeavers drops those who have gone. The next peer does so first, and
// the rest have half a second in which to hear of it from that one.
func (p *peer[G, S, I]) giveUpOnLeavers() {
	for i, other := range p.peers {
		// One who is dropping in again has left, though the peer who knew may have crashed.
		if a := other.admission; a != nil && a.firstFrame == 0 && other != p && p.admission == nil {
			if stats := p.session.PeerStats(other.slot); !stats.Dropped && !stats.Joining {
				p.session.Drop(other.slot)
			}
		}
		if other.presence != gone {
			continue
		}
		if p.now >= other.backAt+time.Second/2 || p.now >= other.backAt && p == p.peers[(i+1)%len(p.peers)] {
			p.session.Drop(other.slot)
		}
	}
}

func (p *peer[G, S, I]) play() []rollback.Packet {
	if status := p.session.Status(); status == rollback.StatusResuming || status == rollback.StatusJoining {
		return p.session.Poll(p.clock)
	}
	next := p.session.Frame() + 1
	for i, slot := range p.slots {
		p.inputs[i] = p.pressed(slot, cmp.Or(p.nextInputs[i], next))
	}
	send, taken := p.session.TickAll(p.clock, p.inputs)
	for i := range p.slots {
		if taken[i] {
			p.nextInputs[i] = cmp.Or(p.nextInputs[i], next) + 1
		}
	}
	if slices.Contains(taken, true) {
		p.setDelays()
		if a := p.admission; a != nil && a.firstFrame == 0 {
			a.firstFrame = next
		}
	}
	return send
}

// turnsOver reports whether a confirmed input, which is not the one expected, is that
// of a player who has left or dropped in on this frame.
func (p *peer[G, S, I]) turnsOver(slot, frame int, got I) bool {
	other := p.peerOf(slot)
	if p.truth.seats.empty(slot, frame) {
		return other.admitted && got == p.pressed(slot, frame)
	}
	if other.admitted {
		return got == p.match.DroppedInput // It may have been turned away.
	}
	// A peer that has dropped in since may know only the inputs.
	left := p.session.PeerStats(slot).DroppedAt
	return other.hasLeft && got == p.match.DroppedInput && (p.admitted || left != 0 && left <= p.Origin.Frame+frame)
}

// confirm holds a confirmed frame to the offline run.
func (p *peer[G, S, I]) confirm(c rollback.Confirmed[S, I]) {
	if p.progressAt = p.now; p.failure != nil {
		return
	}
	c.Frame -= p.Origin.Frame
	p.witness.see(p.name, p.lead, c)
	p.tally.Frames = max(p.tally.Frames, int64(c.Frame))
	seats := p.truth.seats
	for slot, got := range c.Inputs {
		want := p.input(slot, c.Frame, seats)
		if got == want {
			continue
		}
		if !p.turnsOver(slot, c.Frame, got) {
			p.fail(checkInputs, c.Frame, "%s confirmed the input %s for %s, who pressed %s", p.name, p.hex(got), casefile.Name(slot), p.hex(want))
			return
		}
		seats = seats.with(slot, c.Frame)
	}
	if len(seats) > len(p.truth.seats) {
		if p.truth = p.trial.truth(seats); p.failure != nil {
			return
		}
	}
	if !p.agrees(p.truth, p.game, c) {
		p.differs(checkPeers, p.truth, c.Frame, p.name, c.State, p.name+" confirmed a state that the same inputs do not give offline")
		p.failure.Detail = "That peer had not rolled back.\n"
		if w := p.game; w.backFrom != 0 {
			p.failure.Detail = fmt.Sprintf("That peer's last rollback was from frame %d to %d.\n", p.lead+w.backFrom, p.lead+w.backTo)
		}
		return
	}
	if p.recorder != nil {
		p.recorder.add(c)
	}
	if p.match.Over(c.State) {
		p.session.EndAt(c.Frame)
	}
}
