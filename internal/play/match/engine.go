package match

import (
	"io"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/report"
)

// Driver is what differs between a local match and an online one.
type Driver interface {
	Tick(now time.Time, people []sim.Input) (consumed bool)
	States() (previous, current, confirmed *sim.State)
	Pace() float64
	Stats() Stats
	// Quit ends the match, because this player is leaving it.
	Quit()
}

// Engine is a Match as its Driver sees it. Screens get only the Match.
type Engine struct {
	Match *Match
	// Bots are, by slot, those that play on this machine.
	Bots [sim.MaxPlayers]*bot.Bot
	// Recorder is nil until Record.
	Recorder *recorder.Recorder[sim.State, sim.Input]

	scratch sim.Scratch
}

// NewEngine makes a match. The local slots are this machine's.
func NewEngine(options *Options, setup sim.Setup, names []string, local sim.Slots, driver Driver) *Engine {
	return &Engine{Match: &Match{options: options, setup: setup, names: names, local: local, driver: driver}}
}

// Record starts the recording from a state. It fills in what the match knows of the
// config. Online is as in [replay.Header].
func (e *Engine) Record(date time.Time, first *sim.State, config recorder.Config, online []int) {
	m := e.Match
	config.Date, config.Store, config.Background = date, m.options.Recordings, m.options.Background
	e.Recorder = recorder.New(config, func(out io.Writer, frame int, state *sim.State) (recorder.Writer[sim.State, sim.Input], error) {
		header := replay.Header{Rules: m.options.Rules, Setup: m.setup, Names: m.names, Date: date, Online: online}
		if frame > 0 {
			header.Start = state
		}
		return replay.NewWriter(out, header)
	})
	e.Skip(first)
}

// Skip goes on from a state that does not follow the last.
func (e *Engine) Skip(state *sim.State) {
	e.Match.checksum = state.Checksum()
	e.Recorder.Begin(int(state.Frame), state)
}

// Repaired adds to the match's Repairs.
func (e *Engine) Repaired(repair Desync) { e.Match.repairs = append(e.Match.repairs, repair) }

// SetWatchURL sets that of the Result.
func (e *Engine) SetWatchURL(url string) { e.Match.result.WatchURL = url }

// Input returns a local slot's input: its bot's, or else the first of people's.
// Opposite directions cancel here, so that they do so alike online and off.
func (e *Engine) Input(slot int, state *sim.State, people []sim.Input) (in sim.Input, rest []sim.Input) {
	if e.Bots[slot] != nil {
		in = e.Bots[slot].Input(state)
	} else if len(people) > 0 {
		in, people = people[0], people[1:]
	}
	return in.Clean() &^ sim.Gone, people
}

// Step is the one way in which any frame is made.
func (e *Engine) Step(state *sim.State, inputs []sim.Input) {
	m := e.Match
	if m.options.Step != nil {
		m.options.Step(m.options.Rules, state, inputs, &e.scratch)
	} else {
		sim.Step(m.options.Rules, state, inputs, &e.scratch)
	}
	if m.OnStep != nil {
		m.OnStep(state, e.scratch.Events())
	}
}

// Amend is sim.Amend, for a match that sim.Step makes.
func (e *Engine) Amend(state, before *sim.State, inputs []sim.Input) bool {
	return e.Match.options.Step == nil && sim.Amend(e.Match.options.Rules, state, before, inputs)
}

// Confirm takes a frame that can no longer change, and reports whether the rules end there.
func (e *Engine) Confirm(state *sim.State, inputs []sim.Input, checksum uint64) (last bool) {
	e.Match.checksum = checksum
	e.Recorder.Append(inputs, checksum, state)
	return state.Phase == sim.Over
}

// Finish makes the match Over, and closes its recording.
func (e *Engine) Finish(desync *Desync, err error) {
	e.Recorder.Close()
	m := e.Match
	final, stats := m.Confirmed(), m.Stats()
	stats.Silent = 0
	m.over, m.err, m.stats, m.checksum = true, err, stats, final.Checksum()
	m.result = Result{
		Frames: int(final.Frame), Checksum: report.Checksum(m.checksum), Winners: []int{}, Desync: desync,
		Ticks: stats.Ticks, StalledTicks: stats.StalledTicks, Freezes: stats.Freezes, Players: m.names,
		Rollbacks: stats.Rollbacks, MaxRollback: stats.MaxRollback,
		RTTMillis: float64(stats.RTT.Microseconds()/100) / 10, Route: stats.Route, Transport: stats.Transport,
		Repairs: m.repairs, WatchURL: m.result.WatchURL,
		Decided: final.Phase == sim.Over && desync == nil,
	}
	for slot := range final.Slots() {
		if m.result.Decided && final.Winners.Has(slot) {
			m.result.Winners = append(m.result.Winners, slot+1)
		}
	}
	if len(m.result.Winners) > 0 {
		m.result.Winner = new(m.result.Winners[0])
	}
}

// Report adds to the result what has become of the recording, and calls OnResult.
// It follows Finish once the Recorder has finished, or has had its time.
func (e *Engine) Report() recorder.Saved {
	m, saved := e.Match, e.Recorder.Saved()
	m.result.Parts, m.result.RecordingErr = saved.Files, saved.Err
	if len(saved.Files) > 0 {
		m.result.Recording = saved.Files[len(saved.Files)-1]
	}
	if m.result.Desync != nil {
		m.result.Desync.Folder = saved.Folder
	}
	if m.options.OnResult != nil {
		m.options.OnResult(m.result)
	}
	return saved
}
