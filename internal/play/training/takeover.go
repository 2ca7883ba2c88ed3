package training

import (
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Rival is who plays the other slots of a replay that has been taken over.
type Rival int

// The rivals.
const (
	Recorded Rival = iota
	EasyRival
	NormalRival
	HardRival
	MasterRival
)

// RivalNames names each Rival.
var RivalNames = []string{"The recording", "CPU, easy", "CPU, normal", "CPU, hard", "CPU, master"}

// ReadyFrames is how long a takeover holds still before each try, for the
// player to find the keys.
const ReadyFrames = 30

// Takeover plays on from a frame of a replay, with the player in one slot.
type Takeover struct {
	// Slot and Rival apply from the next Retry.
	Slot  int
	Rival Rival
	// OnStep, if set, is told of every step.
	OnStep func(*sim.State, []sim.Event)

	replay                 *replay.Replay
	from                   int
	start, state, previous sim.State
	scratch                sim.Scratch

	slot, frame, waiting, tries int
	bots                        [sim.MaxPlayers]*bot.Bot
	inputs                      [sim.MaxPlayers]sim.Input
}

// TakeOver starts from where a cursor on the replay is, and leaves it there.
func TakeOver(r *replay.Replay, at *replay.Cursor, slot int, rival Rival) *Takeover {
	t := &Takeover{Slot: slot, Rival: rival, replay: r, from: at.Frame()}
	at.State().CopyTo(&t.start)
	t.Retry()
	return t
}

// Retry goes back to the frame that was taken over.
func (t *Takeover) Retry() {
	t.start.CopyTo(&t.state)
	t.start.CopyTo(&t.previous)
	t.slot, t.frame, t.waiting, t.bots = t.Slot, t.from, ReadyFrames, [sim.MaxPlayers]*bot.Bot{}
	t.tries++
	for slot := range t.state.Slots() {
		if slot != t.slot && t.Rival != Recorded {
			t.bots[slot] = bot.New(t.replay.Rules, slot, uint64(t.tries*sim.MaxPlayers+slot), bot.Level(t.Rival-EasyRival))
		}
	}
}

// Tick plays a frame, or waits one.
func (t *Takeover) Tick(in sim.Input) {
	if t.waiting > 0 {
		t.waiting--
		return
	}
	t.frame++
	for slot := range t.state.Slots() {
		switch {
		case slot == t.slot:
			t.inputs[slot] = in
		case t.bots[slot] != nil:
			t.inputs[slot] = t.bots[slot].Input(&t.state)
		case t.frame <= t.replay.Last():
			// Somebody who left the real match stays, and stands still, in this one.
			t.inputs[slot] = t.replay.AppendInputs(make([]sim.Input, 0, sim.MaxPlayers), t.frame)[slot] &^ sim.Gone
		default:
			t.inputs[slot] = 0
		}
	}
	t.state.CopyTo(&t.previous)
	sim.Step(t.replay.Rules, &t.state, t.inputs[:t.state.Players], &t.scratch)
	if t.OnStep != nil {
		t.OnStep(&t.state, t.scratch.Events())
	}
}

// State returns the state to draw.
func (t *Takeover) State() *sim.State { return &t.state }

// Previous returns the state a frame before State.
func (t *Takeover) Previous() *sim.State { return &t.previous }

// Waiting returns the frames left before this try begins.
func (t *Takeover) Waiting() int { return t.waiting }

// Tries counts the tries, this one included.
func (t *Takeover) Tries() int { return t.tries }

// Spent reports whether the rival is the recording, and it has run out.
func (t *Takeover) Spent() bool { return t.Rival == Recorded && t.frame >= t.replay.Last() }
