package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
)

// drawOutlined draws a figure as a dark shape with a bright edge, which shows on any
// stage. Below a tone of 1 it is printed in halftone.
func (body *bodyArt) drawOutlined(b *ui.Batch, frame *figure.Frame, m ui.Affine, edge paint.Colour, tone float64) {
	const width = 2.6
	if tone >= 1 {
		tone = 0
	}
	for _, shift := range [4]paint.Pt{{X: width, Y: width}, {X: -width, Y: width}, {X: width, Y: -width}, {X: -width, Y: -width}} {
		body.draw(b, frame, m.Move(shift.X, shift.Y), ui.Tint{Colour: edge.Light(), Flat: 1, Dots: tone})
	}
	body.draw(b, frame, m, ui.Tint{Colour: edge.Mix(paint.Ink, 0.45), Flat: 1, Dots: tone})
}

// drawAfterimage shows where a Backstep would go, and the echoes of one just made. It
// is the only warning of one, so it is solid whenever its fighter can use it.
func (v *View) drawAfterimage(b *ui.Batch, slot int) {
	s, a := v.state, &v.actors[slot]
	f := &s.Fighters[slot]
	if s.Phase != sim.Fight || f.Health <= 0 || v.gone(slot) {
		return
	}
	pos, colour := v.between(v.previous.Afterimage(slot), s.Afterimage(slot)), v.colour(slot)
	ghost := sim.Fighter{Character: f.Character, Facing: f.Facing, Side: f.Side, Frame: 1, Health: f.Health}
	ground := groundBelow(&v.rules.Stages[s.Stage], pos)
	if pos.Y > ground+1 {
		ghost.Action, ghost.Stance, ghost.Frame = sim.Jump, sim.Airborne, 20
	}
	ready := f.Stocked(v.rules) > 0
	// The mark on the floor still shows when the fighter stands in front of their afterimage.
	drawRewindMark(b, pt(pos.X, ground-15), -float64(f.Facing), 8, colour.Fade([2]float64{0.4, 1}[count(ready)]))
	// Close behind its fighter it would only blur their outline.
	tone := paint.Clamp((pos.Sub(a.pos).Len()-12)/34) * (1 - 0.7*v.show.strength)
	for other := range s.Slots() {
		// In a crowd it may be drawn after someone whom it should be behind, and leaves them to the mark.
		if s.Players > 2 && other != slot && !v.gone(other) {
			tone *= 0.8 * paint.Clamp(pos.Sub(v.actors[other].pos).Len()/70-1)
		}
	}
	v.figures[f.Character].Pose(&a.afterimage, &ghost, figure.Moment{Clock: v.clock})
	switch {
	case tone == 0:
	case ready && !v.crowded():
		a.body.drawOutlined(b, &a.afterimage, ui.At(pos.X, pos.Y), colour, tone)
	default:
		a.body.draw(b, &a.afterimage, ui.At(pos.X, pos.Y), ui.Tint{Colour: colour, Flat: 1, Dots: tone * [2]float64{0.25, 0.9}[count(ready)]})
	}
	for i := range v.effects.live() {
		e := &v.effects.list[i]
		if t := e.age / 16; e.Kind == sim.EventBackstep && int(e.Slot) == slot && t < 1 {
			for k := range 3 {
				at := point(e.Pos).Lerp(point(e.End), float64(k)/3+easeOut(t)/3)
				a.body.draw(b, &a.afterimage, ui.At(at.X, at.Y), ui.Tint{Colour: colour, Flat: 1, Dots: (1 - t) * (0.45 + 0.12*float64(k)) * e.strength()})
			}
		}
	}
}

// drawRewindMark draws two arrowheads that point one way along x.
func drawRewindMark(b *ui.Batch, at paint.Pt, way, size float64, c paint.Colour) {
	for _, x := range [2]float64{-1.5 * size, 0} {
		b.Poly(c, at.Add(pt(way*x, size*0.8)), at.Add(pt(way*(x+1.6*size), 0)), at.Add(pt(way*x, -size*0.8)))
	}
}

// drawDouble draws a shot that is its owner's afterimage, in the middle of one of their strikes.
func (v *View) drawDouble(b *ui.Batch, slot int, e *sim.Entity, pos paint.Pt, glow paint.Colour) {
	a, f := &v.actors[slot], &v.state.Fighters[slot]
	double := sim.Fighter{Character: f.Character, Facing: e.Facing, Side: e.Facing, Health: 1, Frame: 1, Action: sim.DashForward}
	// It strikes high if it rises, and otherwise as far forward as any of their moves does.
	best := math.Inf(-1)
	for i, move := range v.character(slot).Moves {
		if len(move.Hits) == 0 || move.Hits[0].Kind != sim.Strike || move.Class != sim.ClassNormal || move.Stance == sim.Airborne {
			continue
		}
		if reach := [2]float64{move.Hits[0].Box.Max.X.Float(), move.Hits[0].Box.Max.Y.Float()}[count(e.Vel.Y > 0)]; reach > best {
			best, double.Action, double.Move, double.Frame = reach, sim.Attack, uint8(i), move.Hits[0].From
		}
	}
	a.echo = figure.Frame{}
	v.figures[f.Character].Pose(&a.echo, &double, figure.Moment{Clock: v.clock})
	// The shot is at its waist, and the limb ends where the box does.
	pos = pos.Sub(pt(30*float64(e.Facing), v.character(slot).Bodies[sim.Standing].Hurtbox.Max.Y.Float()/2))
	for k := 3.0; k > 0; k-- {
		at := pos.Sub(point(e.Vel).Mul(min(1.6*k, float64(e.Age))))
		a.body.draw(b, &a.echo, ui.At(at.X, at.Y), ui.Tint{Colour: glow, Flat: 1, Dots: 0.75 - 0.18*k})
	}
	a.body.drawOutlined(b, &a.echo, ui.At(pos.X, pos.Y), v.colour(slot), 1)
}

// drawStocks shows the Backsteps in hand, from a place along +x, and the next one filling.
func (v *View) drawStocks(d side, slot int, x, y, size float64) {
	refill := float64(v.rules.Tuning.Backstep.Refill)
	for i := 0; i < sim.Stocks && refill > 0; i++ {
		at, filled := pt(d.x(x+4*size*float64(i)), y), paint.Clamp(sim.Stocks-float64(v.state.Fighters[slot].Owed)/refill-float64(i))
		d.Slab(ui.Rect{X: at.X - 1.9*size, Y: y - 1.15*size, W: 3.8 * size, H: 2.3 * size}, d.lean(), paint.Ink)
		if filled == 1 {
			drawRewindMark(d.Batch, at, -d.sign, size, v.colour(slot).Light())
			continue
		}
		drawRewindMark(d.Batch, at, -d.sign, size, paint.Dusk)
		d.Fill(d.rect(ui.Rect{X: x + size*(4*float64(i)-1.5), Y: y + 0.8*size, W: 3.2 * size * filled, H: size / 4}), v.colour(slot))
	}
}
