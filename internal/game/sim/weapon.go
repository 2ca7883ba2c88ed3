package sim

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/geom"
	"github.com/backstep-game/backstep/internal/game/spatial"
)

// recoilFrames is how long a player has to let go of up after firing upward,
// before it means a jump again.
const recoilFrames = 12

// takeTrigger returns what is left of an input for the fighter once a held
// weapon has had its share: Special, and while that aims it, the stick.
func (t *step) takeTrigger(slot int, in Input) Input {
	t.trigger[slot] = in
	gear := &t.Arena.Gear[slot]
	switch state := gear.WeaponState; {
	case state == Unarmed:
		return in
	case state == Aiming || state == Ready && gear.FireAsked > 0 && t.Fighters[slot].handsFree():
		return in & (Backstep | Gone)
	case gear.AimY > 0 && (state == Firing || state == Reloading && t.rules.Arena.Weapon(gear.Weapon).Reload-gear.WeaponTime < recoilFrames):
		return (in &^ (Special | Up)).Clean()
	}
	return in &^ Special
}

func (f *Fighter) handsFree() bool { return f.Action <= DashBack }

// advanceWeapons runs each weapon's state machine. Holding Special aims, and
// letting go fires. A fighter who attacks or is hit loses the aim or the rest
// of the burst.
func (t *step) advanceWeapons() {
	for slot := range t.Slots() {
		f, gear := &t.Fighters[slot], &t.Arena.Gear[slot]
		if gear.WeaponState == Unarmed || t.stopped.Has(slot) {
			continue
		}
		weapon, held, able := t.rules.Arena.Weapon(gear.Weapon), t.trigger[slot], f.handsFree() && t.Phase == Fight
		switch gear.WeaponState {
		case Ready:
			if able && gear.FireAsked > 0 {
				gear.WeaponState, gear.AimX, gear.AimY = Aiming, f.Facing*FullTilt, 0
				gear.aim(held)
			}
		case Aiming:
			gear.aim(held)
			if !able {
				gear.WeaponState, gear.FireAsked = Ready, 0
			} else if held&Special == 0 {
				gear.WeaponState, gear.WeaponTime, gear.Guard, gear.FireAsked = Firing, weapon.Firing, 0, 0
				gear.Ammo--
				f.Instance++
				f.Control.settle() // the stick's return from aiming is no second tap
				t.emit(t.weaponEvent(EventShoot, slot))
			}
		case Firing:
			if gear.WeaponTime--; gear.WeaponTime == 0 || !able {
				gear.WeaponState, gear.WeaponTime = Reloading, weapon.Reload
			}
		case Reloading:
			if gear.WeaponTime--; gear.WeaponTime == 0 {
				if gear.WeaponState = Ready; gear.Ammo == 0 {
					gear.disarm()
					f.Control.Held |= held & Special // held to aim, it is not a new press
				}
			}
		}
		if gear.WeaponState == Firing {
			t.firing |= 1 << slot
		}
	}
}

func (g *Gear) aim(held Input) {
	if x, y := held.Tilt(); x != 0 || y != 0 {
		g.AimX, g.AimY = int8(x), int8(y)
	}
}

func (g *Gear) disarm() {
	g.Weapon, g.WeaponState, g.WeaponTime, g.Ammo, g.FireAsked = NoItem, Unarmed, 0, 0, 0
}

// Aim returns the way in which the weapon points, with the given length.
func (g *Gear) Aim(length fixed.Num) fixed.Vec {
	return fixed.Vec{X: fixed.Int(int32(g.AimX)), Y: fixed.Int(int32(g.AimY))}.WithLen(length)
}

// Muzzle returns where a weapon's shots start: the chest, which is never in a wall.
func (f *Fighter) Muzzle(rules *Rules) fixed.Vec {
	chest := rules.Characters[f.Character].Bodies[f.Stance].Hurtbox.Max.Y.Scale(3, 5)
	return fixed.Vec{X: f.Pos.X, Y: f.Pos.Y + min(max(chest, fixed.One), frameHeight-fixed.One)}
}

func (t *step) weaponEvent(kind EventKind, slot int) Event {
	gear, event := &t.Arena.Gear[slot], t.eventOf(kind, slot)
	event.Item, event.Pos = gear.Weapon, t.Fighters[slot].Muzzle(t.rules)
	event.End = event.Pos.Add(gear.Aim(fixed.One))
	return event
}

// fireWeapons makes the shots of this frame. Their spread comes from the
// fighter's own count of shots, so that nobody's depends on another's.
func (t *step) fireWeapons() {
	for slot := range t.Slots() {
		f, gear := &t.Fighters[slot], &t.Arena.Gear[slot]
		if !t.firing.Has(slot) || gear.Weapon == Railgun {
			continue
		}
		weapon := t.rules.Arena.Weapon(gear.Weapon)
		aim := gear.Aim(fixed.One)
		across := fixed.Vec{X: -aim.Y, Y: aim.X}.Scale(int64(f.Facing), 1)
		for range weapon.Volley {
			noise := fixed.Noise(uint32(f.Fired))
			drift := weapon.Spread.Scale(int64(noise&0xff)-128, 128)
			speed := weapon.Speed - weapon.Spread.Scale(int64(noise>>8&0xff), 256)
			t.spawn(slot, Entity{
				Pos: f.Muzzle(t.rules), Item: gear.Weapon, Facing: f.Facing, Hits: weapon.Shot.Hits,
				Vel: aim.Scale(int64(speed), int64(fixed.One)).Add(across.Scale(int64(drift), int64(fixed.One))),
			})
		}
	}
}

// gatherRail casts the railgun's ray to the first wall or opponent. It passes
// platforms, sets off opponents' explosives on its way, and comes back off a shield.
func (t *step) gatherRail(slot int, found *contacts) {
	event := t.weaponEvent(EventRail, slot)
	path, _ := t.stage.untilWall(event.Pos, t.Arena.Gear[slot].Aim(3*maxLength))
	met := t.tree().Ray(event.Pos, path, spatial.Layers(t.foes[slot]), t.scratch.index.found[:])

	first, targets := fixed.One, Slots(0)
	for _, thing := range met {
		target := int(thing.ID - firstFighterID)
		if target < 0 || !t.exposed(target, Shots, true) {
			continue
		}
		when, _ := t.reach(fixed.Box{Min: event.Pos, Max: event.Pos}, path, target)
		if when < first {
			first, targets = when, 0
		}
		if when == first && when != geom.Never {
			targets |= 1 << target
		}
	}
	for _, thing := range met {
		if thing.ID < firstFighterID && thing.Distance <= int64(first) {
			t.flightOf(thing.ID).kicked = true
		}
	}
	event.End = event.Pos.Add(path.Scale(int64(first), int64(fixed.One)))
	t.emit(event)

	ray := Entity{Pos: event.End, Serial: event.Instance, Item: Railgun, Facing: event.Facing, Hits: t.rules.Arena.Weapon(Railgun).Shot.Hits}
	for target := range t.Slots() {
		switch {
		case !targets.Has(target):
		case !t.shielded(target):
			t.hitWithShot(slot, &ray, target, path.X.Sign(), found)
		default:
			t.emit(t.shotEvent(EventReflect, slot, &ray))
			if back := ray; t.exposed(slot, Shots, true) && !t.shielded(slot) {
				back.Pos = event.Pos
				t.hitWithShot(target, &back, slot, -path.X.Sign(), found)
			}
		}
	}
}
