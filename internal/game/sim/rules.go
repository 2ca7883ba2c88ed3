package sim

import "github.com/backstep-game/backstep/fixed"

// Rules is everything that a match is played by, apart from this package's
// code. It is never changed once in use, so any number of matches can share it.
//
// Lengths are in units (a fighter is about 170 tall), speeds in units a frame
// and times in frames. Fields named Name, Look, Pose or Trials are for the screen: a
// step never reads them and Hash leaves them out.
//
// Replays store a ruleset as JSON, and an old one must keep its JSON and its
// hash. So in this type and all that it holds, no field is moved, retagged or
// renumbered and no array grows. A new field is tagged omitzero, or omitempty if
// it is a slice, and its zero is the old behaviour.
type Rules struct {
	// Version is the version of the rules' code that this ruleset is played by.
	Version    uint16      `json:"version"`
	Tuning     Tuning      `json:"tuning"`
	Arena      ArenaRules  `json:"arena,omitzero"`
	Characters []Character `json:"characters"`
	Stages     []Stage     `json:"stages"`
}

// Tuning holds the figures that are the same for every fighter.
type Tuning struct {
	Intro          uint16    `json:"intro,omitzero"`           // before each round
	Outro          uint16    `json:"outro,omitzero"`           // after each round
	SlowMotion     uint16    `json:"slow_motion,omitzero"`     // the first part of Outro, after a KO
	Buffer         uint8     `json:"buffer,omitzero"`          // how long an early press waits
	MotionGap      uint8     `json:"motion_gap,omitzero"`      // between the steps of a motion
	DashGap        uint8     `json:"dash_gap,omitzero"`        // each tap and gap of a double tap
	JumpSquat      uint8     `json:"jump_squat,omitzero"`      // before leaving the ground
	Landing        uint8     `json:"landing,omitzero"`         // after a jump
	Hitstop        [3]uint8  `json:"hitstop,omitzero"`         // by Weight
	CounterStun    uint8     `json:"counter_stun,omitzero"`    // added by a counter hit
	CounterPercent uint8     `json:"counter_percent,omitzero"` // damage added by a counter hit
	ScalingPercent uint8     `json:"scaling_percent,omitzero"` // damage lost for each earlier hit of a combo
	FloorPercent   uint8     `json:"floor_percent,omitzero"`   // the least that scaling leaves
	DecayAfter     uint8     `json:"decay_after,omitzero"`     // each hit of a combo past this many stuns a frame less
	JuggleLimit    uint8     `json:"juggle_limit,omitzero"`    // moves that can hit a fighter before they land
	ThrowBreak     uint8     `json:"throw_break,omitzero"`     // time to break a throw
	ThrowImmunity  uint8     `json:"throw_immunity,omitzero"`  // after stun or waking up
	BreakStun      uint8     `json:"break_stun,omitzero"`      // for both, after a break
	BreakPush      fixed.Num `json:"break_push,omitzero"`      // for each, after a break
	FollowThrough  uint8     `json:"follow_through,omitzero"`  // the thrower's recovery after letting go
	Pop            fixed.Vec `json:"pop,omitzero"`             // the launch of a hit that has none, on a fighter in the air
	KOLaunch       fixed.Vec `json:"ko_launch,omitzero"`       // the least launch of a knock-out
	Knockdown      uint8     `json:"knockdown,omitzero"`       // lying down, at the least
	Wakeup         uint8     `json:"wakeup,omitzero"`          // getting up
	Rewind         uint8     `json:"rewind,omitzero"`          // recovery of a Backstep
	WallGap        fixed.Num `json:"wall_gap,omitzero"`        // the nearest that a fighter's centre comes to the stage's end

	// The rest is from version 2.
	Backstep     BackstepTuning `json:"backstep,omitzero"`
	Wake         WakeTuning     `json:"wake,omitzero"`
	DashImmunity uint8          `json:"dash_immunity,omitzero"` // from throws, as a back dash begins
	Charges      bool           `json:"charges,omitzero"`       // the charge motions are read
}

