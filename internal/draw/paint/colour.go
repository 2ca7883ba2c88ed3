package paint

// Colour is a colour whose channels are not multiplied by its opacity. It is a
// Brush that paints flat, and a color.Color.
type Colour struct{ R, G, B, A uint8 }

// The palette.
var (
	Ink    = Hex(0x1a1230) // outlines; nothing is ever pure black
	Night  = Hex(0x2a1d4d) // panels
	Dusk   = Hex(0x4a3a7c) // what is switched off or far away
	Mist   = Hex(0xb3a6d9) // second-rank text
	Cream  = Hex(0xfff1d6)
	White  = Hex(0xffffff)
	Coral  = Hex(0xff4f5e) // player 1
	Teal   = Hex(0x19d3c5) // player 2
	Gold   = Hex(0xffc53d) // player 3
	Lime   = Hex(0x9be04a) // player 4
	Violet = Hex(0x9d6bff) // the Backstep
)

// Player returns the colour of a slot, counted from 0.
func Player(slot int) Colour { return [...]Colour{Coral, Teal, Gold, Lime}[slot&3] }

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) Colour { return Colour{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255} }

// RGBA implements color.Color.
func (c Colour) RGBA() (r, g, b, a uint32) {
	a = uint32(c.A) * 0x101
	return uint32(c.R) * a / 255, uint32(c.G) * a / 255, uint32(c.B) * a / 255, a
}

// At makes a colour a brush, for painting.
func (c Colour) At(_, _, _ float64) Colour { return c }

// Fade returns c with its opacity multiplied by a number from 0 to 1.
func (c Colour) Fade(opacity float64) Colour {
	c.A = uint8(float64(c.A)*Clamp(opacity) + 0.5)
	return c
}

// Mix returns the colour that lies the fraction t of the way from c to d.
func (c Colour) Mix(d Colour, t float64) Colour {
	t = Clamp(t)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*t + 0.5) }
	return Colour{mix(c.R, d.R), mix(c.G, d.G), mix(c.B, d.B), mix(c.A, d.A)}
}

// Shadow returns c's cel shadow, which leans to violet as overprinted ink does.
func (c Colour) Shadow() Colour {
	return Colour{uint8(float64(c.R)*0.70 + 6), uint8(float64(c.G)*0.58 + 3), uint8(float64(c.B)*0.70 + 22), c.A}
}

// Light returns c's rim light.
func (c Colour) Light() Colour { return c.Mix(Colour{255, 248, 228, c.A}, 0.45) }

// Clamp keeps to the range 0 to 1, and makes NaN 0.
func Clamp(t float64) float64 {
	if t > 1 {
		return 1
	}
	if t > 0 {
		return t
	}
	return 0
}
