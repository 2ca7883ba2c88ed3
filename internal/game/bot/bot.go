// Package bot plays the game. A bot reads the State that a player would see
// and answers with the Input that a player would give; it has no other way in.
// It learns a fighter from the rules alone, so it plays any fighter file, and it
// makes the same choices from the same seed on every processor.
//
// What has one right answer, such as a punish, is worked out (react.go). What is a
// guess is drawn from learned odds (policy.go), which take in the opponent's habits.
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
	Master
)

func (l Level) String() string { return [...]string{"easy", "normal", "hard", "master"}[l] }

// skill is what sets the levels apart. All but the frames are chances in 100.
type skill struct {
	reaction   int // frames from something starting to the bot noticing it
	hesitation int // frames that it may waste between two plans
	guard      int // blocks what it notices, and guards between plans
	antiAir    int
	punish     int
	confirm    int  // carries a hit on into a combo
	reckless   int  // picks an attack that may not reach
	focus      int  // how closely it keeps to the learned odds; at 0 it picks anything
	readFocus  int  // the same, against someone who keeps making one kind of attack
	learns     bool // from the opponent's habits and its own fortunes
}

// People take about 15 frames to react to something that they expect.
func (l Level) skill() skill {
	return [...]skill{
		Easy:   {reaction: 32, hesitation: 26, guard: 35, antiAir: 15, punish: 15, confirm: 15, reckless: 35, focus: 25, readFocus: 25},
		Normal: {reaction: 24, hesitation: 10, guard: 65, antiAir: 45, punish: 50, confirm: 55, reckless: 10, focus: 45, readFocus: 60, learns: true},
		Hard:   {reaction: 20, guard: 94, antiAir: 72, punish: 82, confirm: 60, focus: 70, readFocus: 110, learns: true},
		Master: {reaction: 16, guard: 100, antiAir: 100, punish: 100, confirm: 100, focus: 110, readFocus: 110, learns: true},
	}[l]
}

// Bot is one computer player.
type Bot struct {
	rules  *sim.Rules
	slot   int
	skill  skill
	random rand.PCG
	known  []knowledge // by character

	choice   Choice
	watch    func(*Choice)
	habits   habits
	fortunes fortunes

	view
	seen    sighting
	plan    plan
	asked   uint16 // a bit for each situation for which Bot.once has returned true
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

// sighting is what the bot has seen and for how long, which is all that stands
// between it and knowing a thing at once. Its counts are of frames.
type sighting struct {
	glimpses [64]glimpse // a ring
	now      int
	nothing  glimpse
	action   int // since the opponent's last move, jump or dash began
	airborne int
	luck     int // rolled once for each of those, so that a chance is not retried every frame
	down     int // since they fell, or 0 once they are seen to be up

	foeHeld, meHeld, meFree, snapped int // since each was last so

	// As they were on the last frame. All but foeCombo are the bot's own.
	combo, foeCombo, hitstop uint8
	instance                 uint16
	doing                    sim.Action
}

// New returns a bot for a slot.
func New(rules *sim.Rules, slot int, seed uint64, level Level) *Bot {
	b := &Bot{rules: rules, slot: slot, skill: level.skill(), known: make([]knowledge, len(rules.Characters))}
	b.choice.Options = make([]Option, 0, 96)
	b.random.Seed(seed, 0x6261636b73746570)
	for i := range b.known {
		b.known[i] = study(&rules.Characters[i])
	}
	b.Follow(Learned())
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
	b.see()
}

// see takes this frame's glimpse, and learns from the one that has now sunk in.
func (b *Bot) see() {
	seen, foe := &b.seen, b.foe
	since := func(frames *int, so bool) {
		if *frames++; so {
			*frames = 0
		}
	}
	began := foe.Instance != seen.glimpses[seen.now].instance
	since(&seen.action, began)
	if began && foe.Stance != sim.Airborne {
		seen.luck = b.roll(100)
	}
	since(&seen.airborne, foe.Stance != sim.Airborne)
	since(&seen.foeHeld, held(foe.Action))
	since(&seen.meHeld, held(b.me.Action))
	since(&seen.meFree, !held(b.me.Action))
	since(&seen.snapped, b.me.Action == sim.Rewind)
	since(&seen.down, foe.Action != sim.Knockdown && (seen.down == 0 || stunned(foe.Action) || !held(b.noticed(0).action)))

	in := context(zoneOf(b.gap()))
	if seen.foeHeld < riseFrames {
		in = theyRise
	} else if seen.meHeld < riseFrames {
		in = weRise
	}
	seen.now = (seen.now + 1) % len(seen.glimpses)
	seen.glimpses[seen.now] = glimpse{
		action: foe.Action, stance: foe.Stance, move: foe.Move, instance: foe.Instance, context: in,
		slot: b.foeSlot, canSnap: stunned(foe.Action) && foe.CanBackstep(b.rules), inCombo: b.me.Action == sim.Hitstun || b.me.Action == sim.Juggled,
	}
	if b.skill.learns && b.state.Phase == sim.Fight {
		if was, now := b.noticed(1), b.noticed(0); was != now {
			b.habits.learn(was, now, b.foeKnowledge)
		}
		if won, lost := seen.foeCombo == 0 && foe.Combo > 0, seen.combo == 0 && b.me.Combo > 0; won != lost {
			b.fortunes.settle(won, b.state.Frame)
		}
	}
	// A blow shows in its hitstop, even one that leaves the action as it was.
	if b.me.Instance != seen.instance || b.me.Action != seen.doing || held(b.me.Action) && b.me.Hitstop > seen.hitstop {
		b.asked = 0
	}
	seen.combo, seen.foeCombo, seen.instance, seen.doing, seen.hitstop = b.me.Combo, foe.Combo, b.me.Instance, b.me.Action, b.me.Hitstop
}

// noticed returns the latest glimpse that the bot has had time to take in, or an
// earlier one. Of an opponent whom it was not watching then, it knows nothing.
func (b *Bot) noticed(earlier int) *glimpse {
	ring := &b.seen.glimpses
	if g := &ring[(b.seen.now+len(ring)-b.skill.reaction-earlier)%len(ring)]; g.slot == b.foeSlot {
		return g
	}
	return &b.seen.nothing
}

// roll returns a number from 0 to n-1.
func (b *Bot) roll(n int) int { return int(b.random.Uint64() >> 32 * uint64(n) >> 32) }

func (b *Bot) chance(percent int) bool { return b.roll(100) < percent }

// once reports whether this is the first frame on which the bot has been asked a
// kind of question, since its fighter last began something or was last touched.
func (b *Bot) once(kind situation) bool {
	first := b.asked>>kind&1 == 0
	b.asked |= 1 << kind
	return first
}

// Name is what a bot is called in a match and in its recording.
const Name = "CPU"
