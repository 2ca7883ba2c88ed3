package figure

import (
	"image/color"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/look"
)

// Palettes is how many sets of colours a figure has: one for each player.
const Palettes = look.Colours

type palette struct{ skin, hair, top, legs, accent, trim, glow paint.Colour }

// palette returns a set of colours. Those that the look does not give are its
// own with the clothes dyed.
func (f *Figure) palette(index int) palette {
	index &= Palettes - 1
	given := f.look.Palettes
	from := given[index%len(given)]
	colour := func(c look.Colour) paint.Colour { return paint.Colour(c.RGBA()) }
	p := palette{colour(from.Skin), colour(from.Hair), colour(from.Top), colour(from.Legs), colour(from.Accent), colour(from.Trim), colour(from.Glow)}
	if index >= len(given) {
		// The dyes are spread round the colour wheel from the first palette's.
		turn := [Palettes]float64{0, 180, 95, 265}[index]
		first := given[0]
		p.top, p.legs = dye(colour(first.Top), turn), dye(colour(first.Legs), turn)
		p.accent, p.glow = dye(colour(first.Accent), turn), dye(colour(first.Glow), turn)
	}
	return p
}

// dye turns a colour's hue and keeps its lightness. A grey gains some colour,
// or it would come out the same.
func dye(c paint.Colour, degrees float64) paint.Colour {
	y, cb, cr := color.RGBToYCbCr(c.R, c.G, c.B)
	chroma := xy(float64(cb)-128, float64(cr)-128)
	chroma = polar(clamp(chroma.Len(), 22, 56), bearing(chroma)+degrees)
	c.R, c.G, c.B = color.YCbCrToRGB(y, uint8(128+chroma.X), uint8(128+chroma.Y))
	return c
}

// Glow returns the colour that suits the figure's trails and beams.
func (f *Figure) Glow(palette int) paint.Colour { return f.palette(palette).glow }
