package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
)

// slammed, as Fighter.Juggles, says that nothing can follow up: a throw did it.
const slammed = 255

// tangible reports whether anything at all can touch the fighter.
func (f *Fighter) tangible() bool {
	return f.Health > 0 && f.Juggles != slammed &&
		f.Action != Knockdown && f.Action != Wakeup && f.Action != Throwing && f.Action != Thrown && f.Action != Escape
}

// immunity returns the threats that the fighter's move, or a Backstep, lets pass through them.
func (f *Fighter) immunity(character *Character) (to Threat) {
	if f.Phased > 0 {
		to = Shots
	}
	if f.Action == Attack {
		for _, immunity := range character.Moves[f.Move].Immune {
			if immunity.Has(f.Frame) {
				to |= immunity.Against
			}
		}
	}
	return to
}

// exposed reports whether an attack can touch the target. A juggle
// has a limit, which the later hits of one move and supers go past.
func (t *step) exposed(target int, threat Threat, pastLimit bool) bool {
	f := &t.Fighters[target]
	return f.tangible() && f.immunity(t.characters[target])&threat == 0 &&
		(!t.has(Respawns) || t.Arena.Gear[target].Guard == 0) &&
		(pastLimit || f.Juggles < t.tuning.JuggleLimit)
}

// hurtbox returns the one that covers a fighter's body.
func (t *step) hurtbox(slot int) fixed.Box {
	f := &t.Fighters[slot]
	return t.characters[slot].Bodies[f.Stance].Hurtbox.At(f.Pos, f.Facing)
}

// bulk returns a box around all of a fighter's hurtboxes.
func (t *step) bulk(slot int) fixed.Box {
	f, bulk := &t.Fighters[slot], t.hurtbox(slot)
	if f.Action == Attack {
		for _, limb := range t.move(slot).Hurtboxes {
			if limb.Has(f.Frame) {
				bulk = bulk.Union(limb.Box.At(f.Pos, f.Facing))
			}
		}
	}
	return bulk
}

// reach returns when a box that moves along the path first touches one of the
// target's hurtboxes, and which, or geom.Never.
func (t *step) reach(box fixed.Box, path fixed.Vec, target int) (first fixed.Num, hurtbox fixed.Box) {
	f := &t.Fighters[target]
	hurtbox = t.hurtbox(target)
	first = geom.Sweep(box, path, hurtbox)
	if f.Action != Attack {
		return first, hurtbox
	}
	for _, limb := range t.move(target).Hurtboxes {
		if limb.Has(f.Frame) {
			placed := limb.Box.At(f.Pos, f.Facing)
			if when := geom.Sweep(box, path, placed); when < first {
				first, hurtbox = when, placed
			}
		}
	}
	return first, hurtbox
}

// Outline is one of the boxes that the rules use, placed on the stage.
type Outline struct {
	Kind OutlineKind
	Box  fixed.Box
}

// OutlineKind says what an Outline is for.
type OutlineKind uint8

// The kinds of outline.
const (
	Pushbox     OutlineKind = iota
	Hurtbox                 // can be hit
	ImmuneBox               // a hurtbox that strikes pass through just now
	Hitbox                  // of a strike, a beam or a shot
	ThrowHitbox             // of a throw
)

// Boxes appends the boxes of a slot's fighter and shots to dst, for overlays.
func (s *State) Boxes(rules *Rules, slot int, dst []Outline) []Outline {
	f := &s.Fighters[slot]
	character := &rules.Characters[f.Character]
	add := func(kind OutlineKind, box fixed.Box) { dst = append(dst, Outline{kind, box.At(f.Pos, f.Facing)}) }
	if f.solid() {
		add(Pushbox, character.Bodies[f.Stance].Pushbox)
	}
	hurt := Hurtbox
	if !f.tangible() || f.immunity(character)&Strikes != 0 {
		hurt = ImmuneBox
	}
	add(hurt, character.Bodies[f.Stance].Hurtbox)
	if f.Action == Attack {
		move := &character.Moves[f.Move]
		for _, limb := range move.Hurtboxes {
			if limb.Has(f.Frame) {
				add(hurt, limb.Box)
			}
		}
		for i := range move.Hits {
			switch hit := &move.Hits[i]; {
			case !hit.Has(f.Frame):
			case hit.Kind.IsThrow():
				add(ThrowHitbox, hit.Box)
			default:
				add(Hitbox, hit.Box)
			}
		}
	}
	for _, e := range s.Entities(slot) {
		if shot := rules.ShotOf(&e); e.Age > shot.Arm {
			dst = append(dst, Outline{Hitbox, shot.Box.At(e.Pos, e.Facing)})
		}
	}
	return dst
}
