package sim

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
)

// solid reports whether the fighter has a pushbox.
func (f *Fighter) solid() bool {
	return f.Action != Thrown && f.Health > 0
}

func (f *Fighter) pushbox(character *Character) fixed.Box {
	return character.Bodies[f.Stance].Pushbox.At(f.Pos, f.Facing)
}

// separateFighters pushes overlapping fighters apart: half each, or all on one
// when the other has their back to the wall.
func (t *step) separateFighters() {
	var shift [MaxPlayers]fixed.Num
	for a := range t.Slots() {
		for b := range a {
			switch t.order(a, b) {
			case 1:
				t.separate(a, b, &shift)
			case -1:
				t.separate(b, a, &shift)
			}
		}
	}
	for slot := range t.Slots() {
		if f := &t.Fighters[slot]; shift[slot] != 0 {
			f.Pos.X = t.across(f.Pos, shift[slot])
		}
	}
}

// order returns 1 if b belongs to the right of a, -1 if to the left, and 0 if
// nothing tells. Two who are on the ground stay as they were, so that no speed
// takes one through the other. Dead level goes by the previous side.
func (t *step) order(a, b int) int8 {
	fa, fb := &t.Fighters[a], &t.Fighters[b]
	gap := fb.Pos.X - fa.Pos.X
	if fa.Stance != Airborne && fb.Stance != Airborne && t.from[a].Y == t.from[b].Y {
		gap = t.from[b].X - t.from[a].X
	}
	if gap == 0 {
		return (fa.Side - fb.Side) / 2
	}
	return gap.Sign()
}

func (t *step) separate(left, right int, shift *[MaxPlayers]fixed.Num) {
	l, r := &t.Fighters[left], &t.Fighters[right]
	leftBox, rightBox := l.pushbox(t.characters[left]), r.pushbox(t.characters[right])
	overlap := leftBox.Max.X - rightBox.Min.X
	if overlap <= 0 || leftBox.Min.Y >= rightBox.Max.Y || rightBox.Min.Y >= leftBox.Max.Y || !l.solid() || !r.solid() {
		return
	}
	half := (overlap + 1) / 2
	shift[left] -= max(half, overlap-t.roomToward(r, 1))
	shift[right] += max(half, overlap-t.roomToward(l, -1))
}

func (t *step) findSides() {
	for slot := range t.Slots() {
		if t.has(Platforming) {
			t.chooseSide(slot)
		} else {
			t.faceNearest(slot, t.foes[slot])
		}
	}
}

// faceNearest notes on which side the nearest of some fighters is. When that is
// neither or both, the previous side stands.
func (t *step) faceNearest(slot int, among Slots) {
	f := &t.Fighters[slot]
	if side := t.sideOfNearest(f.Pos.X, among); side != 0 {
		f.Side = side
	}
}

// sideOfNearest returns on which side of a place the nearest of some fighters is, or 0.
func (t *step) sideOfNearest(x fixed.Num, among Slots) int8 {
	if among.count() == 1 {
		return (t.Fighters[among.first()].Pos.X - x).Sign()
	}
	nearest, sides := fixed.Num(math.MaxInt32), fixed.Num(0)
	for ; among != 0; among &= among - 1 {
		gap := t.Fighters[among.first()].Pos.X - x
		if gap.Abs() > nearest {
			continue
		}
		if gap.Abs() < nearest {
			nearest, sides = gap.Abs(), 0
		}
		sides += fixed.Num(gap.Sign())
	}
	return sides.Sign()
}

// away returns the direction from the attacker to the target.
func (t *step) away(attacker, target int) int8 {
	if sign := (t.Fighters[target].Pos.X - t.Fighters[attacker].Pos.X).Sign(); sign != 0 {
		return sign
	}
	return -t.Fighters[target].Side
}