// BackstepTuning is what a Backstep costs, in time, and what an Escape does.
type BackstepTuning struct {
	Refill uint16 `json:"refill"` // for each of the Stocks to come back
	Phase  uint8  `json:"phase"`  // for which shots then pass through the fighter
	// These are recoveries, in place of Tuning.Rewind.
	Approach uint8 `json:"approach"` // toward the opponent, or into the air
	Cancel   uint8 `json:"cancel"`   // out of a move that has not hit
	Margin   uint8 `json:"margin"`   // and at least this much more than its blockstun

	EscapeStartup  uint8     `json:"escape_startup"` // untouchable, until the shock
	EscapeRecovery uint8     `json:"escape_recovery"`
	MendPercent    uint8     `json:"mend_percent"` // of a combo's damage, which an Escape gives back
	ShockBox       fixed.Box `json:"shock_box"`
	Shock          Impact    `json:"shock"`
}

// WakeTuning is the choices of a fighter who is down.
type WakeTuning struct {
	Wait uint8     `json:"wait"` // added to Tuning.Knockdown as a rule, and twice by one who stays down
	Roll fixed.Num `json:"roll"` // speed
}

// DefaultTuning returns the figures that the game ships with.
func DefaultTuning() Tuning {
	return Tuning{
		Intro: 72, Outro: 170, SlowMotion: 64,
		Buffer: 5, MotionGap: 11, DashGap: 12, JumpSquat: 4, Landing: 3,
		Hitstop: [3]uint8{8, 10, 12}, CounterStun: 2, CounterPercent: 20,
		ScalingPercent: 10, FloorPercent: 10, DecayAfter: 6, JuggleLimit: 3,
		ThrowBreak: 10, ThrowImmunity: 4, BreakStun: 18, BreakPush: fixed.Int(70),
		FollowThrough: 16, Pop: fixed.Vec{X: fixed.Int(4), Y: fixed.Int(8)},
		KOLaunch:  fixed.Vec{X: fixed.Int(6), Y: fixed.Int(13)},
		Knockdown: 12, Wakeup: 18, Rewind: 5, WallGap: fixed.Int(45),
		Backstep: BackstepTuning{
			Refill: 4 * FrameRate, Phase: 20, Approach: 15, Cancel: 12, Margin: 3, EscapeStartup: 12, EscapeRecovery: 30, MendPercent: 50,
			ShockBox: fixed.Box{Min: fixed.Vec{X: fixed.Int(-130), Y: fixed.Int(-60)}, Max: fixed.Vec{X: fixed.Int(130), Y: fixed.Int(220)}},
			Shock:    Impact{Weight: WeightMedium, Blockstun: 12, Launch: fixed.Vec{X: fixed.Int(8), Y: fixed.Int(9)}},
		},
		Wake: WakeTuning{Wait: 14, Roll: fixed.Int(10)}, DashImmunity: 9, Charges: true,
	}
}

// Character is one selectable fighter. Its boxes are relative to the point
// between its feet, facing right.
type Character struct {
	ID   string `json:"id"` // lower case, as --fighter takes it
	Name string `json:"name,omitzero"`
	Look string `json:"look,omitzero"`
	// Trials are combos to practise, one to a line: ids of moves, and "backstep".
	Trials string `json:"trials,omitzero"`
	Health int16  `json:"health"`
	// ArenaDamage is the percentage of their damage that they do in a mode with Respawns. Zero is 100.
	ArenaDamage uint8 `json:"arena_damage,omitzero"`

	Walk     fixed.Num `json:"walk"`      // top speed forward
	WalkBack fixed.Num `json:"walk_back"` // top speed backward
	Accel    fixed.Num `json:"accel"`     // speed gained in a frame of walking
	Drag     fixed.Num `json:"drag"`      // speed lost in any other frame on the ground
	Gravity  fixed.Num `json:"gravity"`
	TopFall  fixed.Num `json:"top_fall"`
	Jump     fixed.Vec `json:"jump"` // take-off velocity of a forward jump
	Dash     Dash      `json:"dash"`
	BackDash Dash      `json:"back_dash"`

	Bodies [3]Body `json:"bodies"` // by Stance

	Moves []Move `json:"moves"`
	// Commands are tried in order, so the more particular ones come first.
	Commands []Command `json:"commands,omitempty"`
	Shots    []Shot    `json:"shots,omitempty"`
}

