package match

import (
	"math/rand/v2"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// maxRefereedFrames ends a match that nobody is trying to win.
	maxRefereedFrames = 30 * 60 * sim.FrameRate
	// startWait is the longest that a player who is not ready holds up the first frame.
	startWait = 10 * time.Second
)

// refereeMatch is the server's side of one match.
type refereeMatch struct {
	game
	room      *refereeRoom
	call      call
	referee   *rollback.Referee[sim.State, carried]
	programme programme
	origin    time.Time // the referee's time 0
	running   bool
	endedAt   time.Time
}

func newRefereeMatch(r *refereeRoom) (*refereeMatch, error) {
	setup, epoch := r.setup(), r.table.Epoch+1
	setup.Seed = rand.Uint32()
	state, err := sim.NewState(r.options.Rules, setup)
	if err != nil {
		return nil, err
	}
	m := &Match{options: &r.options, setup: setup, limit: r.lastFrame(), shared: r.archive != nil}
	f := &refereeMatch{game: game{match: m}, room: r, origin: r.now}
	config := rollback.RefereeConfig[sim.State, carried]{
		Players: len(setup.Players), Epoch: uint16(epoch), DroppedInput: carried(sim.Gone), OnConfirm: f.settled,
		// One frame of Gone would take a fighter out of harm's way.
		CleanInput: func(in carried) carried { return carried(sim.Input(in).Clean() &^ sim.Gone) },
	}
	for _, c := range r.players {
		m.names = append(m.names, c.hello.Name)
	}
	config.Bots = make([]func(*sim.State) carried, config.Players)
	for i, cpu := range r.table.Format.Bots {
		slot := len(r.players) + i
		player := bot.New(r.options.Rules, slot, uint64(setup.Seed)+uint64(slot), cpu.Level)
		config.Bots[slot] = func(s *sim.State) carried { return carried(player.Input(s)) }
		m.names = append(m.names, botName)
	}
	if f.referee, err = rollback.NewReferee(&f.game, state, config); err != nil {
		return nil, err
	}
	if err := m.record(state); err != nil {
		return nil, err
	}
	f.call = call{Epoch: epoch, Seal: config.Epoch, Setup: setup, Names: m.names, Replay: f.file()}
	f.programme = programme{source: f.referee, view: view{Epoch: epoch, Seal: config.Epoch, Seats: config.Players, Setup: setup, Names: m.names}}
	r.table.Epoch, r.stale = epoch, true
	for _, c := range r.players {
		c.wish = settledBy(epoch, setup, c.seat)
		c.send(message{Call: &f.call})
	}
	return f, nil
}

// file gives the recording its place in the archive. The match goes on without one.
func (f *refereeMatch) file() (path string) {
	if f.room.archive == nil {
		return ""
	}
	path, file, err := f.room.archive(f.room.room.Title(), f.room.room.Public())
	if f.match.tape.note(err); err != nil {
		return ""
	}
	f.match.tape.spool(path, file)
	return path
}

func (f *refereeMatch) settled(c rollback.Confirmed[sim.State, carried]) {
	if f.match.confirm(c.State, f.unpack(c.Inputs), c.Checksum) {
		f.referee.EndAt(c.Frame)
		f.endedAt = f.room.now
	}
}

func (f *refereeMatch) clock() time.Duration { return f.room.now.Sub(f.origin) }

func (f *refereeMatch) receive(seat int, packet netp2p.Packet) (ours bool) {
	return f.referee.Receive(f.clock()-time.Since(packet.At), seat, packet.Data) == nil
}

func (f *refereeMatch) readmit(c *contestant) error {
	again := f.call
	again.Seal, again.Again = c.hello.Seal, true
	c.wish = settledBy(again.Epoch, again.Setup, c.seat)
	c.send(message{Call: &again})
	return f.referee.Readmit(c.seat, again.Seal)
}

// tick settles a frame, and returns what spectators can be shown.
func (f *refereeMatch) tick() *programme {
	tick := f.referee.Poll
	if f.running = f.running || f.referee.Ready() || f.clock() > startWait; f.running {
		tick = f.referee.Tick
	}
	for _, packet := range tick(f.clock()) {
		_ = f.room.players[packet.To].link.Send(packet.Data) // listen notices a link that has ended
	}
	if f.endedAt.IsZero() {
		return &f.programme
	}
	// The record does not wait for a player who is slow to hear of it.
	f.close()
	return nil
}

// over reports whether the players have the result, or have had their chance.
func (f *refereeMatch) over() bool {
	return f.referee.Status() == rollback.StatusDone || !f.endedAt.IsZero() && f.room.now.Sub(f.endedAt) > f.room.options.timeout()
}

// close completes the recording and the spectators' feed. Only the first call does anything.
func (f *refereeMatch) close() {
	m, log := f.match, f.room.log
	if m.recorder == nil {
		return
	}
	f.room.gallery.finish(&f.programme)
	m.endRecording()
	at, state := f.referee.Checkpoint()
	log.Info("refereed", "mode", state.Mode.String(), "frames", at.Frame, "checksum", report.Checksum(m.checksum), "decided", state.Phase == sim.Over)
	if m.tape.err != nil {
		log.Warn("a refereed match was not recorded in full", "why", m.tape.err)
	}
}
