package figure

import (
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// The widths of ink.
const (
	outline = 2.0 // round a silhouette
	seam    = 1.1 // round a shape within one
)

// pen paints one sprite, with y upward. It stretches every shape to the
// fighter's build, but not the ink, which is as thick on everyone.
type pen struct {
	palette
	look   *look.Fighter
	build  *build
	pixels float64
	canvas *canvas.Canvas
	warp   func(vec) vec
}

// begin starts a sprite whose shapes lie within these bounds.
func (p *pen) begin(left, bottom, right, top float64, warp func(vec) vec) {
	p.warp = warp
	lo, hi := paint.Rect(left, bottom, right-left, top-bottom).Map(warp).Bounds()
	const margin = outline + 1
	p.canvas = canvas.New(lo.X-margin, hi.Y+margin, hi.X+margin, lo.Y-margin, p.pixels)
}

func sized(k float64) func(vec) vec { return func(v vec) vec { return v.Mul(k) } }

func (p *pen) fill(shape paint.Path, b canvas.Brush) { p.canvas.Fill(shape.Map(p.warp), b) }

// inked paints a flat shape with a thin outline.
func (p *pen) inked(shape paint.Path, c paint.Colour) { p.canvas.Inked(shape.Map(p.warp), seam, c) }

// solid paints a shape lit from above and in front, with a shadow of some depth.
func (p *pen) solid(shape paint.Path, ink float64, c paint.Colour, depth float64) {
	p.canvas.Cel(shape.Map(p.warp), ink, c, depth*0.8, depth*0.7)
}

// stroke draws a brush line, thin at both ends, through x, y pairs.
func (p *pen) stroke(width float64, c paint.Colour, xy ...float64) {
	p.canvas.Taper(paint.Curve(xy...).Map(p.warp), width, c)
}

// rule draws an even line through x, y pairs.
func (p *pen) rule(width float64, c paint.Colour, xy ...float64) {
	p.canvas.Stroke(paint.Curve(xy...).Map(p.warp), width, c)
}

// crease draws a fold or other fine line in ink.
func (p *pen) crease(xy ...float64) { p.stroke(1.25, paint.Ink, xy...) }

func (p *pen) within(shape paint.Path, draw func()) { p.canvas.Clip(shape.Map(p.warp), draw) }

// shadow darkens whatever has been painted under a shape, but for the ink.
func (p *pen) shadow(shape paint.Path) {
	p.within(shape, func() { p.canvas.Wash(paint.Hex(0x2a1260).Fade(0.3)) })
}

// shine lightens whatever has been painted under a shape.
func (p *pen) shine(shape paint.Path) { p.fill(shape, paint.Cream.Fade(0.4)) }

// brass is the colour of buttons and buckles.
var brass = paint.Hex(0xf2b441)

func (p *pen) button(x, y, r float64) {
	at := p.warp(xy(x, y))
	p.canvas.Cel(paint.Circle(at.X, at.Y, r), 0.8, brass, r*0.35, r*0.35)
}
