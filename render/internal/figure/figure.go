// Package figure draws and animates fighters as cut-out puppets. It paints each
// part of a body once, and then for any sim.Fighter says where every part goes.
// It only reads the simulation, and knows nothing of the window.
//
// Bodies are drawn facing right, in three-quarter view with the chest toward
// the viewer. So the lead arm and leg are the far ones, and the rear the near.
package figure

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Figure is one character's body. It never changes, so slots can share it.
type Figure struct {
	character *sim.Character
	look      look.Fighter
	build     build
	stance    *stance
	crouch    pose
	scale     float64 // stage units to one of the units that the art is drawn in
	acts      []*act  // by move
	ribbons   []ribbon
}

// New returns the figure of a character from valid rules.
func New(character *sim.Character) *Figure {
	f := &Figure{character: character, look: look.DecodeFighter(character.Look)}
	f.build = newBuild(f.look)
	f.stance = stances[f.look.Stance]
	f.ribbons = f.wornRibbons()
	f.scale = max(character.Bodies[sim.Standing].Hurtbox.Max.Y.Float(), 1) / f.height(&f.stance.guard)
	f.crouch = f.fitCrouch()
	for i := range character.Moves {
		f.acts = append(f.acts, acts[f.poseOf(&character.Moves[i])])
	}
	return f
}

// height is that of the crown of the head, in the art's units.
func (f *Figure) height(p *pose) float64 {
	return f.solve(p).head.Apply(xy(0, crown*f.build.head)).Y
}

// Moment places a drawing in time.
type Moment struct {
	// Fraction is how far past the fighter's frame the drawing is, from 0 to 1.
	Fraction float64
	// Clock is the time in frames, from any start. Breathing and cloth follow it.
	Clock float64
	// With Aiming set, both hands point a weapon Aim radians above straight ahead.
	Aiming bool
	Aim    float64
}

// Part is one sprite of a posed figure.
type Part struct {
	Sprite int // index in what Paint returns
	// Transform takes a point of the sprite, in units right of and below its
	// pivot, to units right of and above the fighter's Pos.
	Transform paint.Affine
}

// maxParts is the most parts that a Frame holds.
const maxParts = 56

// Frame is a posed figure. Its points are in units right of and above the
// fighter's Pos. The zero Frame is ready for use.
//
// Keep one for each thing drawn: it remembers the last drawing, to ease from one
// action into the next and to let cloth trail. It forgets if the clock jumps.
type Frame struct {
	Hands, Feet [2]paint.Pt // the middle of each; lead, then rear
	Aim         [2]float64  // the way that each forearm points, in radians from +x toward +y
	Head        paint.Pt
	// Strike is the middle of the hand, foot or whatever else the current move
	// hits with. Striking is set from just before its active frames until just after.
	Strike   paint.Pt
	Striking bool

	parts  [maxParts]Part
	count  int
	memory memory
}

// Parts returns what to draw, back to front. The next Pose overwrites it.
func (fr *Frame) Parts() []Part { return fr.parts[:fr.count] }

// memory is what a Frame keeps of its last drawing.
type memory struct {
	figure *Figure
	clock  float64
	doing  doing
	shown  pose    // as last drawn
	from   pose    // as drawn when doing last changed
	since  float64 // the clock then
	cloth  [maxRibbons][maxLinks + 1]vec
}

// doing changes whenever a fighter's pose would jump.
type doing struct {
	action sim.Action
	stance sim.Stance
	move   uint8
	facing int8
}

// longestGap is the most frames between two drawings that still follow on.
const longestGap = 20

// forever is the time since a drawing that does not follow on.
const forever = 1e12

// Pose fills a frame with the fighter, who must be of this figure's character.
// It does not allocate.
func (f *Figure) Pose(fr *Frame, fighter *sim.Fighter, at Moment) {
	if fighter.Hitstop > 0 {
		at.Fraction = 0
	}
	c := cue{
		Fighter: fighter, clock: at.Clock, facing: math.Copysign(1, float64(fighter.Facing)),
		time: float64(fighter.Frame) + at.Fraction,
		pos:  point(fighter.Pos).Add(point(fighter.Vel).Mul(at.Fraction)),
	}
	c.vel = vec{X: fighter.Vel.X.Float() * c.facing, Y: fighter.Vel.Y.Float()}

	m := &fr.memory
	elapsed := at.Clock - m.clock
	if m.figure != f || elapsed < -1 || elapsed > longestGap {
		elapsed = forever
	}
	p := f.act(&c)
	if at.Aiming {
		// The shoulders are above the chest, from which shots start.
		angle := at.Aim*180/math.Pi - 28*math.Cos(at.Aim)
		p.arms[rear], p.arms[lead] = arm{angle: angle, reach: 0.92}, arm{angle: angle, reach: 0.8}
		p.nod, p.twist = -at.Aim*16, 0.3
	}
	m.ease(&p, &c, elapsed)
	m.figure, m.clock = f, at.Clock

	p.altitude = c.altitude() / f.scale
	s := f.solve(&p)
	f.trail(&m.cloth, &s, &c, max(elapsed, 0))
	f.assemble(fr, &p, &s, &c)
}

// ease blends the start of an action with the end of the one before.
func (m *memory) ease(p *pose, c *cue, elapsed float64) {
	now := doing{c.Action, c.Stance, c.Move, c.Facing}
	switch {
	case elapsed == forever:
		m.since = -forever
	case m.doing.action == sim.Thrown && c.Action == sim.Juggled && c.Hitstop > 0:
		*p = m.shown // a slam is held flat on the floor through its hitstop
		return
	case now != m.doing:
		m.from, m.since = m.shown, c.clock-max(elapsed, 0)
		if now.facing != m.doing.facing {
			m.from.turn += 180
		}
	}
	if t := (c.clock - m.since) / easeFrames(c.Action); t < 1 && !p.exact {
		m.from = m.from.near(p)
		eased := mix(m.from, *p, easeOut(t))
		eased.mood, eased.limb, eased.striking = p.mood, p.limb, p.striking
		*p = eased
	}
	m.doing, m.shown = now, *p
}

// easeFrames is how long an action takes to grow out of the last. A blow must
// show on the frame that it lands.
func easeFrames(action sim.Action) float64 {
	switch action {
	case sim.Hitstun, sim.Blockstun, sim.Rewind, sim.Escape:
		return 1.5
	case sim.Attack, sim.JumpSquat, sim.Land, sim.Juggled, sim.DashForward, sim.DashBack:
		return 3
	case sim.Victory:
		return 10
	}
	return 6
}

// cue is a fighter at one moment, in the terms that poses use.
type cue struct {
	*sim.Fighter
	time   float64 // Frame and its fraction
	clock  float64
	facing float64
	pos    vec // on the stage
	vel    vec // forward and up
}

// altitude is how far below the fighter the floor is. One who stands has it
// underfoot, even on a platform.
func (c *cue) altitude() float64 {
	if c.Stance == sim.Airborne || c.Action == sim.Thrown {
		return c.Pos.Y.Float()
	}
	return 0
}

func point(v fixed.Vec) vec { return vec{X: v.X.Float(), Y: v.Y.Float()} }
