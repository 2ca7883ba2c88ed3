package sim

import "github.com/backstep-game/backstep/fixed"

// How high a throw lifts its victim, in front and over the thrower's head.
const (
	throwLift   = 70 * fixed.One
	reverseLift = 130 * fixed.One
)

// throwable reports whether the target is on the ground and neither in stun,
// just out of it, nor leaving the ground.
func (t *step) throwable(target int) bool {
	f := &t.Fighters[target]
	return t.exposed(target, Throws, true) && f.Stance != Airborne && f.Immunity == 0 &&
		f.Action != Hitstun && f.Action != Blockstun && f.Action != ThrowBroken && f.Action != JumpSquat
}

// gatherGrab finds whose pushbox a throw's box reaches. Limbs cannot be thrown.
func (t *step) gatherGrab(attacker, hit int, found *contacts) {
	f := &t.Fighters[attacker]
	box := t.move(attacker).Hits[hit].Box.At(f.Pos, f.Facing)
	for target := range t.Slots() {
		if t.foes[attacker].Has(target) && t.throwable(target) && box.Touches(t.Fighters[target].pushbox(t.characters[target])) &&
			!t.walledOff(attacker, target) {
			found.touched = true
			found.grabbed[attacker] |= 1 << target
			found.grips[attacker] = uint8(hit)
		}
	}
}

// resolveThrows runs after strikes have landed:
//   - a throw fails if either fighter was hit on the same frame;
//   - a throw breaks if anyone in it is part of another, as when two throw each other;
//   - an ordinary throw also breaks on a fighter who is starting one;
//   - any other takes hold.
func (t *step) resolveThrows(found *contacts) {
	var hurt, broken Slots
	for slot := range t.Slots() {
		if out := &found.outcomes[slot]; out.hit || out.blocked {
			hurt |= 1 << slot
		}
	}
	var involved [MaxPlayers]uint8
	for thrower := range t.Slots() {
		if found.grabbed[thrower] &^= hurt; hurt.Has(thrower) {
			found.grabbed[thrower] = 0
		}
		for victim := range t.Slots() {
			if found.grabbed[thrower].Has(victim) {
				involved[thrower]++
				involved[victim]++
			}
		}
	}
	for thrower, victims := range found.grabbed[:t.Players] {
		if victims == 0 {
			continue
		}
		victim := victims.first()
		contested := t.move(thrower).Hits[found.grips[thrower]].Kind == Grab && t.startingThrow(victim)
		if contested || involved[thrower] > 1 || involved[victim] > 1 {
			broken |= victims | 1<<thrower
		} else {
			t.takeHold(thrower, victim, found.grips[thrower])
		}
	}
	t.shakeOff(broken)
}

func (t *step) startingThrow(slot int) bool {
	if t.Fighters[slot].Action != Attack {
		return false
	}
	hits := t.move(slot).Hits
	return len(hits) > 0 && hits[0].Kind == Grab && t.Fighters[slot].Frame <= hits[0].To
}

func (t *step) takeHold(thrower, victim int, grip uint8) {
	f, v := &t.Fighters[thrower], &t.Fighters[victim]
	hit := &t.move(thrower).Hits[grip]
	event := t.eventOf(EventGrab, thrower)
	event.Target, event.Pos = uint8(victim), hit.Box.At(f.Pos, f.Facing).Centre()
	event.Counter, event.Punish = t.caught(victim)
	t.emit(event)

	f.enter(Throwing, hit.Hold+t.tuning.FollowThrough)
	f.Partner, f.Grip = 1<<victim, grip
	v.enter(Thrown, 0)
	if hit.Kind == Grab {
		v.Stun = t.tuning.ThrowBreak
	}
	v.Partner, v.Facing, v.Stance = 1<<thrower, -f.Facing, Standing
	f.Vel, f.Slide, f.Hitstop, v.Vel, v.Slide, v.Hitstop = fixed.Vec{}, 0, 0, fixed.Vec{}, 0, 0
}

