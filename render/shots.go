package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
)

type shotStyle struct {
	shape  look.Shape
	colour paint.Colour
}

func shotStyles(rules *sim.Rules) [][]shotStyle {
	styles := make([][]shotStyle, len(rules.Characters))
	for i := range rules.Characters {
		for _, shot := range rules.Characters[i].Shots {
			l := look.DecodeShot(shot.Look)
			styles[i] = append(styles[i], shotStyle{l.Shape, paint.Colour(l.Colour.RGBA())})
		}
	}
	return styles
}

func (v *View) shotColour(e *sim.Event) paint.Colour {
	if e.Item != sim.NoItem {
		return v.colour(int(e.Slot))
	}
	return v.shots[e.Maker][e.Move].colour
}

// beamRadius checks the event's indexes, because an effect can outlast its match.
func (v *View) beamRadius(e *sim.Event) float64 {
	if e.Slot < v.state.Players {
		if moves := v.character(int(e.Slot)).Moves; int(e.Move) < len(moves) && int(e.Part) < len(moves[e.Move].Hits) {
			box := moves[e.Move].Hits[e.Part].Box
			return (box.Max.Y - box.Min.Y).Float() / 2
		}
	}
	return 0
}

func (v *View) drawShots(b *ui.Batch, fx *effectArt) {
	for slot := range v.state.Slots() {
		earlier := v.previous.Entities(slot)
		for _, e := range v.state.Entities(slot) {
			// Both lists are oldest first, so one pass pairs them.
			for len(earlier) > 0 && earlier[0].Serial != e.Serial {
				earlier = earlier[1:]
			}
			pos := point(e.Pos)
			if len(earlier) > 0 {
				pos = v.between(earlier[0].Pos, e.Pos)
			}
			shot := v.rules.ShotOf(&e)
			p := pen{b, fx, uint32(e.Serial), float64(e.Age) + v.fraction}
			if e.Item != sim.NoItem {
				p.ordnance(&e, shot, pos, v.colour(slot))
				continue
			}
			style := v.shots[e.Maker][e.Shot]
			if style.shape == look.Double {
				v.drawDouble(b, slot, &e, pos, style.colour)
				continue
			}
			centre, half := point(shot.Box.Centre()), point(shot.Box.Max.Sub(shot.Box.Min)).Mul(0.5)
			b.Oval(pos.X, groundBelow(&v.rules.Stages[v.state.Stage], pos), half.X*1.1, 5, paint.Ink.Fade(0.25))
			saved := b.Push(ui.At(pos.X, pos.Y).Scale(float64(e.Facing), 1).Move(centre.X, centre.Y).Scale(half.X, half.Y))
			if style.shape == look.Trap {
				p.trap(style.colour, v.colour(slot), e.Age > shot.Arm)
			} else {
				p.missile(style)
			}
			b.Pop(saved)
		}
	}
}

// missile draws a shot whose box runs from -1 to 1 each way.
func (p pen) missile(style shotStyle) {
	c := style.colour
	shape, m := p.fx.flames[int(p.age/3)%3], ui.At(0, 0).Scale(1.1, 1.1)
	switch style.shape {
	case look.Wave:
		shape = p.fx.wave
		for i := 1.0; i < 4; i++ {
			p.Sprite(shape, m.Move(-0.55*i, 0).Scale(1, 1-0.15*i), tint(c.Fade(0.6/i)))
		}
	case look.Bolt:
		m = m.Move(0.2, 0).Scale(0.8, 0.75)
		p.Poly(c.Fade(0.6), pt(0, -0.45), pt(0, 0.45), pt(-min(5, p.age), 0))
	}
	p.Sprite(p.fx.glow, m.Scale(2.3, 2.3), ui.Tint{Colour: c.Fade(0.75), Glow: 1})
	for i := range 6 {
		t := math.Mod(p.age/14+float64(i)/6, 1)
		r := 0.22 * (1 - t)
		p.Oval(-1-t*min(3.6, p.age/3), 2*noise(p.seed, i)-1, r*1.5, r, c.Light())
	}
	p.Sprite(shape, m.Scale(1.1, 1.14), tint(paint.Ink))
	p.Sprite(shape, m, tint(c))
	p.Sprite(shape, m.Move(0.17, 0).Scale(0.72, 0.74), tint(c.Light()))
	p.Sprite(shape, m.Move(0.32, 0).Scale(0.45, 0.5), ui.Plain)
}

// trap draws a lamp that lights when it is armed, in a ring of its owner's colour.
func (p pen) trap(light, owner paint.Colour, armed bool) {
	m := ui.At(0, 0)
	if armed {
		pulse := math.Mod(p.age/40, 1)
		p.Sprite(p.fx.glow, m.Scale(2.2, 2.2), ui.Tint{Colour: light.Fade(0.7), Glow: 1})
		p.Sprite(p.fx.ring, m.Move(0, -1).Scale(1+pulse, 0.25*(1+pulse)), tint(owner.Fade(2-2*pulse)))
	}
	p.Sprite(p.fx.lamp, m, ui.Plain)
	if armed {
		p.Sprite(p.fx.lens, m, tint(light.Light()))
	}
}
