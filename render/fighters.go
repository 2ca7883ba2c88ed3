package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
)

// findBodies finds each slot's art, and reports whether all of it is painted.
func (v *View) findBodies() bool {
	ready := true
	for slot := range v.state.Slots() {
		c := v.character(slot)
		body := v.art.need(fighterSubject(c, v.palette(slot)), c).body
		v.actors[slot].body = body
		ready = ready && body != nil
	}
	return ready
}

func (v *View) drawFighters(b *ui.Batch) {
	s := v.state
	for slot := range s.Slots() {
		if !v.gone(slot) && (!v.entering() || v.phaseAge() > figure.Arrived) {
			v.drawShadow(b, slot)
		}
		// In a crowd each afterimage waits for its fighter, to share their draw call.
		if s.Players == 2 {
			v.drawAfterimage(b, slot)
		}
	}
	// Whoever is striking is in front, so that the limb shows.
	for _, striking := range [2]bool{false, true} {
		for slot := len(s.Slots()) - 1; slot >= 0; slot-- {
			if action := s.Fighters[slot].Action; v.gone(slot) || (action == sim.Attack || action == sim.Throwing) != striking {
				continue
			}
			if s.Players > 2 {
				v.drawAfterimage(b, slot)
			}
			v.drawGhost(b, slot)
			v.drawFighter(b, slot)
		}
	}
}

// drawGhost shows a fighter as Frame.Ghosts has them, with a cross at their feet
// that still shows when they agree. It shares the fighter's draw call.
func (v *View) drawGhost(b *ui.Batch, slot int) {
	other, a := v.moment.ghosts, &v.actors[slot]
	if other == nil || slot >= int(other.Players) || other.Fighters[slot].Character != v.state.Fighters[slot].Character {
		return
	}
	f := &other.Fighters[slot]
	feet := point(f.Pos)
	v.figures[f.Character].Pose(&a.ghost, f, figure.Moment{Clock: v.clock})
	a.body.draw(b, &a.ghost, ui.At(feet.X, feet.Y), ui.Tint{Colour: paint.Lime, Flat: 1, Dots: 0.55})
	cross(b, feet, 14, 3, paint.Lime)
}

func cross(b *ui.Batch, at paint.Pt, reach, width float64, c paint.Colour) {
	b.Line(at.Add(pt(-reach, 0)), at.Add(pt(reach, 0)), width, c)
	b.Line(at.Add(pt(0, -reach)), at.Add(pt(0, reach)), width, c)
}

func (v *View) drawShadow(b *ui.Batch, slot int) {
	pos := v.actors[slot].pos
	ground := groundBelow(&v.rules.Stages[v.state.Stage], pos)
	box := v.character(slot).Bodies[sim.Standing].Hurtbox
	size := ((box.Max.X-box.Min.X).Float()/2 + 22) / (1 + (pos.Y-ground)/350)
	b.Oval(pos.X, ground, size, size*0.17, paint.Ink.Fade(0.42))
}

func (v *View) drawFighter(b *ui.Batch, slot int) {
	f, a := &v.state.Fighters[slot], &v.actors[slot]
	pos := a.pos
	if f.Hitstop > 0 && !v.ReduceShake && (f.Action == sim.Hitstun || f.Action == sim.Blockstun || f.Action == sim.Juggled) {
		pos.X += min(float64(f.Hitstop), 8) * 0.55 * math.Cos(v.clock*2.4)
	}
	posed, fraction := v.posed(slot)
	if f.Action == sim.Attack {
		a.drawTrail(b, v.figures[f.Character], &v.character(slot).Moves[f.Move], *posed, fraction)
	}
	shown, moment := *posed, figure.Moment{Fraction: fraction, Clock: v.clock}
	if v.entering() {
		pos = pos.Add(v.figures[f.Character].Enter(&shown, v.phaseAge()))
	}
	m := ui.At(pos.X, pos.Y)
	if angle, pointing := v.aim(slot); pointing {
		// They turn to shoot behind them.
		if across := math.Cos(angle); math.Abs(across) > 0.01 {
			shown.Facing = int8(math.Copysign(1, across))
		}
		moment.Aiming, moment.Aim = true, math.Asin(math.Sin(angle))
	}
	v.figures[f.Character].Pose(&a.self, &shown, moment)
	if f.Action == sim.Attack && v.character(slot).Moves[f.Move].Class == sim.ClassSuper {
		for i := 2.0; i > 0; i-- {
			a.body.draw(b, &a.self, m.Move(-float64(f.Facing)*12*i, 0), ui.Tint{Colour: a.glow(), Flat: 1, Dots: 0.8 - 0.24*i})
		}
	}
	a.body.draw(b, &a.self, m, ui.Plain)
	if wash := v.wash(slot); wash.Dots > 0 {
		a.body.draw(b, &a.self, m, wash)
	}
}