// Dash is a burst of speed from a double tap. The speed is held for the first
// half of Frames, and drag slows the rest.
type Dash struct {
	Speed  fixed.Num `json:"speed"`
	Frames uint8     `json:"frames"`
}

// Body is the room that a fighter takes in one stance.
type Body struct {
	Pushbox fixed.Box `json:"pushbox"`
	Hurtbox fixed.Box `json:"hurtbox"`
}

// Command is one way to ask for a move. It works in the air if the move's
// stance is Airborne, and otherwise on the ground.
type Command struct {
	Move   uint8  `json:"move"`
	Motion Motion `json:"motion,omitzero"`
	// Directions has bit n set if numpad direction n may be held. Zero allows any.
	Directions uint16 `json:"directions,omitzero"`
	// Buttons are all needed, pressed together.
	Buttons Input `json:"buttons"`
}

// Span is a range of a move's frames, with both ends. A move's first frame is 1.
type Span struct {
	From uint16 `json:"from"`
	To   uint16 `json:"to"`
}

// Has reports whether the frame is in the span.
func (s Span) Has(frame uint16) bool { return s.From <= frame && frame <= s.To }

// Move is an attack: a length, and tracks that say what happens on which frames.
type Move struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitzero"`
	Pose   string `json:"pose,omitzero"`
	Class  Class  `json:"class,omitzero"`
	Stance Stance `json:"stance,omitzero"`
	// Frames is the move's length. An Airborne move also ends on landing, as does
	// any move that has left the ground.
	Frames uint16 `json:"frames"`
	// Landing, if set, keeps the fighter in the move until they land, and is the
	// recovery that follows.
	Landing uint8  `json:"landing,omitzero"`
	Cost    int16  `json:"cost,omitzero"`   // meter; a bar is MeterBar
	Freeze  uint8  `json:"freeze,omitzero"` // the match stands still this long as the move starts
	Swap    uint16 `json:"swap,omitzero"`   // the frame on which the fighter goes to their afterimage

	Hits      []Hit      `json:"hits,omitempty"` // in order of their first frames
	Hurtboxes []Reach    `json:"hurtboxes,omitempty"`
	Thrusts   []Thrust   `json:"thrusts,omitempty"`
	Cancels   []Cancel   `json:"cancels,omitempty"`
	Immune    []Immunity `json:"immune,omitempty"`
	Fires     []Fire     `json:"fires,omitempty"`
	Armour    Armour     `json:"armour,omitzero"`
}

// Hit is a hitbox. It lands at most once on each opponent.
type Hit struct {
	Span
	Kind   HitKind   `json:"kind,omitzero"`
	Box    fixed.Box `json:"box"`
	Impact Impact    `json:"impact"`
	// Hold is how long a throw carries its victim before Impact applies.
	Hold uint8 `json:"hold,omitzero"`
	// Reverse makes a throw put its victim behind the thrower.
	Reverse bool `json:"reverse,omitzero"`
}

// Impact is what a hit or a shot does to a fighter. The attacker gains twice
// Damage as meter (once on block, none for a Super), and the victim gains Damage.
type Impact struct {
	Damage    int16     `json:"damage"`
	Chip      int16     `json:"chip,omitzero"` // damage on block; it never takes the last point
	Guard     Guard     `json:"guard,omitzero"`
	Weight    Weight    `json:"weight,omitzero"`
	Hitstun   uint8     `json:"hitstun,omitzero"`
	Blockstun uint8     `json:"blockstun,omitzero"`
	Push      fixed.Num `json:"push,omitzero"` // how far the victim slides; negative pulls
	// Launch, if Y is above zero, is the velocity with which the victim leaves
	// the ground. They are knocked down where they land.
	Launch fixed.Vec `json:"launch,omitzero"`
	// Graze makes it do its damage, unscaled, and nothing else.
	Graze bool `json:"graze,omitzero"`
}

