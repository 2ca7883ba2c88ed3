package sim

import (
	"math/bits"
	"slices"

	"github.com/backstep-game/backstep/fixed"
)

const (
	// Version is the newest version of the rules' code. See Rules.Version.
	Version = 2
	// FrameRate is the number of steps in a second.
	FrameRate = 60
	// MaxPlayers is the number of slots in a match.
	MaxPlayers = 4
	// PoolSize is how many entities each owner can have at once.
	PoolSize = 128
	// MeterBar is one bar of meter, which supers cost.
	MeterBar = 1000
	// MaxMeter is a full meter.
	MaxMeter = 3 * MeterBar
	// trailFrames is how far into the past a Backstep goes.
	trailFrames = FrameRate / 2
	// SlowMotionRate is how many steps a frame of action takes while State.Slowed.
	SlowMotionRate = 4
)

// State is all that the future of a match depends on, besides the rules and the
// inputs. It holds no pointers. Slots past Players and entities past Live are
// not part of it, and may hold anything: copy a State with CopyTo, which skips
// them, and compare two with Equal.
type State struct {
	Match
	Fighters [MaxPlayers]Fighter
	// Each slot's entities have a pool of their own, so that neither room nor
	// order depends on which slot a player has.
	Pools [World + 1][PoolSize]Entity
	Arena Arena
}

// Match is the part of a State that belongs to no fighter.
type Match struct {
	Frame       uint32     // steps taken
	Random      fixed.Rand // only the stage draws on it: if fighters did, it would matter who drew first
	Version     uint16     // Rules.Version, which says what fields the state has
	RoundFrames uint16     // a round's length; 0 for no limit
	Timer       uint16     // frames left in this round
	PhaseFrame  uint16     // frames spent in Phase

	Mode        Mode // the stage's
	Players     uint8
	Stage       uint8 // index in Rules.Stages
	RoundsToWin uint8 // marks that win the match; with Respawns, KOs
	Round       uint8 // from 1

	Phase   Phase
	Ending  Ending // of this round
	Scorers Slots  // who took this round; both do in a draw
	Winners Slots  // who took the match, once it is Over; nobody in a draw
	Freeze  uint8  // frames left of a super's flash
	TrailAt uint8  // the oldest entry of each fighter's trail

	Live [World + 1]uint8 // entities in each pool
}

// Slots is a set of slots: bit n stands for slot n, counted from 0.
type Slots uint8

// Has reports whether the slot is in the set.
func (s Slots) Has(slot int) bool { return s>>uint(slot)&1 != 0 }

func (s Slots) count() int { return bits.OnesCount8(uint8(s)) }
func (s Slots) first() int { return bits.TrailingZeros8(uint8(s)) }

// Fighter is one player's part of a State.
type Fighter struct {
	Pos   fixed.Vec // between the feet
	Vel   fixed.Vec
	Slide fixed.Num // pushback still to travel

	Health      int16
	Meter       int16
	ComboDamage int16  // taken in the current or the last combo
	Frame       uint16 // of the action, from 1
	Instance    uint16 // counts the moves, jumps, dashes and Backsteps begun
	Fired       uint16 // counts the entities made
	Owed        uint16 // frames until all the Stocks are back

	Character uint8 // index in Rules.Characters
	Marks     uint8 // rounds taken; with Respawns, KOs
	Action    Action
	Stance    Stance
	Move      uint8 // index in Character.Moves, in Attack and Throwing
	Facing    int8  // 1 right, -1 left
	Side      int8  // where the nearest opponent was when last not dead level
	Stun      uint8 // the length of a timed action such as Hitstun or Land
	Hitstop   uint8 // frames left frozen
	Immunity  uint8 // frames left safe from throws
	Absorbed  uint8 // hits that this move's armour has taken
	Combo     uint8 // hits taken in the current combo; 0 once free again
	Juggles   uint8 // moves that have hit since leaving the ground
	Partner   Slots // the other fighter, while a throw has hold
	Grip      uint8 // index in Move.Hits, in Throwing
	Phased    uint8 // frames left for which shots pass through, after a Backstep
	Struck    uint8 // 1 once this move has hit cleanly

	Landed [MaxPlayers]uint8 // for each slot, a bit for each of this move's hits that has touched it

	Control Control

	// The trail is where the fighter stood on recent frames, in whole units.
	TrailX, TrailY [trailFrames]int16
}

// Control is what the game remembers of a player's inputs.
type Control struct {
	Held Input // on the last frame

	// The last press, as it was when made, waits here until it can be used.
	Pressed   Input // its buttons
	With      Input // buttons that went down just before, and make a chord with it
	Direction uint8 // numpad, by the facing that the fighter had
	Motions   uint8 // bit n: Motion n had just been made
	Age       uint8

	// Recent directions, newest first, and how long each was held. A direction
	// is a numpad digit for facing right, plus facedLeft if the fighter did not.
	Path, Dwell [8]uint8
}

// Slots returns the fighters who are in the match.
func (s *State) Slots() []Fighter { return s.Fighters[:s.Players] }

// Afterimage returns where a Backstep would now take the slot's fighter.
func (s *State) Afterimage(slot int) fixed.Vec { return s.Fighters[slot].trail(int(s.TrailAt)) }

// AfterimageIn returns where it will be in some frames, as far as that is settled.
func (s *State) AfterimageIn(slot, frames int) fixed.Vec {
	return s.Fighters[slot].trail((int(s.TrailAt) + min(frames, trailFrames-1)) % trailFrames)
}

func (f *Fighter) trail(i int) fixed.Vec {
	return fixed.Vec{X: fixed.Int(int32(f.TrailX[i])), Y: fixed.Int(int32(f.TrailY[i]))}
}

// CopyTo makes dst a snapshot of s.
func (s *State) CopyTo(dst *State) {
	dst.Match = s.Match
	// copyCrowd is right for any mode. The rest is a short cut for the commonest.
	if s.Mode != ModeDuel || s.Players != 2 {
		s.copyCrowd(dst)
		return
	}
	// A duel has so few entities that assigning them beats calling copy.
	if [2]uint8(s.Live[:]) != [2]uint8{} {
		for i := range s.Live[0] {
			dst.Pools[0][i] = s.Pools[0][i]
		}
		for i := range s.Live[1] {
			dst.Pools[1][i] = s.Pools[1][i]
		}
	}
	copy(dst.Fighters[:2], s.Fighters[:2])
}

func (s *State) copyCrowd(dst *State) {
	dst.Arena = s.Arena
	copy(dst.Fighters[:], s.Slots())
	for pool := range s.Live {
		copy(dst.Pools[pool][:], s.Entities(pool))
	}
}

// Equal reports whether the two states are the same.
func (s *State) Equal(other *State) bool {
	if s.Match != other.Match {
		return false
	}
	if s.Mode.Has(keepsGear) && (s.Arena != other.Arena || !slices.Equal(s.Entities(World), other.Entities(World))) {
		return false
	}
	for slot := range s.Slots() {
		if s.Fighters[slot] != other.Fighters[slot] || !slices.Equal(s.Entities(slot), other.Entities(slot)) {
			return false
		}
	}
	return true
}
