package ui

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Clip keeps all that follows inside r, until Unclip. It cuts the triangles,
// because Ebitengine's own clipping is upside down in an OpenGL window.
func (b *Batch) Clip(r Rect) {
	b.Unclip()
	lo, hi := b.view.Apply(pt(r.X, r.Y)), b.view.Apply(pt(r.X+r.W, r.Y+r.H))
	b.bounds, b.unclipped = image.Rect(int(lo.X+0.5), int(lo.Y+0.5), int(hi.X+0.5), int(hi.Y+0.5)), len(b.indices)
}

// Unclip undoes Clip.
func (b *Batch) Unclip() {
	b.clipLatest()
	b.bounds, b.unclipped = image.Rect(0, 0, Width, Height), -1
	if b.dst != nil {
		b.bounds = b.dst.Bounds()
	}
}

// clipLatest replaces the last shape's triangles with their parts inside the
// bounds. It must come before the next run begins.
func (b *Batch) clipLatest() {
	if b.unclipped < 0 {
		return
	}
	end := len(b.indices)
	for i := b.unclipped; i < end; i += 3 {
		b.clipTriangle(b.indices[i], b.indices[i+1], b.indices[i+2])
	}
	b.indices = slices.Delete(b.indices, b.unclipped, end)
	b.unclipped = len(b.indices)
}

func (b *Batch) clipTriangle(i, j, k uint32) {
	o, u, v := b.vertices[i], b.vertices[j], b.vertices[k]
	// A point of the shape is its shares of the ways from o to u and to v.
	shape := polygon{at: [maxCorners]paint.Pt{{}, {X: 1}, {Y: 1}}, n: 3}
	uncut := shape
	across, down := pt(float64(u.DstX-o.DstX), float64(v.DstX-o.DstX)), pt(float64(u.DstY-o.DstY), float64(v.DstY-o.DstY))
	shape.cut(across, float64(b.bounds.Min.X)-float64(o.DstX))
	shape.cut(down, float64(b.bounds.Min.Y)-float64(o.DstY))
	shape.cut(across.Mul(-1), float64(o.DstX)-float64(b.bounds.Max.X))
	shape.cut(down.Mul(-1), float64(o.DstY)-float64(b.bounds.Max.Y))
	if shape == uncut {
		b.indices = append(b.indices, i, j, k)
		return
	}
	for _, p := range shape.at[:shape.n] {
		mix := func(o, u, v float32) float32 { return o + (u-o)*float32(p.X) + (v-o)*float32(p.Y) }
		b.vertices = append(b.vertices, ebiten.Vertex{
			DstX: mix(o.DstX, u.DstX, v.DstX), DstY: mix(o.DstY, u.DstY, v.DstY),
			SrcX: mix(o.SrcX, u.SrcX, v.SrcX), SrcY: mix(o.SrcY, u.SrcY, v.SrcY),
			ColorR: mix(o.ColorR, u.ColorR, v.ColorR), ColorG: mix(o.ColorG, u.ColorG, v.ColorG),
			ColorB: mix(o.ColorB, u.ColorB, v.ColorB), ColorA: mix(o.ColorA, u.ColorA, v.ColorA),
			Custom0: o.Custom0, Custom1: o.Custom1, Custom2: mix(o.Custom2, u.Custom2, v.Custom2), Custom3: o.Custom3,
		})
	}
	b.fan(shape.n)
}

// fan makes a convex polygon of the latest vertices.
func (b *Batch) fan(corners int) {
	end := uint32(len(b.vertices))
	first := end - uint32(corners)
	for k := first + 2; k < end; k++ {
		b.indices = append(b.indices, first, k-1, k)
	}
}

// Cropped draws the part of a sprite that lies inside a convex polygon, whose
// corners are in the same coordinates as m's results. The cut edge is hard, so
// draw a frame over it.
func (b *Batch) Cropped(s *Sprite, m Affine, t Tint, window ...paint.Pt) {
	m = m.Mul(s.toUnits)
	if m.Zoom() == 0 || len(window) > maxCorners-4 {
		return
	}
	uncut := polygon{n: len(window)}
	for k, corner := range window {
		uncut.at[k] = m.Undo(corner)
	}
	m = b.view.Mul(m)
	for i := range s.pieces {
		p := &s.pieces[i]
		lo, hi := p.corners()
		shape := uncut
		shape.cut(pt(1, 0), lo.X)
		shape.cut(pt(0, 1), lo.Y)
		shape.cut(pt(-1, 0), -hi.X)
		shape.cut(pt(0, -1), -hi.Y)
		if shape.n < 3 {
			continue
		}
		c, h := b.colour(t.Colour), how{kind: kindPicture, flat: float32(t.Flat)}
		if b.page = p.page; p.page == nil {
			h = how{}
			for k, v := range p.solid {
				c[k] *= v
			}
		}
		b.admit(h.program(), span(m.Apply(shape.at[0]), m.Apply(shape.at[shape.n/4]), m.Apply(shape.at[shape.n/2]), m.Apply(shape.at[shape.n-1])))
		for _, corner := range shape.at[:shape.n] {
			b.vertex(m.Apply(corner), p.src.Add(corner.Sub(lo)), c, h)
		}
		b.fan(shape.n)
	}
}

const maxCorners = 16

type polygon struct {
	at [maxCorners]paint.Pt
	n  int
}

// cut keeps the points whose dot product with normal is at least limit.
func (p *polygon) cut(normal paint.Pt, limit float64) {
	old := *p
	p.n = 0
	for i, a := range old.at[:old.n] {
		b := old.at[(i+1)%old.n]
		da, db := dot(a, normal)-limit, dot(b, normal)-limit
		if da >= 0 {
			p.at[p.n] = a
			p.n++
		}
		if da*db < 0 {
			p.at[p.n] = a.Lerp(b, da/(da-db))
			p.n++
		}
	}
}
