package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/fixed"
)

// The limits of a ruleset. Within them no index is out of range and no sum overflows.
const (
	maxChoices  = 64 // characters, and stages
	maxMoves    = 64 // the bits of Cancel.Into
	maxHits     = 8  // the bits of Fighter.Landed
	maxTrack    = 32 // entries of any other list in a move, and shots, and platforms
	maxCommands = 512
	maxFrames   = 600
	maxStun     = 200
	maxDamage   = 10000
	maxLength   = 4000 * fixed.One
	maxSpeed    = 1000 * fixed.One
)

// Validate says what is wrong with a ruleset. Step never fails on a valid one.
func (r *Rules) Validate() error {
	if r.Version < 1 || r.Version > Version {
		return fmt.Errorf("the rules are for sim version %d, and this release knows 1 to %d", r.Version, Version)
	}
	var v validation
	within(&v, "the number of fighters", len(r.Characters), 1, maxChoices)
	within(&v, "the number of stages", len(r.Stages), 1, maxChoices)
	r.Tuning.validate(&v)
	if r.Version >= 2 {
		r.Tuning.Backstep.validate(&v)
	}
	if slices.ContainsFunc(r.Stages, func(s Stage) bool { return s.Mode.Has(keepsGear) }) {
		r.Arena.validate(&v)
	}
	if v.err != nil {
		return v.err
	}
	for i := range r.Characters {
		r.Characters[i].validate(&v)
		if v.err != nil {
			return fmt.Errorf("fighter %q: %w", r.Characters[i].ID, v.err)
		}
	}
	for i := range r.Stages {
		r.Stages[i].validate(&v, &r.Tuning)
		if v.err != nil {
			return fmt.Errorf("stage %q: %w", r.Stages[i].ID, v.err)
		}
	}
	return nil
}

type leaf interface {
	~uint8 | ~int8 | ~uint16 | ~int16 | ~uint32 | ~int32
}

// validation keeps the first fault that a run of checks finds.
type validation struct{ err error }

func (v *validation) require(ok bool, fault string) {
	if !ok && v.err == nil {
		v.err = errors.New(fault)
	}
}

func within[T leaf | ~int](v *validation, what string, value, least, most T) {
	if value < least || value > most {
		outside(v, what, value, least, most)
	}
}

func outside[T leaf | ~int](v *validation, what string, value, least, most T) {
	if v.err == nil {
		v.err = fmt.Errorf("%s is %v, and must be from %v to %v", what, value, least, most)
	}
}

func (v *validation) vec(what string, vec fixed.Vec, most fixed.Num) {
	within(v, what, vec.X, -most, most)
	within(v, what, vec.Y, -most, most)
}

func (v *validation) box(what string, box fixed.Box) {
	v.vec(what, box.Min, maxLength)
	within(v, what, box.Max.X, box.Min.X, maxLength)
	within(v, what, box.Max.Y, box.Min.Y, maxLength)
}

func (t *Tuning) validate(v *validation) {
	within(v, "tuning: intro", t.Intro, 0, maxFrames)
	within(v, "tuning: outro", t.Outro, 0, maxFrames)
	within(v, "tuning: slow motion", t.SlowMotion, 0, maxFrames)
	within(v, "tuning: buffer", t.Buffer, 1, 60)
	within(v, "tuning: juggle limit", t.JuggleLimit, 1, 60)
	within(v, "tuning: floor percent", t.FloorPercent, 0, 100)
	within(v, "tuning: counter percent", t.CounterPercent, 0, 100)
	within(v, "tuning: counter stun", t.CounterStun, 0, 50)
	within(v, "tuning: follow-through", t.FollowThrough, 0, 50)
	within(v, "tuning: break push", t.BreakPush, 0, maxLength)
	within(v, "tuning: wall gap", t.WallGap, 0, maxLength)
	within(v, "tuning: a roll's speed", t.Wake.Roll, 0, maxSpeed)
	for _, frames := range [...]uint8{t.JumpSquat, t.Landing, t.BreakStun, t.Knockdown, t.Wakeup, t.Rewind} {
		within(v, "tuning: an action's length", frames, 1, maxStun)
	}
	for _, launch := range [...]fixed.Vec{t.Pop, t.KOLaunch} {
		v.vec("tuning: a launch", launch, maxSpeed)
		within(v, "tuning: a launch's upward speed", launch.Y, 1, maxSpeed)
	}
}

func (b *BackstepTuning) validate(v *validation) {
	within(v, "tuning: a Backstep's refill", b.Refill, 1, 10*maxFrames)
	within(v, "tuning: a Backstep's margin", b.Margin, 0, 50)
	for _, frames := range [...]uint8{b.Approach, b.Cancel, b.EscapeStartup, b.EscapeRecovery} {
		within(v, "tuning: an action's length", frames, 1, maxStun)
	}
	v.box("tuning: the shock's edge", b.ShockBox)
	b.Shock.validate(v)
}

