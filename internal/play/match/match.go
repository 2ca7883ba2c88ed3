package match

import (
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// Frame is the time from one tick to the next at a pace of 1.
const Frame = time.Second / sim.FrameRate

// Match is one fight, local or online: a screen need not know which. Slots
// count from 0. The states that it returns must not be changed, and are valid
// until the next Tick or Party.Poll.
type Match struct {
	// OnStep, if set, is called after every step with the new state and the
	// step's events. If the state's Frame has been seen before, a rollback has
	// replaced that frame, and each later one follows.
	OnStep func(state *sim.State, events []sim.Event)

	options *Options
	setup   sim.Setup
	names   []string
	limit   int // the last frame, or 0
	local   sim.Slots
	bots    [sim.MaxPlayers]*bot.Bot
	scratch sim.Scratch
	driver  driver

	tape     *tape
	shared   bool // the peers may need the recording, even if it has no file
	recorder *replay.Writer
	checksum uint64 // of the confirmed frame

	// Under a referee.
	repairs  []Desync
	watchURL string

	over   bool
	result Result
	err    error
}

// driver is what differs between a local match, an online one and one that is watched.
type driver interface {
	tick(now time.Time, people []sim.Input) (consumed bool)
	states() (previous, current, confirmed *sim.State)
	pace() float64
	stats() Stats
	// quit ends the match, because this player is leaving it.
	quit()
}

// Stats is how a match's connection is doing. With several peers, each figure
// is the worst of theirs.
type Stats struct {
	rollback.Stats
	Online bool
	// Depth is how many frames the last tick stepped again, and Ahead is how
	// many now rest on guesses.
	Depth, Ahead int
	RTT, Jitter  time.Duration
	Route        string // "direct", "relay" or "referee"
	// The peer in SilentSlot has not been heard for Silent, and is given up on
	// after Remaining more. Under a referee it is the referee who is silent.
	Silent, Remaining time.Duration
	SilentSlot        int
}

// record starts the recording from a state, in memory.
func (m *Match) record(start *sim.State) (err error) {
	m.checksum, m.tape = start.Checksum(), &tape{}
	header := replay.Header{Rules: m.options.Rules, Setup: m.setup, Names: m.names, Date: time.Now()}
	if start.Frame > 0 {
		header.Start = start
	}
	if m.shared || m.options.Recordings != nil {
		m.tape.bytes = make([]byte, 0, tapeBytes)
	}
	if m.recorder, err = replay.NewWriter(m.tape, header); err != nil {
		return fmt.Errorf("starting the recording: %w", err)
	}
	return nil
}

// file gives the recording its file, which is a new one unless it is named.
func (m *Match) file(again string) {
	if m.options.Recordings != nil {
		m.options.Recordings.spool(m.tape, time.Now(), again)
	}
}

// Tick runs one frame. It takes an input for each person at this machine, in
// the order of their slots; bots need none. If the inputs were not consumed,
// keep any latched presses for the next tick. Once the match is Over it does
// nothing.
func (m *Match) Tick(now time.Time, people []sim.Input) (consumed bool) {
	return !m.over && m.driver.tick(now, people)
}

// step is the one way in which any frame is made.
func (m *Match) step(state *sim.State, inputs []sim.Input) {
	if m.options.Step != nil {
		m.options.Step(m.options.Rules, state, inputs, &m.scratch)
	} else {
		sim.Step(m.options.Rules, state, inputs, &m.scratch)
	}
	if m.OnStep != nil {
		m.OnStep(state, m.scratch.Events())
	}
}

// confirm takes a frame that can no longer change, and reports whether it is the last.
func (m *Match) confirm(state *sim.State, inputs []sim.Input, checksum uint64) (last bool) {
	m.checksum = checksum
	m.tape.note(m.recorder.Append(inputs, checksum, state))
	return state.Phase == sim.Over || int(state.Frame) == m.limit
}

// endRecording completes the file. Only the first call does anything.
func (m *Match) endRecording() {
	if m.recorder != nil {
		m.tape.note(m.recorder.End())
		m.tape.close()
		m.recorder = nil
	}
}

// finish settles the result.
func (m *Match) finish(desync *Desync, err error) {
	m.endRecording()
	final, stats := m.Confirmed(), m.Stats()
	m.over, m.err = true, err
	m.result = Result{
		Frames: int(final.Frame), Checksum: report.Checksum(m.checksum), Winners: []int{}, Desync: desync,
		Ticks: stats.Ticks, StalledTicks: stats.StalledTicks,
		Rollbacks: stats.Rollbacks, MaxRollback: stats.MaxRollback,
		RTTMillis: float64(stats.RTT.Microseconds()/100) / 10, Route: stats.Route,
		Repairs: m.repairs, WatchURL: m.watchURL,
		Decided:   final.Phase == sim.Over && desync == nil,
		Recording: m.tape.name, RecordingErr: m.tape.err,
	}
	for slot := range final.Slots() {
		if m.result.Decided && final.Winners.Has(slot) {
			m.result.Winners = append(m.result.Winners, slot+1)
		}
	}
	if len(m.result.Winners) > 0 {
		m.result.Winner = new(m.result.Winners[0])
	}
	if m.options.OnResult != nil {
		m.options.OnResult(m.result)
	}
}

// Close gives up a match that is not Over, and completes its recording. Online,
// that leaves the party.
func (m *Match) Close() {
	if !m.over {
		m.driver.quit()
	}
}

// Rules returns what the match is played by.
func (m *Match) Rules() *sim.Rules { return m.options.Rules }

// Setup returns what was chosen for the match.
func (m *Match) Setup() sim.Setup { return m.setup }

// Names returns each slot's name, as plain text. A name may be empty.
func (m *Match) Names() []string { return m.names }

// Local returns the slots that are this machine's: none for a spectator.
func (m *Match) Local() sim.Slots { return m.local }

// State returns the newest frame, which online may rest on guesses.
func (m *Match) State() *sim.State {
	_, current, _ := m.driver.states()
	return current
}

// Previous returns the state to interpolate from: the frame before State, or
// State itself if the last tick made no new frame.
func (m *Match) Previous() *sim.State {
	previous, current, _ := m.driver.states()
	if m.over {
		return current
	}
	return previous
}

// Confirmed returns the newest frame that no rollback can change. Announce a
// KO or a winner from this one.
func (m *Match) Confirmed() *sim.State {
	_, _, confirmed := m.driver.states()
	return confirmed
}

// Checksum returns the checksum of Confirmed.
func (m *Match) Checksum() uint64 { return m.checksum }

// Pace returns how fast to run, close to 1: multiply the time that goes into
// the frame accumulator by it.
func (m *Match) Pace() float64 { return m.driver.pace() }

// Stats returns the figures so far.
func (m *Match) Stats() Stats { return m.driver.stats() }

// Over reports whether the match has ended, however it did.
func (m *Match) Over() bool { return m.over }

// Result returns the result of a match that is Over.
func (m *Match) Result() Result { return m.result }

// Err returns what cut the match short: a *Desync, a *NetworkError or nil.
func (m *Match) Err() error { return m.err }
