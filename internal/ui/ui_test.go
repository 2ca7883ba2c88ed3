package ui

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/paint"
)

func TestLayoutFitsAnyWindow(t *testing.T) {
	for _, tc := range [][5]int{{1920, 1080, 1, 1920, 1080}, {3440, 1440, 1, 2560, 1440}, {480, 900, 2, 960, 540}, {0, 0, 1, 16, 9}} {
		if w, h := Layout(tc[0], tc[1], float64(tc[2])); w != tc[3] || h != tc[4] {
			t.Errorf("%v: got %d by %d", tc, w, h)
		}
	}
}

func TestEveryFaceHasASCIIAndArrowsOnOnePage(t *testing.T) {
	text, l := arrows+"◀▶▲▼■★✓✗·…×±∞éÖ", letters()
	for r := '!'; r <= '~'; r++ {
		text += string(r)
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
		b.Loading(0.5, 1)
		b.Heading("Settings")
		b.Panel(r, "Panel", paint.Gold)
		b.Button(r, "Button", Focused)
		b.Choice(r, "Choice", "On", Disabled)
		b.Slider(r, "Slider", 2, Idle)
		b.Field(r, "a line that is much too long for the field that it is in", "", 9, 0, Focused)
		b.Graph(r, samples, 1, 2, paint.Teal)
		b.Hint("Esc", "Back", 0, 0)
		b.Notation("236S > 5é", 0, 0, 20)
		b.Number(-12, 9, 9, Style{Face: Mono})
		b.Paragraph("two\nlines", Rect{W: 99}, Style{})
		stats = b.End()
	})
	if allocations != 0 || stats.Calls == 0 || stats.Calls > 7 {
		t.Errorf("%v allocations and %d draw calls", allocations, stats.Calls)
	}
}

func TestTilesHoldThePictureAndSkipWhatIsClear(t *testing.T) {
	c := paint.New(0, 0, 200, 200, 1)
	c.Inked(paint.Circle(90, 110, 70), 3, paint.Gold)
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