// breakThrows frees each victim who has pressed Throw in time.
func (t *step) breakThrows() {
	var broken Slots
	for slot := range t.Slots() {
		if f := &t.Fighters[slot]; f.Action == Thrown && f.Control.Pressed&Throw != 0 && f.Frame-1 <= uint16(f.Stun) && f.Stun > 0 {
			f.Control.spend()
			broken |= 1<<slot | f.Partner
		}
	}
	if broken != 0 {
		t.shakeOff(broken)
	}
}

// shakeOff pushes apart the fighters of a broken throw, on equal terms.
func (t *step) shakeOff(broken Slots) {
	for slot := range t.Slots() {
		if f := &t.Fighters[slot]; broken.Has(slot) {
			t.emit(t.eventOf(EventBreak, slot))
			f.enter(ThrowBroken, t.tuning.BreakStun)
			f.Partner, f.Facing, f.Vel = 0, f.Side, fixed.Vec{}
			f.Slide = t.tuning.BreakPush * fixed.Num(-f.Side)
		}
	}
}

// carryVictims holds each victim still while they could break free, and then
// swings them through an arc.
func (t *step) carryVictims() {
	for slot := range t.Slots() {
		v := &t.Fighters[slot]
		if v.Action != Thrown {
			continue
		}
		thrower := v.Partner.first()
		f := &t.Fighters[thrower]
		hit := &t.move(thrower).Hits[f.Grip]
		still := min(int64(t.tuning.ThrowBreak), int64(hit.Hold)-1)
		done, whole := max(int64(f.Frame)-1-still, 0), int64(hit.Hold)-still
		grip := fixed.Vec{X: t.characters[thrower].Bodies[Standing].Pushbox.Max.X + t.characters[slot].Bodies[Standing].Pushbox.Max.X}
		lift := throwLift
		if hit.Reverse {
			grip.X, lift = grip.X.Scale(whole-2*done, whole), reverseLift
		}
		grip.Y = lift.Scale(4*done*(whole-done), whole*whole)

		// A victim is never put through a wall: the thrower steps away from it.
		grip = grip.Facing(f.Facing)
		v.Pos = fixed.Vec{X: t.across(f.Pos, grip.X), Y: f.Pos.Y}
		v.Pos.Y = min(v.Pos.Y+grip.Y, t.stage.headroom(v.Pos))
		f.Pos.X = t.across(f.Pos, v.Pos.X-f.Pos.X-grip.X)
	}
}

// gatherSlam ends a hold. It does no damage if the round ended meanwhile.
func (t *step) gatherSlam(thrower int, found *contacts) {
	f, move := &t.Fighters[thrower], t.move(thrower)
	hit, victim := &move.Hits[f.Grip], f.Partner.first()
	if f.Partner == 0 || f.Frame < uint16(hit.Hold) {
		return
	}
	f.Partner, t.Fighters[victim].Partner = 0, 0
	direction, launch := f.Facing, hit.Impact.Launch
	if hit.Reverse {
		direction = -direction
	}
	if launch.Y <= 0 {
		launch = t.tuning.Pop
	}
	var damage int32
	if t.Phase == Fight {
		damage = t.inflict(thrower, victim, int32(hit.Impact.Damage))
	}
	found.touched = true
	own, out := &found.outcomes[thrower], &found.outcomes[victim]
	own.hitstop, out.hitstop = t.tuning.Hitstop[hit.Impact.Weight], t.tuning.Hitstop[hit.Impact.Weight]
	out.hit, out.slammed, out.hits, out.lift, out.damage = true, true, 1, launch.Y, damage
	out.fling.add(launch.X * fixed.Num(direction))
	out.from.add(fixed.Num(direction))
	out.meter += damage
	out.by |= 1 << thrower
	if move.Class != ClassSuper {
		own.meter += 2 * damage
	}

	event := t.eventOf(EventSlam, thrower)
	event.Target, event.Pos, event.Facing = uint8(victim), t.Fighters[victim].Pos, direction
	event.Damage, event.Weight = int16(damage), hit.Impact.Weight
	t.emit(event)
}
