package bot

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// This file is the shape of the learned tables. After any change to it, train again.

// Action is a column of the tables.
type Action uint8

const (
	// When free, or about to be:
	advance Action = iota
	retreat
	guard
	stand
	lateBreak // guards, and then presses Throw
	dash
	backDash
	jumpForward
	jumpUp
	jumpBack
	snap // a Backstep
	// When down:
	riseEarly
	riseOnTime
	riseLate
	rollAway
	// When our move has hit, been blocked or missed:
	chain
	chainSuper
	snapOnHit
	stopOnHit // which baits an Escape
	pressOn
	gamble
	snapOnBlock
	stopOnBlock
	snapOnMiss
	stopOnMiss
	// When theirs has hit or been blocked:
	escapeCombo
	endureCombo
	escapeGuard
	endureGuard
	// Then two for each role: a move that reaches, and one that falls just short.
	firstMove

	// ActionCount is the number of columns.
	ActionCount = int(firstMove) + 2*int(roleCount)
)

// role is what a move on the ground is for.
type role uint8

const (
	noRole role = iota
	quickStrike
	quickLow
	poke
	pressure // it ends before the opponent's guard does
	slowLow
	overhead
	antiAir
	plainThrow
	commandThrow
	shot
	beam
	trap
	echo // it comes from the afterimage
	reversal
	armoured
	special
	super
	roleCount
)

// style is the most telling thing that a fighter has.
type style uint8

const (
	brawls style = iota
	fires
	charges
	echoes
	beams
	grapples
	styleCount
)

var styleOf = [roleCount]style{shot: fires, echo: echoes, beam: beams, commandThrow: grapples}

// situation is why there is a choice to make.
type situation uint8

const (
	open situation = iota
	foeDown
	foeHeld // in stun, or just out of it
	afterBlock
	afterHit
	waking
	snapped
	down
	weHit
	weWereBlocked
	weMissed
	inCombo
	inGuard
	situationCount
)

// The sizes of what a row can say, and of each group of rows.
const (
	ranges, zones, sights, habitStates = 6, 3, 8, 1 + 2*int(deedCount)

	situationRows = int(situationCount) * ranges
	sightRows     = sights * ranges
	habitRows     = int(contextCount) * habitStates
	favouriteRows = zones * habitStates
	shotRows      = 6 * 2 * 2
	imageRows     = 4 * 4
	gaugeRows     = (sim.Stocks + 1) * 3
	standingRows  = 3 * 2 * 2
	leadRows      = 8 * zones
	roleRows      = int(roleCount) * 2
	styleRows     = int(styleCount) * ranges

	// RowCount is the number of rows, and RowsUsed how many apply at once: one of each group.
	RowCount = situationRows + sightRows + habitRows + favouriteRows + shotRows + imageRows + gaugeRows + standingRows + leadRows + roleRows + styleRows
	RowsUsed = 11
)

// describe returns the rows that apply. about is the role of the move that led here.
func (b *Bot) describe(at situation, about role) (rows [RowsUsed]uint16) {
	gap := b.gap()
	far, zone := bucket(gap, 25, 60, 105, 170, 290), zoneOf(gap)
	foeStocks := max(b.foe.Stocked(b.rules)-1, 0)
	groups := [RowsUsed][2]int{
		{situationRows, int(at)*ranges + far},
		{sightRows, b.sight()*ranges + far},
		{habitRows, int(b.context(at))*habitStates + b.habits.in(b.context(at))},
		{favouriteRows, zone*habitStates + b.habits.in(anywhere)},
		{shotRows, (bucket(b.incomingShot(), 0, 8, 14, 21, 32)*2+count(b.state.Live[b.slot] > 0))*2 + count(b.trapAhead())},
		{imageRows, b.afterimage()},
		{gaugeRows, b.me.Stocked(b.rules)*3 + foeStocks},
		{standingRows, b.standing()},
		{leadRows, bucket(b.lead(at), -3, 0, 1, 4, 9, 16, 28)*zones + zone},
		{roleRows, int(about)*2 + count(b.me.Combo+b.foe.Combo > 2)},
		{styleRows, int(b.foeKnowledge.style)*ranges + far},
	}
	first := 0
	for i, group := range groups {
		rows[i], first = uint16(first+group[1]), first+group[0]
	}
	return rows
}

