// Package match is one fight as a screen sees it, and the driver of a fight on one
// machine. It joins the simulation, the recording and the bots, so that the
// window, a headless bot and the tests all run the same code. Package netplay
// drives the same Match online.
//
// A Match belongs to one goroutine, which passes in the time. The package draws
// nothing, reads no device and knows of no network.
package match

import (
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// Frame is the time from one tick to the next at a pace of 1.
const Frame = time.Second / sim.FrameRate

// Match is one fight, local or online: a screen need not know which. Slots
// count from 0. The states that it returns must not be changed, and are valid
// until the next Tick, or Poll of its party.
type Match struct {
	// OnStep, if set, is called after every step with the new state and the
	// step's events. If the state's Frame has been seen before, a rollback has
	// replaced that frame, and each later one follows.
	OnStep func(state *sim.State, events []sim.Event)

	options  *Options
	setup    sim.Setup
	names    []string
	local    sim.Slots
	driver   Driver
	checksum uint64 // of the confirmed frame
	repairs  []Desync

	over   bool
	stats  Stats // at the end
	result Result
	err    error
}

// Every link in a refereed room has RouteReferee, and a local match RouteDirect.
// Package routes names the others.
const (
	RouteDirect  = "direct"
	RouteReferee = "referee"
)

// What carries an online match, which RouteReferee does not say.
const (
	TransportWebRTC    = "webrtc"
	TransportWebSocket = "websocket"
)

// Stats is how a match's connection is doing. With several peers, each figure
// is the worst of theirs.
type Stats struct {
	rollback.Stats
	Online  bool
	Freezes int // runs of stalled ticks
	// Depth is how many frames the last tick stepped again, and Ahead is how
	// many now rest on guesses.
	Depth, Ahead     int
	RTT, Jitter      time.Duration
	Route, Transport string
	Slow             bool // packets are queueing on the link
	// The peer in SilentSlot has not been heard for Silent, and is given up on
	// after Remaining more. Under a referee it is the referee who is silent.
	Silent, Remaining time.Duration
	SilentSlot        int
}

// Tick runs one frame. It takes an input for each person at this machine, in
// the order of their slots; bots need none. If the inputs were not consumed,
// keep any latched presses for the next tick. Once the match is Over it does
// nothing.
func (m *Match) Tick(now time.Time, people []sim.Input) (consumed bool) {
	return !m.over && m.driver.Tick(now, people)
}

// Close gives up a match that is not Over, and completes its recording. Online,
// that leaves the party.
func (m *Match) Close() {
	if !m.over {
		m.driver.Quit()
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
	_, current, _ := m.driver.States()
	return current
}

// Previous returns the state to interpolate from: the frame before State, or
// State itself if the last tick made no new frame.
func (m *Match) Previous() *sim.State {
	previous, current, _ := m.driver.States()
	if m.over {
		return current
	}
	return previous
}

// Confirmed returns the newest frame that no rollback can change. Announce a
// KO or a winner from this one.
func (m *Match) Confirmed() *sim.State {
	_, _, confirmed := m.driver.States()
	return confirmed
}

// Checksum returns the checksum of Confirmed.
func (m *Match) Checksum() uint64 { return m.checksum }

// Pace returns how fast to run, close to 1: multiply the time that goes into
// the frame accumulator by it.
func (m *Match) Pace() float64 { return m.driver.Pace() }

// Stats returns the figures so far.
func (m *Match) Stats() Stats {
	if m.over {
		return m.stats
	}
	return m.driver.Stats()
}

// Repairs returns the first few times that a referee has had to replace this
// game's state. Each has the frame of the referee's state, and the fields in
// which ours differed.
func (m *Match) Repairs() []Desync { return m.repairs }

// Over reports whether the match has ended, however it did.
func (m *Match) Over() bool { return m.over }

// Result returns the result of a match that is Over. Online, what it says of files
// is filled in a moment later, before Options.OnResult.
func (m *Match) Result() Result { return m.result }

// Leaders returns who has won or, in a match that was stopped, who had the best score
// and then the most health. In a draw it is nobody.
func (m *Match) Leaders() (leaders sim.Slots) {
	final := m.Confirmed()
	if final.Phase == sim.Over {
		return final.Winners
	}
	best := -1
	for slot, f := range final.Slots() {
		switch standing := final.Score(slot)*2000 + 1000*max(int(f.Health), 0)/int(m.Rules().Characters[f.Character].Health); {
		case standing > best:
			best, leaders = standing, 1<<slot
		case standing == best:
			leaders |= 1 << slot
		}
	}
	if leaders == 1<<final.Players-1 {
		return 0
	}
	return leaders
}

// Err returns what cut the match short: a *Desync, a *failure.Failure or nil.
func (m *Match) Err() error { return m.err }

// Way is Route, with the transport too where that is news to a player.
func (s Stats) Way() string {
	if s.Route == RouteReferee && s.Transport == TransportWebSocket {
		return "referee, websocket"
	}
	return s.Route
}
