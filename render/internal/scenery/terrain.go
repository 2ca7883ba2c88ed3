package scenery

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// Terrain is built from a stage's figures as it is drawn, in the stage's own
// units with y upward, so a player's stage file needs no art. Rects here have
// their least corner at X, Y.

// material is how a scene builds.
type material struct {
	block, cap, beam, trim paint.Colour
	course, unit           float64 // the height and width of a brick or stone; no course makes ribs
	ledge                  func(b *ui.Batch, m *material, r ui.Rect)
}

const (
	outline   = 4.5
	ledgeDeep = 24
	// fineZoom is the least at which bricks and bolts are worth drawing.
	fineZoom = 0.25
)

// Distance covers the screen with a scene's far layers alone, paler and lower,
// for an arena: its nearer scenery would be taken for something to stand on.
func (s *Set) Distance(b *ui.Batch, cam Camera, seconds float64) {
	const farthest = 0.45
	drop := 70 + max(0, min((cam.Floor-505)*0.5, 50))
	bottom := min(cam.Floor+2, ui.Height+Margin)
	b.Fill(ui.Rect{X: -Margin, Y: -Margin, W: ui.Width + 2*Margin, H: drop + 1}, s.sky[0])
	saved := b.Push(ui.At(0, drop))
	s.backdrop(b, Camera{X: 260 * math.Tanh(cam.X/500), Zoom: 1 + cam.Zoom/4, Floor: FloorLine}, seconds, farthest, bottom-drop)
	b.Pop(saved)
	b.Gradient(ui.Rect{X: -Margin, Y: 240, W: ui.Width + 2*Margin, H: ui.Height + Margin - 240}, s.haze.Fade(0), s.haze)
}

// inView returns the part of a rectangle that the camera can see, with some to spare.
func (c Camera) inView(r ui.Rect) ui.Rect {
	const spare = 60
	reach := (ui.Width/2 + spare) / c.Zoom
	x0, y0 := max(r.X, c.X-reach), max(r.Y, (c.Floor-ui.Height-spare)/c.Zoom)
	return ui.Rect{X: x0, Y: y0, W: min(r.X+r.W, c.X+reach) - x0, H: min(r.Y+r.H, (c.Floor+spare)/c.Zoom) - y0}
}

// Block draws something solid. The batch must be in the camera's World.
func (s *Set) Block(b *ui.Batch, cam Camera, whole ui.Rect) {
	m, r := &s.material, cam.inView(whole)
	if r.W <= 0 || r.H <= 0 {
		return
	}
	b.Slab(r.Inset(-outline), 0, paint.Ink)
	b.Slab(r, 0, m.block)
	joint := m.block.Mix(paint.Ink, 0.38)
	switch {
	case cam.Zoom < fineZoom:
	case m.course == 0:
		for x := math.Ceil((r.X+10)/m.unit) * m.unit; x < r.X+r.W-22; x += m.unit {
			b.Slab(ui.Rect{X: x, Y: r.Y + 12, W: 12, H: r.H - 36}, 0, joint.Mix(m.block, 0.4))
		}
	default:
		for row := math.Floor(r.Y / m.course); row*m.course < r.Y+r.H; row++ {
			y0, y1 := max(row*m.course, r.Y), min((row+1)*m.course, r.Y+r.H)
			b.Line(pt(r.X, y0), pt(r.X+r.W, y0), 3, joint)
			for column := math.Floor(r.X/m.unit) - 1; column*m.unit < r.X+r.W; column++ {
				x := (column + math.Abs(math.Mod(row, 2))/2) * m.unit
				if x0, x1 := max(x, r.X), min(x+m.unit, r.X+r.W); x1 > x0 {
					if wear := paint.Scatter(int(column), int(row)); wear < 0.3 {
						b.Fill(ui.Rect{X: x0, Y: y0 + 1.5, W: x1 - x0, H: max(0, y1-y0-1.5)}, m.block.Light().Fade(0.3))
					}
					b.Line(pt(x0, y0), pt(x0, y1), 3, joint)
				}
			}
		}
	}
	top := ui.Rect{X: r.X, Y: r.Y + max(0, r.H-15), W: r.W, H: min(15, r.H)}
	b.Slab(ui.Rect{X: r.X, Y: max(r.Y, top.Y-5), W: r.W, H: min(6, r.H)}, 0, joint)
	b.Slab(top, 0, m.cap)
}