// entering reports whether the fighters are making their entrances.
func (v *View) entering() bool {
	return v.state.Phase == sim.Intro && v.state.Round == 1 && !v.Boxes && !v.has(sim.Platforming)
}

// wash returns what is printed over a fighter; nothing, if it has no Dots.
func (v *View) wash(slot int) ui.Tint {
	wash := ui.Tint{Flat: 1}
	if guard := v.state.Arena.Gear[slot].Guard; v.has(sim.Respawns) && guard > 0 {
		wash.Colour, wash.Dots = paint.White, 0.2+0.3*paint.Clamp(float64(guard)/40)
	}
	if v.state.Fighters[slot].Action == sim.Escape {
		return ui.Tint{Colour: v.colour(slot).Light(), Flat: 1, Dots: 0.85}
	}
	if phased := v.state.Fighters[slot].Phased; phased > 0 {
		wash.Colour, wash.Dots = v.colour(slot).Light(), 0.2+0.3*paint.Clamp(float64(phased)/16)
	}
	for i := range v.effects.live() {
		e := &v.effects.list[i]
		if int(e.Target) != slot || e.fading > 0 {
			continue
		}
		switch {
		case e.Kind == sim.EventHit && e.age < 2 && v.mayFlash():
			wash.Colour, wash.Dots = paint.Cream, 0.9-0.3*e.age
		case e.Kind == sim.EventArmour && e.age < 14:
			wash.Colour, wash.Dots = paint.Gold, 0.5*(1-e.age/14)
		case e.Kind == sim.EventBackstep && e.age < 10:
			wash.Colour, wash.Dots = v.colour(slot).Light(), 0.55*(1-e.age/10)
		}
	}
	return wash
}

// posed returns the frame of a fighter's action to draw, and how far past it.
func (v *View) posed(slot int) (*sim.Fighter, float64) {
	f, was := &v.state.Fighters[slot], &v.previous.Fighters[slot]
	switch {
	case f.Hitstop > 0 || v.Boxes:
	case v.state.Slowed(v.rules):
		return f, (float64(v.state.PhaseFrame%sim.SlowMotionRate) + v.fraction) / sim.SlowMotionRate
	case v.fraction < 1 && was.Action == f.Action && was.Move == f.Move && was.Frame+1 == f.Frame:
		return was, v.fraction
	}
	return f, 0
}

func (v *View) drawBoxes(b *ui.Batch) {
	for slot := range v.state.Slots() {
		v.boxes = v.state.Boxes(v.rules, slot, v.boxes[:0])
		for _, o := range v.boxes {
			c := [...]paint.Colour{
				sim.Pushbox: paint.Gold, sim.Hurtbox: paint.Teal, sim.ImmuneBox: paint.White,
				sim.Hitbox: paint.Coral, sim.ThrowHitbox: paint.Lime,
			}[o.Kind]
			lo, hi := point(o.Box.Min), point(o.Box.Max)
			r := ui.Rect{X: lo.X, Y: lo.Y, W: hi.X - lo.X, H: hi.Y - lo.Y}
			if o.Kind != sim.Pushbox {
				b.Fill(r, c.Fade(0.24))
			}
			b.Frame(r, 0, 1.5/v.camera.Zoom, c)
		}
		cross(b, point(v.state.Fighters[slot].Pos), 7, 1.5, paint.White)
	}
}
