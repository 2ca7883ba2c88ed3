package render

import (
	"math"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// gone reports whether a slot's player has left an arena, which plays on without them.
func (v *View) gone(slot int) bool {
	return v.has(sim.Respawns) && v.state.Fighters[slot].Control.Held&sim.Gone != 0
}

// colour returns a slot's colour, which in a team is the team's.
func (v *View) colour(slot int) paint.Colour {
	if team := v.state.Team(slot); team != 0 {
		return paint.Player(int(team) - 1)
	}
	return paint.Player(slot)
}

// aim returns the angle at which a fighter points their weapon, and whether they
// are pointing one at all, rather than having none or being busy.
func (v *View) aim(slot int) (angle float64, pointing bool) {
	f, gear := &v.state.Fighters[slot], &v.state.Arena.Gear[slot]
	if !v.has(sim.Weapons) || gear.Weapon == sim.NoItem || f.Action > sim.DashBack {
		return 0, false
	}
	if gear.WeaponState == sim.Aiming || gear.WeaponState == sim.Firing || gear.WeaponState == sim.Reloading && v.reloaded(gear) < 0.25 {
		return math.Atan2(float64(gear.AimY), float64(gear.AimX)), true
	}
	dip := -0.12
	if gear.WeaponState == sim.Reloading {
		dip += 0.7 * math.Sin(math.Pi*(v.reloaded(gear)-0.25)/0.75)
	}
	return math.Atan2(dip, float64(f.Facing)), true
}

// reloaded returns how far a reload has got, from 0 to 1.
func (v *View) reloaded(gear *sim.Gear) float64 {
	return paint.Clamp(1 - float64(gear.WeaponTime)/max(1, float64(v.rules.Arena.Weapon(gear.Weapon).Reload)))
}

// drawGear draws what fighters carry in an arena.
func (v *View) drawGear(b *ui.Batch, fx *effectArt) {
	for slot := range v.state.Slots() {
		f, gear, a := &v.state.Fighters[slot], &v.state.Arena.Gear[slot], &v.actors[slot]
		if gear.WeaponState == sim.Aiming {
			v.drawSights(b, slot)
		}
		if gear.Weapon != sim.NoItem {
			angle, pointing := v.aim(slot)
			if !pointing {
				angle = a.self.Aim[1]
			}
			hand, size, forward := a.pos.Add(a.self.Hands[1]), 50.0, 0.42
			if gear.Weapon >= sim.Grenades {
				size, forward = 28, 0.3
			}
			// A weapon that points left is mirrored, not upside down.
			m := ui.At(hand.X, hand.Y).Rotate(angle).Scale(size, math.Copysign(size, math.Cos(angle)))
			b.Sprite(fx.items[gear.Weapon], m.Move(forward, 0.15), ui.Plain)
		}
		if gear.Shield > 0 {
			tall := v.character(slot).Bodies[f.Stance].Hurtbox.Max.Y.Float()
			radius := tall/2 + 30 + 2*math.Sin(v.clock/6)
			m := ui.At(a.pos.X, a.pos.Y+tall/2).Scale(radius, radius)
			left := paint.Clamp(float64(gear.Shield)/90 + 0.25)
			b.Oval(m.X, m.Y, radius, radius, frost.Fade(0.2*left))
			b.Sprite(fx.ring, m.Rotate(v.clock/12), tint(frost.Fade(left)))
			b.Sprite(fx.wave, m.Rotate(2.3).Scale(0.85, 0.6), tint(paint.White.Fade(0.4*left)))
		}
	}
}

// drawSights dots the way that a shot would go, as far as the first wall.
func (v *View) drawSights(b *ui.Batch, slot int) {
	f, gear, stage := &v.state.Fighters[slot], &v.state.Arena.Gear[slot], &v.rules.Stages[v.state.Stage]
	weapon, muzzle := v.rules.Arena.Weapon(gear.Weapon), f.Muzzle(v.rules)
	dots, speed, fall := 12, max(weapon.Speed.Float(), 1), weapon.Shot.Gravity.Float()
	if gear.Weapon == sim.Railgun {
		dots = 60
	}
	const gap = 36
	aim, drawn, last := point(gear.Aim(fixed.One)), v.actors[slot].pos.Sub(point(f.Pos)), muzzle
	for i := 1; i <= dots; i++ {
		frames := float64(i) * gap / speed
		p := point(muzzle).Add(aim.Mul(float64(i) * gap)).Add(pt(0, -fall*frames*frames/2))
		next := fixed.Vec{X: fixed.Int(int32(p.X)), Y: fixed.Int(int32(p.Y))}
		if p.Y < 0 || p.Y > stage.Height.Float() || math.Abs(p.X) > stage.HalfWidth.Float() || !stage.InSight(last, next) {
			return
		}
		if last = next; i > 2 {
			diamond(b, p.Add(drawn), 9, paint.Ink)
			diamond(b, p.Add(drawn), 5.5, v.colour(slot).Light())
		}
	}
}

func (v *View) drawPickups(b *ui.Batch, fx *effectArt) {
	for _, e := range v.state.Entities(sim.World) {
		age, colour := float64(e.Age)+v.fraction, itemColours[e.Item]
		// It grows as it arrives, and shrinks as its time runs out.
		size := 45 * easeOut(age/14) * (0.55 + 0.45*paint.Clamp((float64(v.rules.Arena.PickupLife)-age)/90))
		foot := point(e.Pos)
		at := foot.Add(pt(0, 54+5*math.Sin(age/14)))
		b.Oval(foot.X, foot.Y, size*0.8, 6, colour.Fade(0.7))
		b.Sprite(fx.glow, ui.At(at.X, at.Y).Scale(size*2, size*2), ui.Tint{Colour: colour, Glow: 0.7})
		b.Oval(at.X, at.Y, size+4, size+4, paint.Ink)
		b.Oval(at.X, at.Y, size, size, colour)
		b.Oval(at.X, at.Y, size-6, size-6, paint.Cream.Mix(colour, 0.22))
		m := ui.At(at.X, at.Y).Scale(size*0.8, size*0.8)
		if e.Item <= sim.Missiles {
			m = m.Rotate(0.45).Scale(1.3, 1.3)
		}
		b.Sprite(fx.items[e.Item], m, ui.Plain)
	}
}

// ordnance draws a weapon's shot at a place, in its owner's colour.
func (p pen) ordnance(e *sim.Entity, shot *sim.Shot, at paint.Pt, owner paint.Colour) {
	vel := point(e.Vel)
	m := ui.At(at.X, at.Y)
	switch e.Item {
	case sim.Scatter:
		if speed := vel.Len(); speed > 0 {
			along := vel.Mul(1 / speed)
			m = m.Mul(ui.Affine{A: along.X, B: -along.Y, C: along.Y, D: along.X})
		}
		p.Sprite(p.fx.pellet, m.Scale(17, 17), tint(owner.Mix(paint.White, 0.3)))
	case sim.Missiles:
		for i := 7; i > 0; i-- {
			if back := float64(i)*2.2 + math.Mod(p.age, 2.2); back < p.age {
				puff := at.Sub(vel.Mul(back)).Add(pt(0, 16*noise(p.seed, int(p.age/2.2)-i)-8))
				p.Sprite(p.fx.puff, ui.At(puff.X, puff.Y).Scale(8+back, 8+back), tint(dust.Mix(owner, 0.3).Fade(1-back/18)))
			}
		}
		m = m.Rotate(math.Atan2(vel.Y, vel.X))
		p.Sprite(p.fx.flames[int(p.age/2)%3], m.Move(-28, 0).Scale(13, 11), tint(owner.Light()))
		p.Sprite(p.fx.items[sim.Missiles], m.Scale(28, 28), ui.Plain)
	case sim.Grenades:
		heat := paint.Clamp(p.age / float64(shot.Life))
		p.Sprite(p.fx.glow, m.Scale(35+45*heat, 35+45*heat), tint(owner))
		p.Sprite(p.fx.items[sim.Grenades], m.Rotate(-at.X/22).Scale(24+6*heat*heat, 24+6*heat*heat), ui.Plain)
	case sim.Mines:
		armed := e.Age > shot.Arm
		if pulse := math.Mod(p.age/45, 1); armed {
			p.Sprite(p.fx.ring, m.Scale(30+26*pulse, 30+26*pulse), tint(owner.Fade(2-2*pulse)))
		}
		p.Sprite(p.fx.items[sim.Mines], m.Scale(31, 31), ui.Plain)
		p.Oval(at.X, at.Y, 17, 17, owner.Mix(paint.Ink, 0.45))
		if armed {
			p.Oval(at.X, at.Y, 17, 17, owner)
			p.Oval(at.X, at.Y, 7, 7, paint.White)
		}
	}
}

// drawArenaEffect draws an event that only arenas have, around its own origin and unmirrored.
func (v *View) drawArenaEffect(p pen, e *effect) {
	owner, reach := v.colour(int(e.Slot)), point(e.End).Sub(point(e.Pos))
	switch e.Kind {
	case sim.EventDrop, sim.EventPickup:
		p.Push(ui.At(0, 54))
		p.ring(110, 1, 16, itemColours[e.Item])
		p.shards(8, 130, math.Pi, paint.Cream)
	case sim.EventShoot:
		p.Push(ui.At(0, 0).Rotate(math.Atan2(reach.Y, reach.X)).Move(100, 0))
		if e.Item <= sim.Missiles {
			p.burst(40, 8, ember, paint.Gold)
		}
		p.ring(50, 0.4, 10, paint.Cream)
	case sim.EventRail:
		p.Push(ui.At(0, 0).Rotate(math.Atan2(reach.Y, reach.X)))
		p.rail(reach.Len(), owner)
	case sim.EventGraze:
		p.burst(24, 6, owner, paint.Cream)
	case sim.EventRicochet:
		p.ring(24, 1, 7, paint.Cream)
	case sim.EventReflect:
		p.burst(30, 7, frost, paint.White)
	case sim.EventBlast:
		p.blast(v.rules.Arena.Weapon(e.Item).Blast.Float(), owner)
	case sim.EventRespawn:
		if t := p.age / 26; t < 1 {
			w := 70 * (1 - t*t)
			p.Gradient(ui.Rect{X: -w, W: 2 * w, H: 420}, owner.Light().Fade(0.8), owner.Fade(0))
		}
		p.Push(ui.At(0, 0).Rotate(math.Pi / 2))
		p.ring(150, 0.2, 24, owner.Light())
		p.shards(7, 300, 0.4, paint.Cream)
	}
}

// rail is a ray that thins away inside the coil that it leaves.
func (p pen) rail(length float64, c paint.Colour) {
	t := p.age / 22
	if t >= 1 {
		return
	}
	for i, colour := range [3]paint.Colour{paint.Ink, c, paint.White} {
		p.Line(pt(min(90, length/2), 0), pt(length, 0), [3]float64{34, 26, 11}[i]*(1-t)*(1-t), colour)
	}
	for x := 110.0; x < min(length, 3000); x += 70 {
		radius := 20 + 26*easeOut(t)
		p.Sprite(p.fx.ring, ui.At(x, 0).Scale(radius*0.35, radius), tint(c.Light().Fade(1.5*(1-t))))
	}
	p.Push(ui.At(length, 0))
	p.burst(55, 12, c, paint.Cream)
}

// blast is an explosion whose edge is, from its first frame, where its damage ends.
func (p pen) blast(radius float64, owner paint.Colour) {
	if t := p.age / 12; t < 1 {
		p.Oval(0, 0, radius, radius, paint.Gold.Fade(0.55*(1-t)))
		p.Sprite(p.fx.ring, ui.At(0, 0).Scale(radius, radius), tint(owner.Fade(2-2*t)))
	}
	t := p.age / effectFrames
	for i := range 8 {
		at := paint.Polar(radius*(0.3+0.35*easeOut(t)), float64(i)*math.Pi/4+noise(p.seed, i))
		size := radius * (0.24 + 0.14*noise(p.seed, i+8)) * (1 - t*t*t)
		p.Sprite(p.fx.puff, ui.At(at.X, at.Y+40*t).Scale(size, size), tint(ember.Mix(paint.Dusk, t*1.8).Fade(2.5*(1-t))))
	}
	p.burst(radius*0.72, 13, paint.Coral, paint.Gold)
}
