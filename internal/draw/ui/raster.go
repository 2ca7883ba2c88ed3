package ui

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// This file draws a batch with no GPU, so that a picture can be made with no display
// and on any goroutine. It follows the shaders' source. It needs sheets that no GPU
// has taken.

// BeginOn is Begin for a picture in memory, which EndOn is then given.
func (b *Batch) BeginOn(dst *image.RGBA) {
	b.Begin(nil)
	b.screen = At(0, 0).Scale(float64(dst.Rect.Dx())/Width, float64(dst.Rect.Dy())/Height)
	b.view = b.screen
}

// EndOn draws the frame on that picture, which is no larger than the virtual screen.
func (b *Batch) EndOn(dst *image.RGBA) {
	b.Unclip()
	for i, r := range b.runs {
		indices := b.indices[r.index:]
		if i+1 < len(b.runs) {
			indices = indices[:b.runs[i+1].index-r.index]
		}
		var texture *image.RGBA
		if r.page != nil {
			texture = r.page.pixels
		}
		for corners := range slices.Chunk(indices, 3) {
			fillTriangle(dst, texture, &b.vertices[corners[0]], &b.vertices[corners[1]], &b.vertices[corners[2]])
		}
	}
}

// fillTriangle shades each pixel whose centre is inside. Two that share an edge share no pixel.
func fillTriangle(dst, texture *image.RGBA, a, b, c *ebiten.Vertex) {
	if b.DstY < a.DstY {
		a, b = b, a
	}
	if c.DstY < a.DstY {
		a, c = c, a
	}
	if c.DstY < b.DstY {
		b, c = c, b
	}
	area := (b.DstX-a.DstX)*(c.DstY-a.DstY) - (c.DstX-a.DstX)*(b.DstY-a.DstY)
	if area == 0 {
		return
	}
	first := func(edge float32) int { return int(math.Ceil(float64(edge) - 0.5)) }
	across := func(from, to *ebiten.Vertex, y float32) float32 {
		return from.DstX + (to.DstX-from.DstX)*(y-from.DstY)/(to.DstY-from.DstY)
	}
	for row := max(first(a.DstY), 0); row < min(first(c.DstY), dst.Rect.Dy()); row++ {
		y := float32(row) + 0.5
		long, short := across(a, c, y), across(b, c, y)
		if y < b.DstY {
			short = across(a, b, y)
		}
		for column := max(first(min(long, short)), 0); column < min(first(max(long, short)), dst.Rect.Dx()); column++ {
			x := float32(column) + 0.5
			u := ((x-a.DstX)*(c.DstY-a.DstY) - (c.DstX-a.DstX)*(y-a.DstY)) / area
			v := ((b.DstX-a.DstX)*(y-a.DstY) - (x-a.DstX)*(b.DstY-a.DstY)) / area
			mix := func(p, q, r float32) float32 { return p + (q-p)*u + (r-p)*v }
			out := rgba{mix(a.ColorR, b.ColorR, c.ColorR), mix(a.ColorG, b.ColorG, c.ColorG), mix(a.ColorB, b.ColorB, c.ColorB), mix(a.ColorA, b.ColorA, c.ColorA)}
			if h := (how{a.Custom0, a.Custom1, mix(a.Custom2, b.Custom2, c.Custom2), a.Custom3}); h.kind != kindSolid || h.gain > 0 {
				out = h.shade(out, texture, mix(a.SrcX, b.SrcX, c.SrcX), mix(a.SrcY, b.SrcY, c.SrcY))
			}
			pixel := dst.Pix[dst.PixOffset(column, row):][:4]
			for k, value := range out {
				pixel[k] = uint8(max(min(255*value+float32(pixel[k])*(1-out[3])+0.5, 255), 0))
			}
		}
	}
}

// shade prints halftone as a flat tone, since its dots would be smaller than a pixel here.
func (h how) shade(colour rgba, texture *image.RGBA, x, y float32) rgba {
	texel := rgba{1, 1, 1, 1}
	if h.kind != kindSolid {
		texel = sample(texture, x, y)
	}
	for k := range colour {
		switch {
		case h.kind == kindField:
			colour[k] *= min(max((texel[3]-h.level)*h.gain+0.5, 0), 1)
		case h.gain > 0:
			colour[k] *= min(2*h.level*max(h.level, 0), 1)
			fallthrough
		default:
			colour[k] *= texel[k] + (texel[3]-texel[k])*h.flat
		}
	}
	return colour
}

// sample blends the four texels around a point.
func sample(texture *image.RGBA, x, y float32) (texel rgba) {
	x, y = min(max(x-0.5, 0), float32(texture.Rect.Dx())-1.001), min(max(y-0.5, 0), float32(texture.Rect.Dy())-1.001)
	left, top := int(x), int(y)
	across, down := x-float32(left), y-float32(top)
	upper := texture.Pix[top*texture.Stride+4*left:][:8]
	lower := texture.Pix[(top+1)*texture.Stride+4*left:][:8]
	for k := range texel {
		above := float32(upper[k]) + (float32(upper[k+4])-float32(upper[k]))*across
		below := float32(lower[k]) + (float32(lower[k+4])-float32(lower[k]))*across
		texel[k] = (above + (below-above)*down) / 255
	}
	return texel
}
