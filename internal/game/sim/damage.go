package sim

import "github.com/backstep-game/backstep/fixed"

// outcome is what one frame's contacts add up to for one fighter.
type outcome struct {
	hit, blocked, absorbed bool
	juggle                 bool // a new move has hit
	slammed                bool
	by                     Slots // who did damage
	hits                   int32
	damage, chip, meter    int32
	hitstun, blockstun     uint8
	hitstop                uint8
	lift                   fixed.Num // upward speed of a launch
	slide, fling, from     shove     // pushback; sideways speed of a launch; where attacks push
}

// shove combines pushes: the strongest to the right, less the strongest to the left.
type shove struct{ left, right fixed.Num }

func (s *shove) add(push fixed.Num) { s.left, s.right = min(s.left, push), max(s.right, push) }
func (s *shove) net() fixed.Num     { return s.left + s.right }

// judge decides whether an attack is blocked, absorbed or a hit.
func (t *step) judge(a *attack, found *contacts) {
	attacker, target := int(a.event.Slot), int(a.event.Target)
	impact, out := a.impact, &found.outcomes[target]
	push := impact.Push * fixed.Num(a.direction)
	damage, gain := int32(0), int32(impact.Damage)
	found.touched = true
	if !impact.Graze {
		out.hitstop = max(out.hitstop, t.tuning.Hitstop[impact.Weight])
	}
	out.from.add(fixed.Num(a.direction))

	switch {
	case impact.Graze:
		a.event.Kind, damage = EventGraze, int32(impact.Damage)
	case t.blocks(target, t.away(attacker, target), impact.Guard):
		a.event.Kind, out.blocked = EventBlock, true
		out.blockstun = max(out.blockstun, impact.Blockstun)
		out.chip += int32(impact.Chip)
		out.meter += int32(impact.Damage) / 2
		out.slide.add(push)
		a.event.Damage = impact.Chip
	case t.armoured(target):
		a.event.Kind, out.absorbed = EventArmour, true
		damage = int32(impact.Damage) / 2
	default:
		a.event.Kind, out.hit = EventHit, true
		a.event.Counter, a.event.Punish = t.caught(target)
		found.struck[attacker] |= 1 << target
		damage = t.scaled(impact.Damage, target, a.event.Counter)
		gain = 2 * damage
		out.hits++
		out.juggle = out.juggle || !a.follows
		out.hitstun = max(out.hitstun, t.hitstun(impact, target, a.event.Counter))
		t.launch(out, impact, target, a.direction)
	}
	damage = t.inflict(attacker, target, damage)
	out.damage += damage
	out.meter += damage
	if damage > 0 {
		out.by |= 1 << attacker
	}
	if a.class != ClassSuper {
		found.outcomes[attacker].meter += gain
	}
	a.event.Damage += int16(damage)
	a.event.Weight, a.event.Guard, a.event.Facing = impact.Weight, impact.Guard, a.direction
	if impact.Graze {
		t.emitIfRoom(a.event)
	} else {
		t.emit(a.event)
	}
}

// blocks reports whether the target guards against an attack: they are on the
// ground, hold away from the attacker or are blocking already, and are at the
// right height.
func (t *step) blocks(target int, away int8, guard Guard) bool {
	f := &t.Fighters[target]
	held := f.Control.Held
	guarding := f.Action == Blockstun || f.Action.Free() && held.across() == away
	crouching := held&Down != 0
	return guarding && f.Stance != Airborne && guard != Unblockable && (guard == Mid || crouching == (guard == Low))
}

func (t *step) armoured(target int) bool {
	f := &t.Fighters[target]
	if f.Action != Attack {
		return false
	}
	armour := t.move(target).Armour
	return armour.Has(f.Frame) && f.Absorbed < armour.Hits
}

// caught reports whether the target is starting an attack, or recovering from one.
func (t *step) caught(target int) (counter, punish bool) {
	f := &t.Fighters[target]
	if f.Action != Attack {
		return false, f.Action == Land && f.Stun > t.tuning.Landing || f.Action == Rewind && f.Stun > t.tuning.Rewind
	}
	counter = f.Frame <= t.move(target).Active().To
	return counter, !counter
}

