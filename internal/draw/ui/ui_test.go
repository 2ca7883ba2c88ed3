package ui

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

func TestLayoutFitsAnyWindow(t *testing.T) {
	for _, tc := range [][5]int{{1920, 1080, 1, 1920, 1080}, {3440, 1440, 1, 2560, 1440}, {480, 900, 2, 960, 540}, {0, 0, 1, 16, 9}} {
		if w, h := Layout(tc[0], tc[1], float64(tc[2])); w != tc[3] || h != tc[4] {
			t.Errorf("%v: got %d by %d", tc, w, h)
		}
	}
}

func TestEveryFaceHasItsAlphabetsOnOnePage(t *testing.T) {
	text, l := arrows+"◀▶▲▼■★✓✗·…×±∞éÖŁąŞğőґўΆΏ", letters()
	for _, span := range [][2]rune{{'!', '~'}, {'Ё', 'Ќ'}, {'Ў', 'я'}, {'ё', 'ќ'}, {'Α', 'Ρ'}, {'Σ', 'ί'}, {'α', 'ώ'}} {
		for r := span[0]; r <= span[1]; r++ {
			text += string(r)
		}
	}
	for face := range Mono + 1 {
		for _, r := range text {
			p := face.place(l, r)
			if p.glyph == l.strokes[missing] || p.advance <= 0 || face == Mono && p.advance != monoCell {
				t.Errorf("face %d: %q is missing, or %v wide", face, r, p.advance)
			}
			if int(p.srcEnd.Y) > l.page.pixels.Rect.Dy() {
				t.Errorf("face %d: %q is off the page", face, r)
			}
		}
		if face.place(l, '世').glyph != l.strokes[missing] {
			t.Errorf("face %d has no box for what it lacks", face)
		}
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	const text = "could not reach\r\nhttp://a-very-long-name.example:7777/r/ABCDEFGH in time, é"
	for width := 1.0; width < 400; width += 13 {
		var lines []string
		for rest := text; rest != ""; {
			var line string
			line, rest = Style{}.Wrap(rest, width)
			if w := (Style{}).Width(line); w > width && len([]rune(line)) > 1 {
				t.Errorf("%q is %v wide, past %v", line, w, width)
			}
			lines = append(lines, line)
		}
		if got := strings.ReplaceAll(strings.Join(lines, ""), " ", ""); got != strings.Join(strings.Fields(text), "") {
			t.Errorf("at %v: %q", width, lines)
		}
	}
}

func TestTheKitAllocatesNothing(t *testing.T) {
	b, r, samples := NewBatch(), Rect{40, 40, 300, 34}, []float32{1, float32(math.NaN()), 3}
	var stats Stats
	allocations := testing.AllocsPerRun(3, func() {
		b.Begin(nil)
		b.Clip(r)
		b.Loading(0.5, 1)
		b.Unclip()
		b.Heading("Settings")
		b.Panel(r, "Panel", paint.Gold)
		b.Button(r, "Button", Focused)
		b.Choice(r, "Choice", "On", Disabled)
		b.Slider(r, "Slider", 2, Idle)
		b.Field(r, "a line that is much too long for the field that it is in", "", 9, 0, Focused)
		b.Graph(r, samples, 1, 2, paint.Teal)
		b.Hint("Esc", "Back", 0, 0)
		b.ButtonMark("S", 0, 0, 20)
		b.Number(-12, 9, 9, Style{Face: Mono})
		b.Paragraph("two\nlines", Rect{W: 99}, Style{})
		stats = b.End()
	})
	if allocations != 0 || stats.Calls == 0 || stats.Calls > MaxCalls {
		t.Errorf("%v allocations and %d draw calls", allocations, stats.Calls)
	}
}

func TestCallsAreSpentWhereTheySaveMost(t *testing.T) {
	b := NewBatch()
	for i := range 100 {
		if b.Fill(Rect{0, 0, 200, 200}, paint.Ink); i == 50 {
			b.Fill(Screen, paint.Ink)
		}
		b.Text("between", 9, 99, Style{Size: 90})
	}
	calls, screens := b.End().Calls, 0.0
	for _, r := range b.runs {
		if r.program == plain {
			screens += r.area
		}
	}
	if calls > MaxCalls || screens < 1 {
		t.Errorf("%d calls, of which the plain ones cover %.2f screens", calls, screens)
	}
}

func TestClipKeepsExactlyWhatIsInside(t *testing.T) {
	b, window := NewBatch(), Rect{100, 300, 200, 100}
	b.Clip(window)
	b.Gradient(Rect{0, 200, Width, 200}, paint.Colour{A: 255}, paint.White)
	b.Fill(Rect{150, 320, 10, 10}, paint.White)
	b.Oval(500, 100, 50, 50, paint.Gold)
	b.Unclip()
	b.Fill(Rect{0, 0, 5, 5}, paint.White)
	area := 0.0
	for corners := range slices.Chunk(b.indices, 3) {
		o, u, v := b.vertices[corners[0]], b.vertices[corners[1]], b.vertices[corners[2]]
		area += math.Abs(float64((u.DstX-o.DstX)*(v.DstY-o.DstY)-(u.DstY-o.DstY)*(v.DstX-o.DstX))) / 2
		for _, p := range [...]ebiten.Vertex{o, u, v} {
			if p.DstY > 5 && !window.Inset(-0.01).Has(float64(p.DstX), float64(p.DstY)) {
				t.Errorf("%v, %v is outside", p.DstX, p.DstY)
			}
			if want := (p.DstY - 200) / 200; p.ColorR != 1 && math.Abs(float64(p.ColorR-want)) > 0.001 {
				t.Errorf("at height %v the gradient is %v, want %v", p.DstY, p.ColorR, want)
			}
		}
	}
	if want := window.W*window.H + 10*10 + 5*5; math.Abs(area-want) > 1 {
		t.Errorf("the triangles cover %v, want %v", area, want)
	}
}

func TestOnlyAnUnstretchedPictureIsDrawnInPlace(t *testing.T) {
	var barred, stretched ebiten.GeoM
	barred.Translate(0, 90.5)
	stretched.Scale(1.5, 1.5)
	if area, fits := placement(image.Pt(960, 540), barred); !fits || area != image.Rect(0, 90, 960, 630) {
		t.Errorf("between bars: %v, %v", area, fits)
	}
	if _, fits := placement(image.Pt(960, 540), stretched); fits {
		t.Error("a stretched picture fits")
	}
}

// colourIn gives each pixel of a picture the colour of the point at its middle.
func colourIn(c *paint.Picture, at func(paint.Pt) paint.Colour) {
	for y := range c.Image.Rect.Dy() {
		for x := range c.Image.Rect.Dx() {
			c.Image.Set(x, y, at(c.Unit(pt(float64(x)+0.5, float64(y)+0.5))))
		}
	}
}

func TestTilesHoldThePictureAndSkipWhatIsClear(t *testing.T) {
	c := paint.NewPicture(0, 0, 200, 200, 1)
	colourIn(c, func(p paint.Pt) paint.Colour { // a gold disc with a soft ink edge
		radius := p.Sub(pt(90, 110)).Len()
		return paint.Gold.Mix(paint.Ink, radius-70).Fade(74 - radius)
	})
	var sheet Sheet
	sprite := sheet.Tile(c, 12)
	sheet.Pack()
	var got [200][200]color.RGBA
	textured := 0
	for _, p := range sprite.pieces {
		for y := p.area.Min.Y; y < p.area.Max.Y; y++ {
			for x := p.area.Min.X; x < p.area.Max.X; x++ {
				got[y][x] = color.RGBA{uint8(p.solid[0]*255 + 0.5), uint8(p.solid[1]*255 + 0.5), uint8(p.solid[2]*255 + 0.5), uint8(p.solid[3]*255 + 0.5)}
				if p.page != nil {
					got[y][x] = p.page.pixels.RGBAAt(int(p.src.X)+x-p.area.Min.X, int(p.src.Y)+y-p.area.Min.Y)
					textured++
				}
			}
		}
	}
	for y := range got {
		for x, pixel := range got[y] {
			if pixel != c.Image.RGBAAt(x, y) {
				t.Fatalf("pixel %d, %d is %v, want %v", x, y, pixel, c.Image.RGBAAt(x, y))
			}
		}
	}
	if textured > 200*200/3 {
		t.Errorf("%d pixels need a texture", textured)
	}
}

func TestACoverHidesOnlyWhatIsOpaque(t *testing.T) {
	near, far := paint.NewPicture(0, 300, Width, 500, 1), paint.NewPicture(0, 0, Width, Height, 1)
	colourIn(near, func(p paint.Pt) paint.Colour {
		switch {
		case p.Y > 420, p.Y > 310 && p.X > 200 && p.X < 500:
			return paint.Ink
		case p.Y > 310 && p.X > 600 && p.X < 900:
			return paint.Ink.Fade(0.9)
		}
		return paint.Colour{}
	})
	colourIn(far, func(p paint.Pt) paint.Colour { return paint.Gold.Mix(paint.Teal, p.Y/Height) })
	var sheet Sheet
	front, back := sheet.Tile(near, 12), sheet.Tile(far, 12)
	sheet.Pack()
	cover, b := CoverBelow(490), NewBatch()
	cover.Raise(front, At(0, 0))
	b.Behind(&cover, back, At(0, 0))
	hidden := 0
	for i := range Width / 3 * 490 / 3 {
		x, y, drawn := i%(Width/3)*3, i/(Width/3)*3, false
		for quad := range slices.Chunk(b.vertices, 4) {
			drawn = drawn || float32(x) >= quad[0].DstX && float32(x) < quad[2].DstX && float32(y) >= quad[0].DstY && float32(y) < quad[2].DstY
		}
		if !drawn {
			if hidden += 9; y < 300 || near.Image.RGBAAt(x, y-300).A != 255 {
				t.Fatalf("there is a hole at %d, %d", x, y)
			}
		}
	}
	if hidden < Width*70/3 {
		t.Errorf("only %d pixels were spared", hidden)
	}
}