// Reach is a hurtbox that a move adds to the body's: an outstretched limb.
type Reach struct {
	Span
	Box fixed.Box `json:"box"`
}

// Thrust sets the fighter's velocity on each frame of its span. A Y of zero
// leaves rising and falling alone.
type Thrust struct {
	Span
	Vel fixed.Vec `json:"vel"`
}

// Cancel lets other moves cut this one short once it has hit or been blocked.
type Cancel struct {
	Span
	Into  uint64 `json:"into"`           // bit n stands for move n
	Whiff bool   `json:"whiff,omitzero"` // also when it touched nothing
}

// Immunity makes some kinds of attack pass through the fighter.
type Immunity struct {
	Span
	Against Threat `json:"against"`
}

// Armour absorbs a number of strikes or shots for half their damage.
type Armour struct {
	Span
	Hits uint8 `json:"hits"`
}

// Fire releases a shot.
type Fire struct {
	Frame uint16    `json:"frame"`
	Shot  uint8     `json:"shot"` // index in Character.Shots
	From  fixed.Vec `json:"from"`
	Vel   fixed.Vec `json:"vel"`
	// Echo has the afterimage fire it, toward the nearest opponent.
	Echo bool `json:"echo,omitzero"`
}

// Shot is a kind of projectile. One with gravity stops where it lands, which
// with Arm and Fragile makes a trap.
type Shot struct {
	ID      string    `json:"id"`
	Look    string    `json:"look,omitzero"`
	Box     fixed.Box `json:"box"` // around its position
	Gravity fixed.Num `json:"gravity,omitzero"`
	Life    uint16    `json:"life"`
	Arm     uint16    `json:"arm,omitzero"`     // it touches nothing until it is older than this
	Hits    uint8     `json:"hits"`             // hits or clashes that it lasts for
	Limit   uint8     `json:"limit,omitzero"`   // with this many out, the move that fires it cannot start
	Fragile bool      `json:"fragile,omitzero"` // it vanishes when its owner is hit
	Class   Class     `json:"class,omitzero"`   // of the move that fires it
	Impact  Impact    `json:"impact"`
}

// Stage is a place to fight. Its floor is at height 0, and it ends at HalfWidth
// on either side of 0.
type Stage struct {
	ID        string      `json:"id"`
	Name      string      `json:"name,omitzero"`
	Look      string      `json:"look,omitzero"`
	HalfWidth fixed.Num   `json:"half_width"`
	Spawns    []fixed.Vec `json:"spawns"` // by slot
	Platforms []Platform  `json:"platforms,omitempty"`

	Mode   Mode        `json:"mode,omitzero"`
	Height fixed.Num   `json:"height,omitzero"` // of the ceiling, with Platforming
	Walls  []fixed.Box `json:"walls,omitempty"` // solid blocks, likewise
	// Pads are where pickups appear, each standing for itself and its
	// mirror image.
	Pads []fixed.Vec `json:"pads,omitempty"`
}

// Platform is a ledge that a fighter passes from below and stands on from above.
type Platform struct {
	Left  fixed.Num `json:"left"`
	Right fixed.Num `json:"right"`
	Top   fixed.Num `json:"top"`
}

// Active returns the frames from the move's first hitbox or shot to its last.
// It is the zero Span for a move that has neither.
func (m *Move) Active() Span {
	var active Span
	add := func(s Span) {
		if active.From == 0 || s.From < active.From {
			active.From = s.From
		}
		active.To = max(active.To, s.To)
	}
	for i := range m.Hits {
		add(m.Hits[i].Span)
	}
	for _, fire := range m.Fires {
		add(Span{fire.Frame, fire.Frame})
	}
	return active
}