// bucket returns how many of some rising bounds a value has reached.
func bucket(value int, bounds ...int) (n int) {
	for n < len(bounds) && value >= bounds[n] {
		n++
	}
	return n
}

func count(so bool) int {
	if so {
		return 1
	}
	return 0
}

// gap is the room between the two bodies, in units.
func (b *Bot) gap() int {
	return int((b.distance - b.knowledge.Bodies[sim.Standing].Hurtbox.Max.X - b.foeKnowledge.Bodies[sim.Standing].Hurtbox.Max.X).Int())
}

func zoneOf(gap int) int { return bucket(gap, 80, 210) }

// sight sorts what the opponent was last seen to be doing.
func (b *Bot) sight() int {
	seen := b.noticed(0)
	switch {
	case seen.stance == sim.Airborne:
		return 0
	case b.foeMove() != nil:
		return 1 + count(b.foe.Frame > b.foeMove().active.To)
	case seen.action == sim.Walk, seen.action == sim.DashForward:
		return 3
	case seen.action == sim.WalkBack, seen.action == sim.DashBack:
		return 4
	case seen.stance == sim.Crouching:
		return 5
	case seen.action == sim.Attack:
		return 6
	}
	return 7
}

// afterimage sorts where a Backstep would go: how near the opponent, and which way.
func (b *Bot) afterimage() int {
	at := b.state.Afterimage(b.slot)
	way := bucket(int(((at.X - b.me.Pos.X) * fixed.Num(b.me.Side)).Int()), -40, 9)
	if at.Y > b.me.Pos.Y+fixed.Int(30) {
		way = 3
	}
	return bucket(int((at.X-b.foe.Pos.X).Abs().Int()), 105, 150, 230)*4 + way
}

// standing sorts who is cornered, who leads, and whether time is short.
func (b *Bot) standing() int {
	corner := b.rules.Stages[b.state.Stage].HalfWidth - fixed.Int(150)
	cornered := count(b.me.Pos.X*fixed.Num(-b.me.Side) > corner)
	if b.foe.Pos.X*fixed.Num(b.me.Side) > corner {
		cornered = 2
	}
	leads := int(b.me.Health)*int(b.foeKnowledge.Health) > int(b.foe.Health)*int(b.knowledge.Health)
	return (cornered*2+count(leads))*2 + count(b.state.RoundFrames > 0 && b.state.Timer < 15*sim.FrameRate)
}

// lead returns how many frames sooner than the opponent the bot expects to be free. It
// knows that of a move which has touched it, but not how a fallen opponent will get up.
func (b *Bot) lead(at situation) int {
	tuning := &b.rules.Tuning
	switch {
	case at == foeDown:
		return int(tuning.Knockdown) + int(tuning.Wake.Wait) + int(tuning.Wakeup) - b.seen.down
	case b.foe.Action == sim.Blockstun, b.foe.Action == sim.Hitstun:
		return left(b.foe, b.foeKnowledge) - left(b.me, b.knowledge)
	case b.foe.Action == sim.Attack && b.foe.Landed[b.slot] != 0:
		return left(b.foe, b.foeKnowledge) - left(b.me, b.knowledge)
	}
	return -left(b.me, b.knowledge)
}

// left returns the frames until a fighter is out of a move or a timed action.
func left(f *sim.Fighter, knowledge *knowledge) int {
	length := int(f.Stun)
	if f.Action == sim.Attack {
		length = int(knowledge.Moves[f.Move].Frames)
	}
	return max(length-int(f.Frame), 0) + int(f.Hitstop)
}
