package ui

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Backdrop covers the screen with the menus' poster, which drifts with the time in seconds.
func (b *Batch) Backdrop(seconds float64) {
	plum, wine := paint.Hex(0x351c5e), paint.Hex(0x8a2468)
	b.Gradient(Screen, paint.Hex(0x1f1440), plum)
	b.Rays(pt(700, 300), 900, 14, seconds*0.03, paint.Violet.Fade(0.09))
	b.Dots(Rect{0, 250, Width, 290}.Corners(0), [4]float64{-0.3, 0, 0.85, 0.45}, 11, wine.Fade(0.75))
	for i := range 9 {
		n := float64(i)
		x := Width + 200 - math.Mod(n*417+seconds*(40+math.Mod(n*37, 70)), Width+500)
		b.Slab(Rect{x, 30 + math.Mod(n*131, 480), 90 + math.Mod(n*53, 130), 3}, Lean, paint.Mist.Fade(0.13))
	}
	b.Poly(paint.Ink, pt(-2, -2), pt(330, -2), pt(-2, 26))
	b.Poly(paint.Coral, pt(-2, Height-30), pt(Width+2, Height-46), pt(Width+2, Height), pt(-2, Height))
	b.Poly(paint.Ink, pt(-2, Height-34), pt(Width+2, Height-40), pt(Width+2, Height+2), pt(-2, Height+2))
}

// Rays draws a sunburst.
func (b *Batch) Rays(centre paint.Pt, length float64, count int, turn float64, c paint.Colour) {
	step := 2 * math.Pi / float64(count)
	for i := range count {
		angle := turn + step*float64(i)
		b.Poly(c, centre, centre.Add(paint.Polar(length, angle)), centre.Add(paint.Polar(length, angle+step*0.42)))
	}
}

// Heading draws a screen's title in the top left corner.
func (b *Batch) Heading(title string) {
	style := Style{Face: Display, Size: 38, Lower: paint.Gold, Fit: Width - 140}
	band := Rect{-20, 22, style.Width(title) + 96, 46}
	b.Slab(band.Inset(-3).Move(4, 3), Lean, paint.Ink)
	b.Slab(band, Lean, paint.Coral)
	b.Dots(band.Inset(1).Corners(Lean), [4]float64{0.7, 0, 0, 0.7}, 6, paint.Coral.Shadow())
	b.Slab(Rect{band.X + band.W + 10, band.Y, 10, band.H}, Lean, paint.Gold)
	b.Slab(Rect{band.X + band.W + 26, band.Y, 4, band.H}, Lean, paint.Teal)
	b.Text(title, 44, band.Y+band.H/2-1, style)
}

// Logo draws the game's name around a point, with its afterimages trailing it.
func (b *Batch) Logo(x, y, width, seconds float64) {
	const name = "BACKSTEP"
	style := Style{Face: Display, Size: capHeight / 0.7}
	span := style.Width(name)
	defer b.Pop(b.Push(At(x, y).Rotate(-0.06).Scale(width/(span+14), width/(span+14))))
	word := func(dx, dy, grow float64, top, bottom paint.Colour) {
		b.glyphs(name, b.view.Move(dx+2-span/2, dy).Scale(1, 1.25).Mul(Affine{A: 1, B: -Lean * 1.25, D: 1}).Move(0, -capHeight/2), Display, grow, top, bottom)
	}
	// The trail stretches slowly and snaps back, as a Backstep does.
	beat := math.Mod(seconds, 3) / 3
	trail := 1.5 + 0.9*min(beat/0.94, (1-beat)/0.06)
	word(-2*trail, 0, 0.9, paint.Violet.Fade(0.45), paint.Violet.Fade(0.45))
	word(-trail, 0, 0.9, paint.Violet, paint.Violet)
	word(0.7, 1.1, 1.7, paint.Teal, paint.Teal)
	word(0.5, 0.8, 1.25, paint.Ink, paint.Ink)
	word(0, 0, 1.1, paint.Ink, paint.Ink)
	word(0, 0, 0.08, paint.White, paint.Coral)
	word(0.12, 0.15, -0.22, paint.Cream.Mix(paint.Gold, 0.3), paint.Gold.Mix(paint.Coral, 0.45))

	bar := Rect{-span/2 + 11, 10.2, span - 12, 1.3}
	b.Slab(bar.Inset(-0.55), Lean, paint.Ink)
	b.Slab(bar, Lean, paint.Coral)
	for i := range 2 {
		tip := -span/2 + 0.4 + 4.6*float64(i)
		b.Poly(paint.Ink, pt(tip-1.2, 10.85), pt(tip+5, 8), pt(tip+4.2, 13.7))
		b.Poly(paint.Violet.Light(), pt(tip, 10.85), pt(tip+4.3, 8.9), pt(tip+3.75, 12.8))
	}
}

// Loading draws the loading screen, with progress from 0 to 1.
func (b *Batch) Loading(progress, seconds float64) {
	b.Backdrop(seconds)
	b.Logo(Width/2, 220, 620, seconds)
	b.Bar(Rect{Width/2 - 170, 380, 340, 12}, progress, paint.Gold)
	b.Text("Inking the fighters", Width/2, 415, Style{Face: Bold, Size: 15, Align: Centre, Outline: true})
}