func (c *Character) validate(v *validation) {
	within(v, "health", c.Health, 1, 3*maxDamage)
	for _, speed := range [...]fixed.Num{c.Walk, c.WalkBack, c.Accel, c.Drag, c.Jump.X, c.Jump.Y, c.Dash.Speed, c.BackDash.Speed} {
		within(v, "a speed", speed, 0, maxSpeed)
	}
	within(v, "gravity", c.Gravity, fixed.One/256, maxSpeed)
	within(v, "top falling speed", c.TopFall, fixed.One/256, maxSpeed)
	within(v, "the dash's frames", c.Dash.Frames, 1, maxStun)
	within(v, "the back dash's frames", c.BackDash.Frames, 1, maxStun)
	for _, body := range c.Bodies {
		v.box("a pushbox's edge", body.Pushbox)
		v.box("a hurtbox's edge", body.Hurtbox)
	}
	within(v, "the number of moves", len(c.Moves), 1, maxMoves)
	within(v, "the number of commands", len(c.Commands), 0, maxCommands)
	within(v, "the number of shots", len(c.Shots), 0, maxTrack)
	for _, command := range c.Commands {
		within(v, "a command's move", int(command.Move), 0, len(c.Moves)-1)
		v.require(command.Motion < motionCount, "a command has an unknown motion")
		v.require(command.Buttons != 0 && command.Buttons&^Buttons == 0, "a command needs buttons, and only buttons")
	}
	for i := 0; i < len(c.Shots) && v.err == nil; i++ {
		c.Shots[i].validate(v)
		if v.err != nil {
			v.err = fmt.Errorf("shot %q: %w", c.Shots[i].ID, v.err)
		}
	}
	for i := 0; i < len(c.Moves) && v.err == nil; i++ {
		c.Moves[i].validate(v, c)
		if v.err != nil {
			v.err = fmt.Errorf("move %q: %w", c.Moves[i].ID, v.err)
		}
	}
}

func (m *Move) validate(v *validation, c *Character) {
	span := func(s Span) {
		within(v, "a span's first frame", s.From, 1, m.Frames)
		within(v, "a span's last frame", s.To, s.From, m.Frames)
	}
	within(v, "the number of frames", m.Frames, 1, maxFrames)
	within(v, "the frame of the swap", m.Swap, 0, m.Frames)
	within(v, "the cost", m.Cost, 0, MaxMeter)
	v.require(m.Class <= ClassSuper && m.Stance <= Airborne, "unknown class or stance")
	within(v, "the number of hits", len(m.Hits), 0, maxHits)
	within(v, "the length of a track", max(len(m.Hurtboxes), len(m.Thrusts), len(m.Cancels), len(m.Immune), len(m.Fires)), 0, maxTrack)
	for i := range m.Hits {
		hit := &m.Hits[i]
		span(hit.Span)
		v.require(hit.Kind < hitKindCount, "unknown kind of hit")
		v.box("a hitbox's edge", hit.Box)
		hit.Impact.validate(v)
		if hit.Kind.IsThrow() {
			within(v, "a throw's hold", hit.Hold, 2, maxStun)
		}
	}
	for _, limb := range m.Hurtboxes {
		span(limb.Span)
		v.box("a hurtbox's edge", limb.Box)
	}
	for _, thrust := range m.Thrusts {
		span(thrust.Span)
		v.vec("a speed", thrust.Vel, maxSpeed)
	}
	for _, cancel := range m.Cancels {
		span(cancel.Span)
	}
	for _, immunity := range m.Immune {
		span(immunity.Span)
		v.require(immunity.Against&^allThreats == 0, "immunity to an unknown threat")
	}
	for _, fire := range m.Fires {
		span(Span{fire.Frame, fire.Frame})
		within(v, "a fired shot", int(fire.Shot), 0, len(c.Shots)-1)
		v.vec("a shot's start", fire.From, maxLength)
		v.vec("a shot's speed", fire.Vel, maxSpeed)
	}
	if m.Armour.Hits > 0 {
		span(m.Armour.Span)
	}
}

func (i *Impact) validate(v *validation) {
	within(v, "damage", i.Damage, 0, maxDamage)
	within(v, "chip damage", i.Chip, 0, maxDamage)
	within(v, "hitstun", i.Hitstun, 0, maxStun)
	within(v, "blockstun", i.Blockstun, 0, maxStun)
	within(v, "pushback", i.Push, -maxLength, maxLength)
	v.vec("a launch's speed", i.Launch, maxSpeed)
	v.require(i.Guard <= Unblockable && i.Weight <= WeightHeavy, "unknown guard or weight")
}

func (s *Shot) validate(v *validation) {
	v.box("its box's edge", s.Box)
	within(v, "gravity", s.Gravity, 0, maxSpeed)
	within(v, "its life", s.Life, 1, 100*maxFrames)
	within(v, "its hits", s.Hits, 1, maxTrack)
	v.require(s.Class <= ClassSuper, "unknown class")
	s.Impact.validate(v)
}

func (stage *Stage) validate(v *validation, tuning *Tuning) {
	within(v, "half the width", stage.HalfWidth, tuning.WallGap+fixed.One, maxLength)
	within(v, "the number of spawns", len(stage.Spawns), 2, MaxPlayers)
	within(v, "the number of platforms", len(stage.Platforms), 0, maxTrack)
	if v.err != nil {
		return
	}
	for _, platform := range stage.Platforms {
		v.box("a platform's edge", fixed.Box{Min: fixed.Vec{X: platform.Left}, Max: fixed.Vec{X: platform.Right, Y: platform.Top}})
		// A Backstep returns to whole units, and must not end up beneath the ledge that it left.
		v.require(platform.Top%fixed.One == 0, "a platform's height must be a whole number")
	}
	stage.validateTerrain(v)
	for i, spawn := range stage.Spawns {
		v.require(!slices.Contains(stage.Spawns[:i], spawn), "two spawns are in the same place")
		within(v, "a spawn's x", spawn.X, tuning.WallGap-stage.HalfWidth, stage.HalfWidth-tuning.WallGap)
		v.require(spawn.X != 0, "a spawn cannot be in the very middle, where it would face neither way")
		v.require(stage.Standable(spawn), "a spawn must be a place to stand")
	}
}
