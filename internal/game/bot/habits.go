package bot

import "github.com/backstep-game/backstep/internal/game/sim"

// glimpse is the opponent on one frame. The bot learns of it a reaction later.
type glimpse struct {
	action   sim.Action
	stance   sim.Stance
	move     uint8
	instance uint16
	context  context
	slot     int
	canSnap  bool
	inCombo  bool // the bot was
}

// context is a kind of moment in which a player tends to do the same thing.
type context uint8

const (
	adjacent context = iota
	middling
	distant
	theyRise // out of a guard, a hit or a fall
	weRise
	theyReel // and could escape
	anywhere // counts attacks alone
	contextCount
)

// deed is a kind of thing that a player does.
type deed uint8

const (
	strikes deed = iota
	strikesLow
	strikesHigh
	throws
	shoots
	reverses
	jumps
	approaches
	waits
	snaps
	deedCount
)

var deedOf = [roleCount]deed{
	quickLow: strikesLow, slowLow: strikesLow, overhead: strikesHigh, plainThrow: throws, commandThrow: throws,
	shot: shoots, beam: shoots, trap: shoots, echo: shoots, reversal: reverses, armoured: reverses, super: reverses,
}

// habits counts an opponent's deeds in each context. Recent ones weigh more.
type habits struct {
	counts [contextCount][deedCount]int16
	idle   int // frames for which they have been free and done nothing
}

func (h *habits) add(in context, did deed) {
	for i, n := range h.counts[in] {
		h.counts[in][i] = n - n/7
	}
	h.counts[in][did] += 100
}

// in returns 0 if there is no habit in a context, or else says which deed, and how surely.
func (h *habits) in(c context) int {
	var total, most int16
	favourite := 0
	for did, n := range h.counts[c] {
		if total += n; n > most {
			most, favourite = n, did
		}
	}
	if most < 150 || most < total*2/5 {
		return 0
	}
	return 1 + 2*favourite + count(most > 240 && most > total*2/3)
}

// isSure reports whether what in has returned is a habit beyond doubt.
func isSure(habit int) bool { return habit > 0 && habit%2 == 0 }

// learn counts what the opponent did between two frames.
func (h *habits) learn(was, now *glimpse, knowledge *knowledge) {
	if stunned(was.action) && was.canSnap && !stunned(now.action) {
		h.add(theyReel, [2]deed{waits, snaps}[count(now.action == sim.Escape)])
	}
	if now.instance == was.instance {
		h.wait(now)
		return
	}
	h.idle = 0
	switch {
	case now.inCombo:
	case now.action == sim.Attack && now.stance != sim.Airborne:
		did := deedOf[knowledge.entries[now.move].role]
		h.add(was.context, did)
		h.add(anywhere, did)
	case now.action == sim.JumpSquat:
		h.add(was.context, jumps)
		h.add(anywhere, jumps)
	case now.action == sim.DashForward:
		h.add(was.context, approaches)
	case now.action == sim.Rewind:
		h.add(was.context, snaps)
	}
}

// wait counts doing nothing, once that has gone on long enough to be a choice.
func (h *habits) wait(now *glimpse) {
	if now.action > sim.Crouch {
		h.idle = 0
		return
	}
	h.idle++
	if now.context == theyRise && h.idle == riseFrames-1 || h.idle%36 == 0 {
		h.add(now.context, [2]deed{waits, approaches}[count(now.action == sim.Walk)])
	}
}

func stunned(action sim.Action) bool {
	return action == sim.Blockstun || action == sim.Hitstun || action == sim.Juggled
}

// held reports whether a fighter is in something that they will rise out of.
func held(action sim.Action) bool {
	return stunned(action) || action == sim.Knockdown || action == sim.Wakeup
}

// riseFrames is how long after that they still count as rising.
const riseFrames = 10

// context returns the one whose habits matter in a situation.
func (b *Bot) context(at situation) context {
	switch at {
	case foeDown, foeHeld:
		return theyRise
	case afterBlock, afterHit, waking, down, inCombo, inGuard:
		return weRise
	case weHit, weWereBlocked:
		return theyReel
	}
	return context(zoneOf(b.gap()))
}

// biasScale is the steps of a bias to one of a score, and mostBias its limit either way.
const biasScale, mostBias = 16, 44 * 16

// fortunes is how the bot's own choices have turned out in this match. It shies from
// those that have been getting it hit, and leans to those that work.
type fortunes struct {
	bias   [contextCount][ActionCount]int16
	recent [2]struct {
		bias  *int16
		frame uint32
	}
}

func (f *fortunes) note(biases *[ActionCount]int16, action Action, frame uint32) {
	bias := &biases[action]
	*bias -= *bias / 24
	f.recent[1] = f.recent[0]
	f.recent[0].bias, f.recent[0].frame = bias, frame
}

// settle credits or blames the last two choices for a combo that has just begun.
func (f *fortunes) settle(won bool, frame uint32) {
	for i, choice := range f.recent {
		if choice.bias != nil && frame-choice.frame < sim.FrameRate {
			change := [2]int16{-11 * biasScale, 5 * biasScale}[count(won)] >> i
			*choice.bias = max(-mostBias, min(*choice.bias+change, mostBias))
		}
	}
}