// scaled returns the damage after combo scaling. Anything that hurts takes a point.
func (t *step) scaled(damage int16, target int, counter bool) int32 {
	percent := max(100-int32(t.Fighters[target].Combo)*int32(t.tuning.ScalingPercent), int32(t.tuning.FloorPercent))
	if counter {
		percent += int32(t.tuning.CounterPercent)
	}
	return max(int32(damage)*percent/100, min(int32(damage), 1))
}

// hitstun shortens as a combo goes on, so that none goes on for ever.
func (t *step) hitstun(impact *Impact, target int, counter bool) uint8 {
	stun := int32(impact.Hitstun) - max(int32(t.Fighters[target].Combo)+1-int32(t.tuning.DecayAfter), 0)
	if counter {
		stun += int32(t.tuning.CounterStun)
	}
	return uint8(max(stun, 0))
}

// launch adds the way in which a clean hit moves its target.
func (t *step) launch(out *outcome, impact *Impact, target int, direction int8) {
	launch := impact.Launch
	if launch.Y <= 0 {
		if f := &t.Fighters[target]; f.Stance != Airborne {
			out.slide.add(impact.Push * fixed.Num(direction))
			return
		}
		launch = t.tuning.Pop
	}
	out.lift = max(out.lift, launch.Y)
	out.fling.add(launch.X * fixed.Num(direction))
}

// resolveContacts applies everything at once. Strikes trade, and beat throws.
func (t *step) resolveContacts(found *contacts) {
	if !found.touched {
		return
	}
	for a := range t.Slots() {
		if found.struck[a] != 0 && t.Version >= 2 {
			t.Fighters[a].Struck = 1
		}
		for b := range t.Slots() {
			if found.struck[a].Has(b) && found.struck[b].Has(a) {
				event := t.eventOf(EventTrade, a)
				event.Target = uint8(b)
				t.emit(event)
			}
		}
	}
	for slot := range t.Slots() {
		t.suffer(slot, &found.outcomes[slot])
	}
	t.resolveThrows(found)
}

func (t *step) suffer(slot int, out *outcome) {
	f := &t.Fighters[slot]
	f.Meter = int16(min(int32(f.Meter)+out.meter, MaxMeter))
	f.Hitstop = max(f.Hitstop, out.hitstop)
	if out.slide != (shove{}) {
		f.Slide = out.slide.net()
	}
	if !out.hit && !out.blocked && !out.absorbed && out.by == 0 {
		return
	}
	health := max(int32(f.Health)-out.chip, 1) - out.damage
	lost := f.Health - int16(max(health, 0))
	f.Health -= lost
	if f.Health == 0 {
		out.hit, out.lift = true, max(out.lift, t.tuning.KOLaunch.Y)
		out.fling.add(t.tuning.KOLaunch.X * out.from.net())
		t.emit(t.eventOf(EventKO, slot))
		if t.has(Respawns) {
			t.knockOut(slot, out.by)
		}
	}
	if side := -out.from.net().Sign(); side != 0 && (out.hit || out.blocked) {
		f.Facing = side
	}

	// The frame of the hit is the stun's first, and does not count toward its length.
	switch {
	case out.hit:
		t.reel(slot, out, lost)
	case out.blocked:
		f.enter(Blockstun, out.blockstun+1)
		f.Vel, f.Stance = fixed.Vec{}, Standing
		if f.Control.Held&Down != 0 {
			f.Stance = Crouching
		}
	case out.absorbed:
		f.Absorbed++
	}
}

// reel puts a fighter who was hit into hitstun, or into the air.
func (t *step) reel(slot int, out *outcome, lost int16) {
	f := &t.Fighters[slot]
	if f.Combo == 0 {
		f.ComboDamage = 0
	}
	f.Combo = uint8(min(int32(f.Combo)+out.hits, 255))
	f.ComboDamage += lost
	t.dropFragileShots(slot)
	if out.lift == 0 {
		f.enter(Hitstun, out.hitstun+1)
		f.Vel = fixed.Vec{}
		return
	}
	f.enter(Juggled, 0)
	f.Vel, f.Slide, f.Stance = fixed.Vec{X: out.fling.net(), Y: out.lift}, 0, Airborne
	if out.slammed {
		f.Juggles = slammed
	} else if out.juggle && f.Juggles < slammed-1 {
		f.Juggles++
	}
}
