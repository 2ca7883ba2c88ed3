package ui

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Batch gathers a frame's triangles, and at its End draws them in order with a
// few calls. Once warm it does not allocate.
type Batch struct {
	// Opacity multiplies all that is drawn. Begin sets it to 1.
	Opacity float64
	// Transcript, unless it is nil, is added to by each text that is drawn, and
	// emptied by Begin. It is how a test reads the screen.
	Transcript []Words

	dst       *ebiten.Image
	bounds    image.Rectangle // the part of it that Clip has left
	screen    Affine          // virtual screen to pixels
	view      Affine          // the caller's coordinates to pixels
	unclipped int             // the first index that has yet to be cut to bounds, or -1 with no Clip
	page      *page           // that the next triangles are from
	runs      []run
	vertices  []ebiten.Vertex
	indices   []uint32
	options   ebiten.DrawTrianglesShaderOptions
}

// Words is a text that was drawn, and the pixel at its middle.
type Words struct {
	Text string
	At   paint.Pt
}

// Stats counts what a batch has drawn since Begin.
type Stats struct{ Calls, Triangles int }

// NewBatch returns a batch. It needs no window.
func NewBatch() *Batch {
	letters()
	b := &Batch{runs: make([]run, 0, 1<<9), vertices: make([]ebiten.Vertex, 0, 1<<16), indices: make([]uint32, 0, 1<<18)}
	b.Begin(nil)
	return b
}

// Begin starts a frame, with the virtual screen fitted to dst. With no dst the
// frame is counted and thrown away, which needs no display.
func (b *Batch) Begin(dst *ebiten.Image) {
	b.dst, b.runs, b.vertices, b.indices = dst, b.runs[:0], b.vertices[:0], b.indices[:0]
	b.unclipped, b.Transcript = -1, b.Transcript[:0]
	b.Unclip()
	b.screen = At(float64(b.bounds.Min.X), float64(b.bounds.Min.Y)).Scale(float64(b.bounds.Dx())/Width, float64(b.bounds.Dy())/Height)
	b.view, b.Opacity = b.screen, 1
}

// Rehearse starts a frame like Begin(nil), but as if at some pixels to a unit.
func (b *Batch) Rehearse(scale float64) {
	b.Begin(nil)
	b.screen = b.screen.Scale(scale, scale)
}

// End draws the frame.
func (b *Batch) End() Stats {
	b.Unclip()
	b.plan()
	if b.dst != nil {
		b.submit()
	}
	return Stats{Calls: len(b.runs), Triangles: len(b.indices) / 3}
}

// Target returns the image that the frame was begun on.
func (b *Batch) Target() *ebiten.Image { return b.dst }

// Scale returns the pixels to a unit of the virtual screen in the last frame begun.
func (b *Batch) Scale() float64 { return b.screen.A }

// Pixels returns how many pixels a unit would cover if drawn through m.
func (b *Batch) Pixels(m Affine) float64 { return b.view.Zoom() * m.Zoom() }

// Virtual converts a cursor's position to the virtual screen.
func (b *Batch) Virtual(x, y int) (float64, float64) {
	return float64(x) / b.screen.A, float64(y) / b.screen.D
}

// Push puts all that follows through a transform, until Pop is given the result.
func (b *Batch) Push(m Affine) (saved Affine) {
	saved, b.view = b.view, b.view.Mul(m)
	return saved
}

// Pop undoes a Push.
func (b *Batch) Pop(saved Affine) { b.view = saved }

// rgba is a colour multiplied by its opacity.
type rgba [4]float32

func (b *Batch) colour(c paint.Colour) rgba {
	a := float32(c.A) / 255 * float32(b.Opacity)
	return rgba{float32(c.R) / 255 * a, float32(c.G) / 255 * a, float32(c.B) / 255 * a, a}
}

func (b *Batch) vertex(at, src paint.Pt, c rgba, h how) {
	b.vertices = append(b.vertices, ebiten.Vertex{
		DstX: float32(at.X), DstY: float32(at.Y), SrcX: float32(src.X), SrcY: float32(src.Y),
		ColorR: c[0], ColorG: c[1], ColorB: c[2], ColorA: c[3],
		Custom0: h.kind, Custom1: h.gain, Custom2: h.level, Custom3: h.flat,
	})
}

// quad draws a rectangle of the current page, from lo to hi in m's coordinates.
func (b *Batch) quad(m *Affine, lo, hi, src, srcEnd paint.Pt, top, bottom rgba, h how) {
	p0, p1, p2, p3 := m.Apply(lo), m.Apply(pt(hi.X, lo.Y)), m.Apply(hi), m.Apply(pt(lo.X, hi.Y))
	if max(p0.X, p1.X, p2.X, p3.X) < float64(b.bounds.Min.X) || min(p0.X, p1.X, p2.X, p3.X) > float64(b.bounds.Max.X) ||
		max(p0.Y, p1.Y, p2.Y, p3.Y) < float64(b.bounds.Min.Y) || min(p0.Y, p1.Y, p2.Y, p3.Y) > float64(b.bounds.Max.Y) {
		return
	}
	b.admit(h.program(), span(p0, p1, p2, p3))
	b.vertex(p0, src, top, h)
	b.vertex(p1, pt(srcEnd.X, src.Y), top, h)
	b.vertex(p2, srcEnd, bottom, h)
	b.vertex(p3, pt(src.X, srcEnd.Y), bottom, h)
	b.fan(4)
}

// Tint says how a sprite is coloured.
type Tint struct {
	Colour paint.Colour // multiplies it
	Flat   float64      // 1 leaves only a silhouette in Colour
	Glow   float64      // 1 adds it as light, where 0 covers what is behind
	Dots   float64      // if set, it is printed in halftone of this tone, up to 1
}

// Plain leaves a sprite as it was painted.
var Plain = Tint{Colour: paint.White}

// Sprite draws a sprite, with m applied to the units of the picture that it was painted on.
func (b *Batch) Sprite(s *Sprite, m Affine, t Tint) {
	m = b.view.Mul(m).Mul(s.toUnits)
	c := b.colour(t.Colour)
	c[3] *= float32(1 - t.Glow)
	h := how{flat: float32(t.Flat)}
	if t.Dots > 0 {
		h.gain, h.level = float32(4*b.Scale()), float32(t.Dots)
	}
	for i := range s.pieces {
		p := &s.pieces[i]
		lo, hi := p.corners()
		b.piece(p, &m, lo, hi, c, h)
	}
}

// piece draws the part of a piece between two points of its picture.
func (b *Batch) piece(p *piece, m *Affine, lo, hi paint.Pt, c rgba, h how) {
	if b.page = p.page; p.page != nil {
		h.kind = kindPicture
	} else {
		for k, v := range p.solid {
			c[k] *= v + (p.solid[3]-v)*h.flat
		}
	}
	corner, _ := p.corners()
	shift := p.src.Sub(corner)
	b.quad(m, lo, hi, lo.Add(shift), hi.Add(shift), c, c, h)
}

func pt(x, y float64) paint.Pt  { return paint.Pt{X: x, Y: y} }
func dot(a, b paint.Pt) float64 { return a.X*b.X + a.Y*b.Y }