// Ledge draws a platform that can be passed from below. The batch must be in the camera's World.
func (s *Set) Ledge(b *ui.Batch, cam Camera, left, right, top float64) {
	whole := ui.Rect{X: left, Y: top - ledgeDeep, W: right - left, H: ledgeDeep}
	seen := cam.inView(whole)
	if seen.W <= 0 || seen.H <= 0 {
		return
	}
	m := &s.material
	b.Slab(whole.Inset(-outline), 0, paint.Ink)
	b.Slab(whole, 0, m.beam)
	if cam.Zoom >= fineZoom {
		m.ledge(b, m, whole)
	}
	b.Slab(ui.Rect{X: left, Y: top - 7, W: whole.W, H: 7}, 0, m.cap)
}

// bays divides a ledge into equal parts of about some width.
func bays(r ui.Rect, about float64) (count int, width float64) {
	count = max(1, int(r.W/about))
	return count, r.W / float64(count)
}

// girder is a steel truss with a neon tube under it.
func girder(b *ui.Batch, m *material, r ui.Rect) {
	count, width := bays(r, 40)
	for i := range count {
		x := r.X + float64(i)*width
		b.Poly(paint.Ink, pt(x+7, r.Y+3), pt(x+width-7, r.Y+3), pt(x+width/2, r.Y+15))
	}
	b.Gradient(ui.Rect{X: r.X + 10, Y: r.Y - 34, W: r.W - 20, H: 30}, m.trim.Fade(0), m.trim.Fade(0.4))
	b.Slab(ui.Rect{X: r.X + 10, Y: r.Y - 9, W: r.W - 20, H: 5}, 0, m.trim)
}

// gangway is planks, with hazard paint and a bracket at each end.
func gangway(b *ui.Batch, m *material, r ui.Rect) {
	count, width := bays(r, 34)
	for i := range count {
		x := r.X + float64(i)*width
		if i < 2 || i >= count-2 {
			b.Slab(ui.Rect{X: x + width/4, Y: r.Y, W: width / 2, H: 17}, 0.6, m.trim)
		} else {
			b.Line(pt(x, r.Y), pt(x, r.Y+r.H), 3, m.beam.Shadow())
		}
	}
	for _, x := range [2]float64{r.X + r.W*0.18, r.X + r.W*0.82} {
		b.Poly(paint.Ink, pt(x-24, r.Y), pt(x+24, r.Y), pt(x, r.Y-26))
		b.Poly(m.beam.Shadow(), pt(x-13, r.Y-4), pt(x+13, r.Y-4), pt(x, r.Y-18))
	}
}

// roofline is a lacquered beam with rafters under it and gilt ends that turn up.
func roofline(b *ui.Batch, m *material, r ui.Rect) {
	count, width := bays(r, 36)
	for i := range count {
		rafter := ui.Rect{X: r.X + (float64(i)+0.5)*width - 6, Y: r.Y - 11, W: 12, H: 10}
		b.Slab(rafter.Inset(-3), 0, paint.Ink)
		b.Slab(rafter, 0, m.trim)
	}
	for i, x := range [2]float64{r.X, r.X + r.W} {
		out := float64(2*i - 1)
		b.Poly(paint.Ink, pt(x, r.Y-outline), pt(x+out*30, r.Y+r.H+18), pt(x, r.Y+r.H+outline))
		b.Poly(m.trim, pt(x, r.Y+3), pt(x+out*19, r.Y+r.H+8), pt(x, r.Y+r.H))
	}
}
