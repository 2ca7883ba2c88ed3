// Package rules is the game of the twinstick example: up to eight submarines hold
// out against twelve waves of sea life. It has no window, network or clock, and
// backstep-vet checks that it is deterministic.
//
//determinism:check
package rules

import "github.com/backstep-game/backstep/fixed"

const (
	// Seats is the most players in a dive.
	Seats = 8
	// Width and Height are the sea's. Y grows downward.
	Width, Height = 960 * fixed.One, 540 * fixed.One
	// Second is a second, in frames.
	Second = 60
)

// Input is one player's controls on one frame.
type Input struct {
	Move, Aim Stick // The gun fires while Aim is tilted.
	Buttons   Buttons
}

// Stick is a tilt of -127 to 127 on each axis.
type Stick struct{ X, Y int8 }

// Buttons is the set of those that are held.
type Buttons uint8

const (
	Dash Buttons = 1 << iota
	Bomb
	// Surface ends the dive for everyone, if it is held for SurfaceFrames.
	Surface
	// Absent is no button: it is all that an empty or abandoned seat holds.
	Absent
)

// Tilt returns the stick that is pushed all the way in a direction.
func Tilt(toward fixed.Vec) Stick {
	v := toward.WithLen(fixed.Int(127))
	return Stick{int8(min(max(v.X.Int(), -127), 127)), int8(min(max(v.Y.Int(), -127), 127))}
}

// vec returns the tilt, with a length of at most 1.
func (s Stick) vec() fixed.Vec {
	v := fixed.Vec{X: fixed.Int(int32(s.X)), Y: fixed.Int(int32(s.Y))}.Scale(1, 127)
	if !near(v, fixed.Vec{}, fixed.One) {
		return v.WithLen(fixed.One)
	}
	return v
}

// World is the whole state of a dive, about 128 kB. It holds no pointers, so an
// assignment copies it. Its structs have no padding, so it is quick to hash.
type World struct {
	Frame     uint32
	Random    fixed.Rand
	Score     uint32
	Lull      uint16 // frames until the wave begins
	Wave      uint8  // from 1
	Outcome   Outcome
	Coming    [speciesCount]uint16 // how many of each are yet to appear in this wave
	Ships     [Seats]Ship
	Creatures Pool[Creature]
	Torpedoes Pool[Shot] // the players'
	Spines    Pool[Shot] // the creatures'
	Pickups   Pool[Pickup]
	Bursts    Pool[Burst]
}

// Outcome is how a dive ended.
type Outcome uint8

const (
	Diving Outcome = iota
	Won
	Sunk
	Surfaced
)

// Burst is an explosion. It does no harm, and is in the state so that a rollback
// takes it back with its cause.
type Burst struct {
	Pos, Vel fixed.Vec
	Radius   fixed.Num
	Age      uint16
	Species  Species // whose colour it has, unless it is a ship's
	OfShip   bool
}

// BurstFrames is how long a Burst lasts.
const BurstFrames = 30

// PoolSize is the most of any one thing that the sea holds. More are not made.
const PoolSize = 1024

// Pool is a list that needs no pointer.
type Pool[T any] struct {
	Count uint32
	Items [PoolSize]T
}

// All returns the things in the pool.
func (p *Pool[T]) All() []T { return p.Items[:p.Count] }

func (p *Pool[T]) add(item T) {
	if p.Count < PoolSize {
		p.Items[p.Count] = item
		p.Count++
	}
}

// keep removes each thing for which stays returns false. It may add to the pool,
// and is shown what it adds.
func (p *Pool[T]) keep(stays func(*T) bool) {
	kept := uint32(0)
	for i := uint32(0); i < p.Count; i++ { //nolint:intrange // The count may grow on the way.
		if stays(&p.Items[i]) {
			p.Items[kept] = p.Items[i]
			kept++
		}
	}
	clear(p.Items[kept:p.Count])
	p.Count = kept
}

// Begin makes w the first frame of a dive. Each ship appears with its first input.
func (w *World) Begin(seed uint32) {
	*w = World{Random: fixed.Rand(seed), Wave: 1, Lull: lullFrames}
}

// Step advances the world by one frame, from an input for each seat.
func (w *World) Step(inputs []Input) {
	w.Frame++
	w.Bursts.keep(func(b *Burst) bool {
		b.Pos = b.Pos.Add(b.Vel)
		b.Age++
		return b.Age < BurstFrames
	})
	if w.Outcome != Diving {
		return
	}
	for seat, input := range inputs[:min(len(inputs), Seats)] {
		w.steer(seat, input)
	}
	w.runWave()

	var cells grid
	cells.fill(w.Creatures.All())
	w.Torpedoes.keep(func(s *Shot) bool { return w.moveTorpedo(s, &cells) })
	w.spreadOut(&cells)
	w.Creatures.keep(w.moveCreature)
	w.Spines.keep(w.moveSpine)
	w.Pickups.keep(w.movePickup)

	if aboard, afloat := w.Crew(); aboard > 0 && afloat == 0 {
		w.Outcome = Sunk
	}
}

func near(a, b fixed.Vec, distance fixed.Num) bool {
	return a.Sub(b).LenSq() <= int64(distance)*int64(distance)
}

// inSea returns the nearest point that is at least margin from the sea's edge.
func inSea(p fixed.Vec, margin fixed.Num) fixed.Vec {
	return fixed.Box{Min: fixed.Vec{X: margin, Y: margin}, Max: fixed.Vec{X: Width - margin, Y: Height - margin}}.Nearest(p)
}

func heading(angle fixed.Angle, length fixed.Num) fixed.Vec {
	return fixed.Vec{X: length}.Rotate(angle)
}

func direction(v fixed.Vec) fixed.Angle { return fixed.Atan2(v.Y, v.X) }

func countDown[T uint8 | uint16](timer *T) { *timer = max(*timer, 1) - 1 }
