package sim

import (
	"strconv"
	"strings"
)

// Stance is how a fighter holds their body.
type Stance uint8

// The stances.
const (
	Standing Stance = iota
	Crouching
	Airborne
)

func (s Stance) String() string { return word(uint8(s), "standing crouching airborne") }

// Class is a move's rank.
type Class uint8

// The classes of move.
const (
	ClassNormal Class = iota
	ClassSpecial
	ClassSuper
)

func (c Class) String() string { return word(uint8(c), "normal special super") }

// Motion is a path of the stick, named in numpad notation.
type Motion uint8

// The motions.
const (
	NoMotion Motion = iota
	Motion236
	Motion214
	Motion623
	Motion63214
	Motion236236
	ChargeBack // back is held, and then forward
	ChargeDown // down is held, and then up
	motionCount
)

// ChargeFrames is how long a charge is held.
const ChargeFrames = 36

// IsCharge reports whether the motion begins with a direction that is held.
func (m Motion) IsCharge() bool { return m == ChargeBack || m == ChargeDown }

// Steps returns a numpad digit for each frame of the quickest way to make the motion.
func (m Motion) Steps() string {
	const held = "111111111111111111111111111111111111" // ChargeFrames, crouching so as not to walk
	switch m {
	case ChargeBack:
		return held + "6"
	case ChargeDown:
		return held + "8"
	}
	return m.String()
}

// String returns the motion as files write it, and nothing for NoMotion.
func (m Motion) String() string {
	switch m {
	case Motion236:
		return "236"
	case Motion214:
		return "214"
	case Motion623:
		return "623"
	case Motion63214:
		return "63214"
	case Motion236236:
		return "236236"
	case ChargeBack:
		return "[4]6"
	case ChargeDown:
		return "[2]8"
	}
	return ""
}

// HitKind is the way in which a hitbox connects.
type HitKind uint8

// The kinds of hit.
const (
	Strike      HitKind = iota
	Grab                // a throw: it cannot be blocked, but can be broken
	CommandGrab         // a throw that cannot be broken
	Beam                // hitscan: it stops at the first fighter or wall in its box
	hitKindCount
)

func (k HitKind) String() string { return word(uint8(k), "strike throw command-throw beam") }

// IsThrow reports whether the kind is Grab or CommandGrab.
func (k HitKind) IsThrow() bool { return k == Grab || k == CommandGrab }

// Guard says how an attack must be blocked.
type Guard uint8

// The heights of attack.
const (
	Mid      Guard = iota // standing or crouching
	Low                   // crouching
	Overhead              // standing
	Unblockable
)

func (g Guard) String() string { return word(uint8(g), "mid low overhead unblockable") }

// Weight is how hard an attack lands, which sets its hitstop.
type Weight uint8

// The weights.
const (
	WeightLight Weight = iota
	WeightMedium
	WeightHeavy
)

func (w Weight) String() string { return word(uint8(w), "light medium heavy") }

// Threat is a set of kinds of attack.
type Threat uint8

// The threats. Beams count as Shots. A strike from the air is in both Strikes
// and AirStrikes.
const (
	Strikes Threat = 1 << iota
	Throws
	Shots
	AirStrikes

	allThreats = Strikes | Throws | Shots | AirStrikes
)

// Action is a state of a fighter's state machine.
type Action uint8

// The actions.
const (
	Idle Action = iota
	Walk
	WalkBack
	Crouch
	JumpSquat
	Jump // free in the air, rising or falling
	Land
	DashForward
	DashBack
	Attack // Fighter.Move says which
	Blockstun
	Hitstun
	Juggled // helpless in the air
	Knockdown
	Wakeup
	Throwing // Fighter.Move says which
	Thrown
	ThrowBroken
	Rewind // just after a Backstep
	KnockedOut
	Victory
	Escape // a Backstep out of a combo or a guard, until its shock

	// ActionCount is the number of actions.
	ActionCount
)

func (a Action) String() string {
	return word(uint8(a), "idle walk walk-back crouch jump-squat jump land dash back-dash attack blockstun "+
		"hitstun juggled knockdown wakeup throwing thrown throw-broken rewind knocked-out victory escape")
}

// Free reports whether a fighter in this action can start anything they like.
func (a Action) Free() bool { return a <= Crouch || a == Jump }

// Phase is the part of a round that a match is in.
type Phase uint8

// The phases.
const (
	Intro Phase = iota
	Fight
	Outro // the round is decided
	Over  // so is the match
)

func (p Phase) String() string { return word(uint8(p), "intro fight outro over") }

// Ending is how a round was decided.
type Ending uint8

// The endings.
const (
	Undecided Ending = iota
	KO
	DoubleKO
	TimeOut
	TimeOutDraw
	Forfeit // a player left

	// EndingCount is the number of endings.
	EndingCount
)

func (e Ending) String() string {
	return word(uint8(e), "undecided ko double-ko time-out time-out-draw forfeit")
}

// word returns the nth of some words, or n's digits if there are too few.
func word(n uint8, words string) string {
	if list := strings.Fields(words); int(n) < len(list) {
		return list[n]
	}
	return strconv.Itoa(int(n))
}
