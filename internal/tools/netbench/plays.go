package netbench

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/rollback"
)

// Play is what the two peers play.
type Play string

// The plays. Each has an input delay of 2.
const (
	// Buttons has two bytes of input, which become another random value on one frame in ten.
	Buttons Play = "buttons"
	// Analog has 40 random bits in 8 bytes, which change on five frames of six.
	Analog Play = "analog"
	// Duel is Backstep, with the session that it has online.
	Duel Play = "duel"
)

const delay = 2

// play is a game, and how it is played.
type play[S any, I comparable] struct {
	game   rollback.Game[S, I]
	start  *S
	config rollback.SessionConfig[S, I]
	// newHand returns what gives a slot's next input, each time that one has been taken.
	newHand func(seed, slot int) func(*S) I
	// jumps, if set, reports whether a player would notice that one state has replaced another.
	jumps func(shown, corrected *S) bool
}

type state [1024]byte

// trivial is a game whose step costs nothing, so that what is measured is the library.
type trivial[I rollback.Input] struct{}

func (trivial[I]) Step(s *state, inputs []I, _ int, _ rollback.Pass) {
	mix := binary.LittleEndian.Uint64(s[:])
	binary.LittleEndian.PutUint64(s[:], mix*31+uint64(inputs[0])<<16+uint64(inputs[1]))
}
func (trivial[I]) Copy(dst, src *state)     { *dst = *src }
func (trivial[I]) Checksum(s *state) uint64 { return xxh3.Hash(s[:]) }

// randomPlay has the default session, and inputs that change on so many frames of so many.
func randomPlay[I rollback.Input](changes, frames uint64, bits I) play[state, I] {
	return play[state, I]{game: trivial[I]{}, start: &state{}, newHand: func(seed, slot int) func(*state) I {
		var input I
		random := rand.New(rand.NewPCG(uint64(seed), uint64(slot)))
		return func(*state) I {
			if random.Uint64N(frames) < changes {
				input = I(random.Uint64()) & bits
			}
			return input
		}
	}}
}

func buttons() play[state, uint16] { return randomPlay[uint16](1, 10, 0xffff) }
func analog() play[state, uint64]  { return randomPlay[uint64](5, 6, 1<<40-1) }

type backstep struct {
	rules   *sim.Rules
	scratch sim.Scratch
}

func (b *backstep) Step(s *sim.State, inputs []sim.Input, _ int, _ rollback.Pass) {
	sim.Step(b.rules, s, inputs, &b.scratch)
}
func (*backstep) Copy(dst, src *sim.State)     { src.CopyTo(dst) }
func (*backstep) Checksum(s *sim.State) uint64 { return s.Checksum() }

// Tuning is the settings of a duel's session.
type Tuning struct {
	Window      int
	Ease, Amend bool
}

// Online is the tuning that the game has.
func Online() Tuning { return Tuning{Window: party.Window, Ease: true, Amend: true} }

func duelPlay(tuning Tuning, recorded Recorded) play[sim.State, sim.Input] {
	rules, setup := content.Builtin(), sim.Duel(0, 1)
	setup.RoundsToWin = 99
	start, err := sim.NewState(rules, setup)
	must(err)
	p := play[sim.State, sim.Input]{game: &backstep{rules: rules}, start: start}
	p.config.Window, p.config.Ease = tuning.Window, tuning.Ease
	if tuning.Amend {
		p.config.Amend = func(s, before *sim.State, inputs []sim.Input) bool { return sim.Amend(rules, s, before, inputs) }
	}
	p.newHand = func(seed, slot int) func(*sim.State) sim.Input {
		if len(recorded) > 0 {
			return recorded.newHand(seed, slot)
		}
		return bot.New(rules, slot, uint64(2*seed+slot), bot.Hard).Input
	}
	p.jumps = func(shown, corrected *sim.State) bool {
		for slot := range shown.Slots() {
			was, is := &shown.Fighters[slot], &corrected.Fighters[slot]
			body := rules.Characters[is.Character].Bodies[sim.Standing].Pushbox
			if is.Health > was.Health || is.Pos.Sub(was.Pos).Len() > body.Max.X-body.Min.X {
				return true
			}
		}
		return false
	}
	return p
}
