package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
)

// contacts is all that touched in one frame. Every contact is judged against
// the fighters as they were before any of them, and combined only by sums,
// minima and maxima, so the order in which they are found cannot matter.
type contacts struct {
	touched  bool
	outcomes [MaxPlayers]outcome
	struck   [MaxPlayers]Slots // by attacker: whom they hit cleanly
	grabbed  [MaxPlayers]Slots // by attacker: whom their throw reached
	grips    [MaxPlayers]uint8 // by attacker: with which hit
}

// attack is a strike, beam or shot that has reached a fighter.
type attack struct {
	impact    *Impact
	class     Class
	direction int8  // in which it pushes
	follows   bool  // an earlier hit of the same move or shot has landed
	event     Event // says who, whom and where
}

func (t *step) gatherContacts(found *contacts) {
	for slot := range t.Slots() {
		switch f := &t.Fighters[slot]; {
		case f.Action == Throwing:
			t.gatherSlam(slot, found)
		case f.Action == Attack && t.Phase == Fight && !t.stopped.Has(slot):
			t.gatherHits(slot, found)
		case f.Action == Escape && f.Frame == uint16(f.Stun) && t.Phase == Fight && !t.stopped.Has(slot):
			t.gatherShock(slot, found)
		case t.firing.Has(slot) && t.Arena.Gear[slot].Weapon == Railgun:
			t.gatherRail(slot, found)
		}
	}
	if [MaxPlayers]uint8(t.Live[:]) != [MaxPlayers]uint8{} {
		t.gatherShots(found)
	}
}

func (t *step) gatherHits(slot int, found *contacts) {
	f, move := &t.Fighters[slot], t.move(slot)
	for i := range move.Hits {
		switch hit := &move.Hits[i]; {
		case !hit.Has(f.Frame):
		case hit.Kind.IsThrow():
			t.gatherGrab(slot, i, found)
		case hit.Kind == Beam:
			t.gatherBeam(slot, i, found)
		default:
			t.gatherStrike(slot, i, found)
		}
	}
}

// canHit reports whether a hit of the attacker's move is still live for a target.
func (t *step) canHit(attacker, hit, target int, threat Threat) bool {
	landed := t.Fighters[attacker].Landed[target]
	return t.foes[attacker].Has(target) && landed>>hit&1 == 0 &&
		t.exposed(target, threat, landed != 0 || t.move(attacker).Class == ClassSuper)
}

func (t *step) gatherStrike(attacker, hit int, found *contacts) {
	f := &t.Fighters[attacker]
	box, threat := t.move(attacker).Hits[hit].Box.At(f.Pos, f.Facing), Strikes
	if f.Stance == Airborne {
		threat |= AirStrikes
	}
	for target := range t.Slots() {
		if !t.canHit(attacker, hit, target, threat) {
			continue
		}
		if when, hurtbox := t.reach(box, fixed.Vec{}, target); when != geom.Never && !t.walledOff(attacker, target) {
			t.connect(attacker, hit, target, hurtbox.Nearest(box.Centre()), found)
		}
	}
}

// gatherBeam sends the near edge of the hit's box to its far edge, or to the
// stage's end, and hits whoever that meets first.
func (t *step) gatherBeam(attacker, hit int, found *contacts) {
	f := &t.Fighters[attacker]
	edge := t.move(attacker).Hits[hit].Box
	length := min(edge.Max.X, t.stage.HalfWidth-f.Pos.X*fixed.Num(f.Facing)) - edge.Min.X
	edge.Max.X = edge.Min.X
	edge = edge.At(f.Pos, f.Facing)
	path := fixed.Vec{X: max(length, 0)}.Facing(f.Facing)
	// A wall stops it even if the muzzle is beyond that wall.
	centre := fixed.Vec{X: f.Pos.X, Y: edge.Centre().Y}
	if open, faces := t.stage.untilWall(centre, edge.Centre().Add(path).Sub(centre)); faces.Side {
		if path.X = centre.X + open.X - edge.Min.X; path.X.Sign() != f.Facing {
			return
		}
	}

	first, targets := fixed.One, Slots(0)
	for target := range t.Slots() {
		if !t.foes[attacker].Has(target) || !t.exposed(target, Shots, true) {
			continue
		}
		when, _ := t.reach(edge, path, target)
		if when < first {
			first, targets = when, 0
		}
		if when == first {
			targets |= 1 << target
		}
	}
	event := t.eventOf(EventBeam, attacker)
	event.Part, event.Weight = uint8(hit), t.move(attacker).Hits[hit].Impact.Weight
	event.Pos, event.End = edge.Centre(), edge.Centre().Add(fixed.Vec{X: path.X.Mul(first)})
	t.emit(event)
	for target := range t.Slots() {
		if targets.Has(target) && !t.shielded(target) && t.canHit(attacker, hit, target, Shots) {
			t.connect(attacker, hit, target, event.End, found)
		}
	}
}

// connect lands a strike or a beam.
func (t *step) connect(attacker, index, target int, where fixed.Vec, found *contacts) {
	f, move := &t.Fighters[attacker], t.move(attacker)
	hit := &move.Hits[index]
	a := attack{
		impact: &hit.Impact, class: move.Class, direction: t.away(attacker, target),
		follows: f.Landed[target] != 0, event: t.eventOf(EventHit, attacker),
	}
	a.event.Target, a.event.Part, a.event.Pos = uint8(target), uint8(index), where
	// Hits on the very same frames are the boxes of one blow.
	for i := range move.Hits {
		if move.Hits[i].Span == hit.Span {
			f.Landed[target] |= 1 << i
		}
	}
	t.judge(&a, found)

	own := &found.outcomes[attacker]
	own.hitstop = max(own.hitstop, t.tuning.Hitstop[hit.Impact.Weight])
	// What the wall keeps a cornered fighter from sliding, the attacker slides.
	if hit.Kind == Strike && f.Stance != Airborne {
		excess := hit.Impact.Push - t.roomToward(&t.Fighters[target], a.direction)
		own.slide.add(max(excess, 0) * fixed.Num(-a.direction))
	}
}
