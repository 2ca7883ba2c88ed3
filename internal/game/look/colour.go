package look

import (
	"encoding/hex"
	"image/color"
	"strings"
)

// Colour is written "#rrggbb".
type Colour string

// RGBA returns the colour, opaque, or grey if it is not one.
func (c Colour) RGBA() color.RGBA {
	if rgba, ok := c.parse(); ok {
		return rgba
	}
	return color.RGBA{R: 128, G: 128, B: 128, A: 255}
}

func (c Colour) parse() (color.RGBA, bool) {
	digits, marked := strings.CutPrefix(string(c), "#")
	b, err := hex.DecodeString(digits)
	if !marked || err != nil || len(b) != 3 {
		return color.RGBA{}, false
	}
	return color.RGBA{R: b[0], G: b[1], B: b[2], A: 255}, true
}

func (r *checker) colour(key string, c *Colour, fallback Colour) {
	typed := *c
	*c = tidy(typed)
	if _, ok := c.parse(); ok {
		return
	}
	if *c != "" {
		r.fail(key, "%.40q is not a colour such as \"#ff4f5e\"", typed)
	}
	*c = fallback
}
