// Package bot plays the game. A bot reads the State that a player would see
// and answers with the Input that a player would give; it has no other way in.
// It learns a fighter from the rules alone, so it plays any fighter file, and it
// makes the same choices from the same seed on every processor.
package bot

import (
	"math"
	"math/rand/v2"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Level is how well a bot plays.
type Level uint8

// The levels.
const (
	Easy Level = iota
	Normal
	Hard
)

func (l Level) String() string { return [...]string{"easy", "normal", "hard"}[l] }

// skill is what sets the levels apart. All but the frames are chances in 100.
type skill struct {
	reaction   int // frames from something starting to the bot noticing it
	hesitation int // frames that it may waste between two plans
	guard      int // blocks what it notices, and guards between plans
	antiAir    int
	punish     int
	confirm    int // carries a hit on into a combo
	breakThrow int // guesses a throw
	reckless   int // picks an attack that may not reach
}

// People take about 15 frames to react to something that they expect.
func (l Level) skill() skill {
	return [...]skill{
		Easy:   {reaction: 32, hesitation: 26, guard: 35, antiAir: 15, punish: 15, confirm: 15, breakThrow: 5, reckless: 35},
		Normal: {reaction: 23, hesitation: 10, guard: 65, antiAir: 45, punish: 50, confirm: 55, breakThrow: 20, reckless: 15},
		Hard:   {reaction: 16, hesitation: 0, guard: 95, antiAir: 85, punish: 95, confirm: 95, breakThrow: 40, reckless: 3},
	}[l]
}

// Bot is one computer player.
type Bot struct {
	rules  *sim.Rules
	slot   int
	skill  skill
	random rand.PCG
	known  []knowledge // by character

	view
	seen    sighting
	plan    plan
	decided uint32 // the situation that the last one-off choice was made for
	last    sim.Input
	roaming roaming
}

// view is this frame as the bot looks at it.
type view struct {
	state        *sim.State
	me, foe      *sim.Fighter
	foeSlot      int
	knowledge    *knowledge
	foeKnowledge *knowledge
	distance     fixed.Num // between the fighters' centres
}

// sighting is how long the opponent has been doing what they are doing, which
// is all that stands between the bot and knowing it at once.
type sighting struct {
	instance uint16
	action   int // frames since their last move, jump or dash began
	airborne int
	luck     int // rolled once for each of those, so that a chance is not retried every frame
}

// New returns a bot for a slot.
func New(rules *sim.Rules, slot int, seed uint64, level Level) *Bot {
	b := &Bot{rules: rules, slot: slot, skill: level.skill(), known: make([]knowledge, len(rules.Characters))}
	b.random.Seed(seed, 0x6261636b73746570)
	for i := range b.known {
		b.known[i] = study(&rules.Characters[i])
	}
	return b
}

// Input returns what the bot holds for the frame after s. Call it once a frame.
func (b *Bot) Input(s *sim.State) sim.Input {
	b.look(s)
	var in sim.Input
	if s.Phase == sim.Fight {
		b.think()
		in = b.plan.next(b.me.Heading())
	} else {
		b.plan = plan{}
	}
	// A button has to come up before it can go down again.
	if in&b.last&sim.Buttons != 0 && b.plan.stick == 0 {
		in &^= sim.Buttons
		b.plan.repeat()
	}
	b.last = in
	return in
}

func (b *Bot) look(s *sim.State) {
	me := &s.Fighters[b.slot]
	b.view = view{state: s, me: me, knowledge: &b.known[me.Character]}
	foes, nearest := s.Foes(b.slot), int64(math.MaxInt64)
	for slot := range s.Slots() {
		other := &s.Fighters[slot]
		gap := other.Pos.Sub(me.Pos).LenSq()
		if other.Health == 0 {
			gap = math.MaxInt64 - 1
		}
		if foes.Has(slot) && gap < nearest {
			b.foe, b.foeSlot, b.foeKnowledge, nearest = other, slot, &b.known[other.Character], gap
		}
	}
	b.distance = (b.foe.Pos.X - me.Pos.X).Abs()
	b.seen.action++
	b.seen.airborne++
	if b.foe.Instance != b.seen.instance {
		b.seen.instance, b.seen.action = b.foe.Instance, 0
		if b.foe.Stance != sim.Airborne {
			b.seen.luck = b.roll(100)
		}
	}
	if b.foe.Stance != sim.Airborne {
		b.seen.airborne = 0
	}
}

// roll returns a number from 0 to n-1.
func (b *Bot) roll(n int) int { return int(b.random.Uint64() >> 32 * uint64(n) >> 32) }

func (b *Bot) chance(percent int) bool { return b.roll(100) < percent }

// once reports whether this is the first frame of the situation that the bot is in.
func (b *Bot) once() bool {
	situation := uint32(b.me.Instance)<<16 | uint32(b.foe.Instance)<<8&0xff00 | uint32(b.me.Action)
	first := situation != b.decided
	b.decided = situation
	return first
}
