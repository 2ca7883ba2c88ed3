package scenery

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// floor is slabs or planks, drawn as polygons so that they are in true perspective.
type floor struct {
	far, near, seam paint.Colour
	width, length   float64 // of a slab, across the stage and in depth
	stagger         bool    // whether neighbours' ends are out of line
	ring            paint.Colour
}

func (f *floor) draw(b *ui.Batch, cam Camera) {
	back := depthOf(nearest)
	front := ((cam.Floor-horizon)/(ui.Height+Margin-horizon) - 1) / cam.Zoom
	if front >= back {
		return
	}
	reach := (ui.Width/2 + Margin) * (1/cam.Zoom + back)
	first, last := int(math.Floor((cam.X-reach)/f.width)), int(math.Floor((cam.X+reach)/f.width))
	shade := func(depth, wear float64) paint.Colour {
		return f.far.Mix(f.near, (back-depth)/0.75).Mix(f.seam, wear*wear*0.3)
	}
	for column := first; column <= last; column++ {
		left, right := float64(column)*f.width, float64(column+1)*f.width
		from, to := back, back-f.length
		if f.stagger {
			to = back - f.length*(0.15+0.85*paint.Scatter(column, 99))
		}
		for row := 0; from > front; row++ {
			to = max(to, front)
			corners := [4]paint.Pt{cam.ground(left, from), cam.ground(right, from), cam.ground(right, to), cam.ground(left, to)}
			wear := paint.Scatter(column, row)
			b.Blend(corners, [4]paint.Colour{shade(from, wear), shade(from, wear), shade(to, wear), shade(to, wear)})
			b.Line(corners[0].Add(pt(0, 0.6)), corners[1].Add(pt(0, 0.6)), 1.3, f.seam)
			from, to = to, to-f.length
		}
	}
	for column := first; column <= last; column++ {
		a, z := cam.ground(float64(column)*f.width, back), cam.ground(float64(column)*f.width, front)
		b.Line(a, z, 1.6, f.seam)
	}
	if f.ring.A != 0 {
		f.circle(b, cam, 250, 6)
	}
	top := cam.ground(0, back).Y
	whole := ui.Rect{X: -Margin, Y: top, W: ui.Width + 2*Margin, H: 12}
	b.Gradient(whole, paint.Ink.Fade(0.45), paint.Ink.Fade(0))
	whole.Y, whole.H = ui.Height-46, 46+Margin
	b.Dots(whole.Corners(0), [4]float64{0, 0, 0.8, 0.8}, 6, paint.Ink.Fade(0.45))
}

// circle paints a ring around the middle of the stage.
func (f *floor) circle(b *ui.Batch, cam Camera, radius, width float64) {
	const sides = 48
	var last paint.Pt
	for i := range sides + 1 {
		p := paint.Polar(radius, 2*math.Pi*float64(i)/sides)
		p = cam.ground(p.X, 0.05+p.Y/1100)
		if i > 0 {
			b.Line(last, p, width*cam.Zoom*0.45, f.ring)
		}
		last = p
	}
}
