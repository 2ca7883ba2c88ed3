package paint

import (
	"image"
	"testing"
)

func TestIndexingSpendsItsInksOnWhatShows(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 40, 40))
	for i := range 40 * 40 {
		x, y := i%40, i/40
		picture.Set(x, y, Night.Mix(Dusk, 0.2*float64(y)/40))
		if image.Pt(x, y).In(image.Rect(10, 10, 13, 13)) {
			picture.Set(x, y, Gold)
		}
	}
	out := Indexed(2, picture)[0]
	if len(out.Palette) != 2 || out.At(11, 11) != picture.At(11, 11) || out.At(0, 0) != out.At(39, 39) {
		t.Errorf("a gold spot on a dark ground is printed in %v", out.Palette)
	}
}
