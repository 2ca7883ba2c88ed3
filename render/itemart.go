package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// itemColours tell the pickups apart from across the stage, as their outlines do.
var itemColours = [sim.ItemCount]paint.Colour{
	sim.Railgun: paint.Teal, sim.Scatter: paint.Gold, sim.Missiles: paint.Coral, sim.Grenades: ember,
	sim.Mines: paint.Violet, sim.Shield: frost, sim.Medkit: paint.Lime,
}

var gunmetal = paint.Hex(0x7d77a8)

// paintItem paints a pickup within a radius of 1, with y upward. A weapon points along +x.
func paintItem(c *canvas.Canvas, item sim.Item) {
	part := func(p paint.Path, fill paint.Colour) { c.Cel(p, 0.085, fill, 0.03, 0.1) }
	colour := itemColours[item]
	grip := paint.Poly(-0.5, 0, -0.2, 0, -0.3, -0.55, -0.62, -0.55)
	switch item {
	case sim.Railgun:
		part(grip, gunmetal)
		part(paint.Poly(0, 0.2, 1, 0.14, 1, -0.02, 0, -0.08), paint.White)
		part(paint.Join(paint.Rect(0.42, -0.16, 0.1, 0.44), paint.Rect(0.72, -0.12, 0.1, 0.36)), colour)
		part(paint.Poly(-1, 0.3, 0.15, 0.36, 0.3, 0.06, 0.15, -0.22, -0.85, -0.16), colour)
		c.Stroke(paint.Join(paint.Line(-0.5, 0.22, -0.5, -0.06), paint.Line(-0.3, 0.22, -0.3, -0.06), paint.Line(-0.1, 0.22, -0.1, -0.06)), 0.09, paint.White)
	case sim.Scatter:
		part(paint.Poly(-0.95, 0.05, -0.3, 0.22, -0.2, -0.15, -0.8, -0.52), paint.Hex(0xb8643c))
		part(paint.Line(-0.4, 0.26, 0.25, 0.26).Quad(0.6, 0.28, 0.85, 0.58).To(0.85, -0.46).Quad(0.6, -0.16, 0.25, -0.14).To(-0.4, -0.14).Close(), colour)
		c.Inked(paint.Ellipse(0.85, 0.06, 0.12, 0.5), 0.07, colour.Shadow())
	case sim.Missiles:
		part(paint.Poly(-0.95, 0.58, -0.55, 0.52, -0.2, 0, -0.55, -0.52, -0.95, -0.58, -0.75, 0), colour)
		body := paint.Line(-0.75, 0.28, 0.3, 0.3).Quad(0.75, 0.28, 1, 0).Quad(0.75, -0.28, 0.3, -0.3).To(-0.75, -0.28).Close()
		part(body, paint.Cream)
		c.Clip(body, func() { part(paint.Rect(0.42, -0.5, 1, 1), colour) })
	case sim.Grenades:
		c.Stroke(paint.Curve(0.25, 0.5, 0.45, 0.8, 0.72, 0.78), 0.12, paint.Ink)
		part(paint.Rect(-0.2, 0.5, 0.4, 0.26).Rotate(-0.4), gunmetal)
		c.Cel(paint.Circle(0, -0.1, 0.68), 0.085, colour, -0.14, 0.16)
		c.Fill(paint.Ellipse(-0.26, 0.16, 0.13, 0.17), paint.White)
		c.Inked(paint.Star(0.76, 0.76, 0.09, 0.22, 5), 0.04, paint.Gold)
	case sim.Mines:
		part(paint.Star(0, 0, 0.5, 0.95, 8), gunmetal.Light())
		part(paint.Circle(0, 0, 0.6), colour)
		c.Inked(paint.Circle(0, 0, 0.24), 0.07, paint.Dusk)
	case sim.Shield:
		shield := paint.Line(0, 0.88, 0.72, 0.62).Quad(0.78, -0.45, 0, -0.92).Quad(-0.78, -0.45, -0.72, 0.62).Close()
		part(shield, paint.White)
		c.Fill(shield.Scale(0.74, 0.74), paint.Hex(0x3aa5f0))
		c.Fill(paint.Star(0, 0, 0.17, 0.42, 4).Rotate(math.Pi/2), paint.White)
	case sim.Medkit:
		c.Stroke(paint.Line(-0.28, 0.5, -0.28, 0.76, 0.28, 0.76, 0.28, 0.5), 0.14, paint.Ink)
		part(paint.RoundRect(-0.8, -0.66, 1.6, 1.2, 0.18), paint.White)
		c.Fill(paint.Join(paint.Rect(-0.15, -0.48, 0.3, 0.86), paint.Rect(-0.43, -0.2, 0.86, 0.3)), paint.Hex(0x2fae4f))
	}
}
