package fuzz

import (
	"fmt"
	"time"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
	"github.com/backstep-game/backstep/rollback"
)

// peer is one player's machine in a mesh.
type peer[G, S any, I rollback.Input] struct {
	*mesh[G, S, I]
	machine
	slot     int
	session  *rollback.Session[S, I]
	game     *rollbackLog[S, I]
	truth    *truth
	recorder *recorder[S, I]

	ownEpoch  uint16
	delay     int
	nextInput int // the frame that the next input taken is for; 0 if not known
}

// rollbackLog notes a game's rollbacks, for the report.
type rollbackLog[S any, I rollback.Input] struct {
	rollback.Game[S, I]
	stepping *int

	present, last    int
	backFrom, backTo int // the latest rollback
}

func (w *rollbackLog[S, I]) Step(s *S, inputs []I, frame int, pass rollback.Pass) {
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
	w.Game.Step(s, inputs, frame, pass)
}

func (m *mesh[G, S, I]) seat(slot int) *peer[G, S, I] {
	p := &peer[G, S, I]{mesh: m, slot: slot, delay: m.Peers[slot].Delay, truth: m.truths[0]}
	p.nextInput = p.delay + 1
	if slot == 0 && m.match.NewRecorder != nil {
		p.recorder = m.record()
	}
	p.open(m.match.Start, rollback.SessionConfig[S, I]{Delay: p.delay})
	return p
}

// resume starts with no input delay, since only then does a session show which
// frame its first input is for. The delay comes back once that is known.
func (p *peer[G, S, I]) resume(donor *peer[G, S, I]) {
	p.tally.addSession(p.session.Stats())
	p.recorder = nil // It has a gap now.
	start, state := donor.session.Checkpoint()
	p.presence, p.tickAt, p.progressAt, p.nextInput, p.truth = running, p.now, p.now, 0, donor.truth
	p.open(state, rollback.SessionConfig[S, I]{Epoch: p.epoch, Start: start, Resume: true})
}

func (p *peer[G, S, I]) open(state *S, config rollback.SessionConfig[S, I]) {
	own := &p.Peers[p.slot]
	config.Players, config.Local, config.DroppedInput, config.OnConfirm = len(p.Peers), p.slot, p.match.DroppedInput, p.confirm
	config.Window, config.SparseSaving, config.RunAhead = own.Window, own.Sparse, own.RunAhead
	p.game = &rollbackLog[S, I]{Game: p.match.NewGame(Machine{p.slot, &p.clock}), stepping: &p.frame}
	session, err := rollback.NewSession(p.game, state, config)
	if err != nil {
		panic(err) // A valid case has only valid options, so the checkpoint is at fault.
	}
	p.session, p.ownEpoch = session, config.Epoch
	if session.EndAt(p.Frames); p.match.Over(state) {
		session.EndAt(config.Start.Frame)
	}
}

func (p *peer[G, S, I]) setDelay(frames int) {
	if p.delay = frames; p.nextInput != 0 {
		p.session.SetDelay(frames)
	}
}

func (p *peer[G, S, I]) tick() {
	p.wake(p.now)
	p.receive()
	p.giveUpOnLeavers()
	p.send(p.slot, p.play())
	p.sleep(p.session.Interval())

	switch status, frame := p.session.Status(), p.session.ConfirmedFrame(); {
	case p.failure != nil:
	case status == rollback.StatusDesynced:
		desync, _ := p.session.Desync()
		p.fail(checkProtocol, desync.DiffersAt, "%s reports a desync with %s, though every frame of theirs is right", casefile.Name(p.slot), casefile.Name(desync.Slot))
	case status == rollback.StatusDropped:
		p.fail(checkProtocol, frame, "%s was dropped from the match without having left", casefile.Name(p.slot))
	case status != rollback.StatusDone && p.stuck(p.progressAt):
		p.fail(checkLiveness, frame, "%s has got no further in %v of a working network",
			casefile.Name(p.slot), (p.now - max(p.progressAt, p.excusedUntil)).Round(100*time.Millisecond))
		p.failure.Detail = p.describePeers()
	}
}

func (p *peer[G, S, I]) receive() {
	for from, data := range p.arrivals(p.slot) {
		if err := p.session.Receive(p.clock, from, data); err != nil && !p.stale(err) {
			p.fail(checkProtocol, p.session.ConfirmedFrame(), "%s refused an honest packet from %s: %v", casefile.Name(p.slot), casefile.Name(from), err)
		}
	}
}

// giveUpOnLeavers drops those who have gone. The next slot does so first, and
// the rest have half a second in which to hear of it from that one.
func (p *peer[G, S, I]) giveUpOnLeavers() {
	for _, other := range p.peers {
		if other.presence != gone {
			continue
		}
		if p.now >= other.backAt+time.Second/2 || p.now >= other.backAt && p.slot == (other.slot+1)%len(p.peers) {
			p.session.Drop(other.slot)
		}
	}
}

func (p *peer[G, S, I]) play() []rollback.Packet {
	if p.session.Status() == rollback.StatusResuming {
		return p.session.Poll(p.clock)
	}
	frame := p.nextInput
	if frame == 0 {
		frame = p.session.Frame() + 1
	}
	send, taken := p.session.Tick(p.clock, p.input(p.slot, frame, departures{}))
	if taken {
		p.nextInput = frame + 1
		p.session.SetDelay(p.delay)
	}
	return send
}

// confirm holds a confirmed frame to the offline run.
func (p *peer[G, S, I]) confirm(c rollback.Confirmed[S, I]) {
	if p.progressAt = p.now; p.failure != nil {
		return
	}
	p.tally.Frames = max(p.tally.Frames, int64(c.Frame))
	for _, other := range p.peers {
		if left := p.truth.left; other.presence == gone && p.session.PeerStats(other.slot).DroppedAt == c.Frame {
			left[other.slot] = c.Frame
			if p.truth = p.trial.truth(left); p.failure != nil {
				return
			}
		}
	}
	for slot, got := range c.Inputs {
		if want := p.input(slot, c.Frame, p.truth.left); got != want {
			p.fail(checkInputs, c.Frame, "%s confirmed the input %x for %s, who pressed %x", casefile.Name(p.slot), uint64(got), casefile.Name(slot), uint64(want))
			return
		}
	}
	if !p.truth.holds(c.Frame, c.Checksum) {
		p.differs(checkPeers, p.truth, c.Frame, casefile.Name(p.slot), c.State, casefile.Name(p.slot)+" confirmed a state that the same inputs do not give offline")
		p.failure.Detail = "That peer had not rolled back, so look for what differs between machines.\n"
		if w := p.game; w.backFrom != 0 {
			p.failure.Detail = fmt.Sprintf("That peer's last rollback was from frame %d to %d.\n", w.backFrom, w.backTo)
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
