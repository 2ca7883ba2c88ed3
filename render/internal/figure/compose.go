package figure

import (
	"image"
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Draw composes a frame on the CPU, with the fighter's Pos at a pixel of dst.
// The sprites were painted at the given pixels to a unit.
func (fr *Frame) Draw(dst *image.RGBA, sprites []Sprite, pixels float64, at paint.Pt) {
	for _, part := range fr.Parts() {
		part.draw(dst, sprites[part.Sprite], pixels, at)
	}
}

func (part Part) draw(dst *image.RGBA, sprite Sprite, pixels float64, at vec) {
	m := placing(sprite.Pivot.Mul(-1), 0).Then(scaling(1/pixels, 1/pixels)).Then(part.Transform).
		Then(scaling(pixels, -pixels)).Then(placing(at, 0))
	overlay(dst, sprite.Image, m)
}

// overlay draws a sprite through a transform, filtered as a graphics card would. Its clear
// rim is its edge. Package x/image/draw would add 65 kB to the browser's download for this.
func overlay(dst, src *image.RGBA, m paint.Affine) {
	lo, hi := src.Rect.Min, src.Rect.Max
	least, most := paint.Rect(float64(lo.X), float64(lo.Y), float64(hi.X-lo.X), float64(hi.Y-lo.Y)).Map(m.Apply).Bounds()
	area := image.Rect(int(least.X)-1, int(least.Y)-1, int(most.X)+1, int(most.Y)+1).Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			from := m.Undo(paint.Pt{X: float64(x) + 0.5, Y: float64(y) + 0.5})
			u, v := from.X-0.5, from.Y-0.5
			if u >= float64(lo.X) && v >= float64(lo.Y) && u < float64(hi.X-1) && v < float64(hi.Y-1) {
				blend(dst.Pix[dst.PixOffset(x, y):][:4], src, u, v)
			}
		}
	}
}

// blend puts over a pixel the colour that lies among four of a sprite's.
func blend(pixel []uint8, src *image.RGBA, u, v float64) {
	left, top := math.Floor(u), math.Floor(v)
	above := src.Pix[src.PixOffset(int(left), int(top)):]
	below, across, down := above[src.Stride:], uint32(256*(u-left)), uint32(256*(v-top))
	var colour [4]uint32
	for i := range colour {
		upper, lower := uint32(above[i])*(256-across)+uint32(above[i+4])*across, uint32(below[i])*(256-across)+uint32(below[i+4])*across
		colour[i] = (upper*(256-down) + lower*down) >> 16
	}
	for i, c := range colour {
		pixel[i] = uint8(c + uint32(pixel[i])*(255-colour[3])/255)
	}
}

// Portrait returns the head and shoulders, facing right, on a clear square of
// some pixels a side.
func (f *Figure) Portrait(palette int, mood Mood, size int) *image.RGBA {
	p := f.stance.guard
	p.lean, p.nod, p.mood = 6, 0, mood
	p.arms = [2]arm{{-75, 0.95, fist}, {-105, 0.95, fist}}
	c := cue{Fighter: &sim.Fighter{}, facing: 1}
	s := f.solve(&p)
	var fr Frame
	f.trail(&fr.memory.cloth, &s, &c, forever)
	f.assemble(&fr, &p, &s, &c)

	const span = 74 // of the head's art
	pixels := float64(size) / (span * f.build.head * f.scale)
	at := xy(0.53, 0.52).Mul(float64(size)).Sub(xy(fr.Head.X, -fr.Head.Y).Mul(pixels))
	dst := image.NewRGBA(image.Rect(0, 0, size, size))
	for _, part := range fr.Parts() {
		// Legs and hands are out of the picture, and slow to paint this large.
		if limb := part.Sprite - spriteLimbs; limb < 0 || part.Sprite >= spriteRibbons || limb%limbSprites <= spriteForearm {
			part.draw(dst, crop(f.paintCanvas(part.Sprite, f.palette(palette), pixels)), pixels, at)
		}
	}
	return dst
}
