package figure

import (
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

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
	draw.ApproxBiLinear.Transform(dst, f64.Aff3{m.A, m.B, m.X, m.C, m.D, m.Y}, sprite.Image, sprite.Image.Rect, draw.Over, nil)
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
