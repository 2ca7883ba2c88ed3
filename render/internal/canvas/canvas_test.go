package canvas

import (
	"math"
	"testing"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// painted returns how many square units of a canvas are covered.
func painted(c *Canvas) (area float64) {
	for i := 3; i < len(c.Image.Pix); i += 4 {
		area += float64(c.Image.Pix[i]) / 255
	}
	return area / c.Scale / c.Scale
}

func TestShapesCoverTheirArea(t *testing.T) {
	square := paint.Rect(-10, -10, 20, 20)
	for name, tc := range map[string]struct {
		draw func(*Canvas)
		want float64
	}{
		"circle":          {func(c *Canvas) { c.Fill(paint.Circle(0, 0, 20), paint.Gold) }, 400 * math.Pi},
		"capsule":         {func(c *Canvas) { c.Fill(paint.Capsule(-10, 0, 5, 10, 0, 5), paint.Gold) }, 200 + 25*math.Pi},
		"mirrored union":  {func(c *Canvas) { c.Fill(paint.Join(square, square.Scale(-1, 1).Move(10, 0)), paint.Gold) }, 600},
		"outline":         {func(c *Canvas) { c.Inked(square, 3, paint.Gold) }, 400 + 240 + 9*math.Pi},
		"diagonal stroke": {func(c *Canvas) { c.Stroke(paint.Line(-15, -20, 15, 20), 4, paint.Gold) }, 200 + 4*math.Pi},
		"crescent":        {func(c *Canvas) { c.Crescent(square, 5, 0, paint.Gold) }, 100},
		"off the edge": {func(c *Canvas) {
			c.Fill(paint.Rect(20, -500, 900, 900), paint.Gold)
			c.Inked(square.Move(99, 0), 2, paint.Gold)
		}, 600},
		"erased":          {func(c *Canvas) { c.Fill(square, paint.Gold); c.Erase(paint.Rect(0, 0, 30, 30)); c.Wash(paint.Teal) }, 300},
		"corners of blob": {func(c *Canvas) { c.Fill(paint.Blob(0, 0, 0, 0, 20, 0, 20, 0, 0, 20, 0, 20), paint.Gold) }, 200},
		"nested clips": {func(c *Canvas) {
			c.Clip(square, func() { c.Clip(paint.Rect(0, 0, 30, 30), func() { c.Fill(paint.Circle(0, 0, 29), paint.Gold) }) })
		}, 100},
	} {
		for _, top := range []float64{-30, 30} {
			c := New(-30, top, 30, -top, 3)
			tc.draw(c)
			if got := painted(c); math.Abs(got-tc.want) > tc.want/100 {
				t.Errorf("%s, top at %v: covers %.1f, want %.1f", name, top, got, tc.want)
			}
		}
	}
}

func TestGreaterTopPointsYUpward(t *testing.T) {
	c := New(0, 10, 10, 0, 1)
	c.Fill(paint.Rect(0, 8, 10, 2), paint.Coral)
	if c.Image.RGBAAt(5, 0).A != 255 || c.Image.RGBAAt(5, 9).A != 0 {
		t.Error("a band at height 8 to 10 is not at the top")
	}
}

func TestHalftoneRunsFromClearToSolid(t *testing.T) {
	last := -1.0
	for _, tone := range []float64{0, 0.3, 0.6, 1} {
		c := New(0, 0, 60, 60, 2)
		c.Fill(paint.Rect(0, 0, 60, 60), Halftone{paint.Ink.Fade(tone), 6})
		got := painted(c) / 3600
		if got <= last || (tone == 0 || tone == 1) && math.Abs(got-tone) > 0.01 {
			t.Errorf("tone %v covers %.2f, after %.2f", tone, got, last)
		}
		last = got
	}
}
