package paint

import (
	"image"
	"image/color"
	"math"
)

// Indexed returns opaque pictures in one palette of up to 256 inks, for small
// files. The art is flat, so it needs no dithering. Each ink in turn is the colour
// that those before it serve worst, weighted by how much of it there is.
func Indexed(inks int, pictures ...*image.RGBA) []*image.Paletted {
	type shade struct {
		color.RGBA
		weight, miss float64
		ink          uint8
	}
	var shades []shade
	place := map[[4]uint8]int{}
	for _, picture := range pictures {
		for i := 0; i < len(picture.Pix); i += 4 {
			px := [4]uint8(picture.Pix[i:])
			at, seen := place[px]
			if !seen {
				at, place[px] = len(shades), len(shades)
				shades = append(shades, shade{RGBA: color.RGBA{px[0], px[1], px[2], 255}, miss: 1 << 18})
			}
			shades[at].weight++
		}
	}
	for i := range shades { // or a wide sky would take the inks of all that is small and bright
		shades[i].weight = math.Pow(shades[i].weight, 0.6)
	}
	var palette color.Palette
	for ink := range min(inks, len(shades)) {
		var worst shade
		for _, s := range shades {
			if s.weight*s.miss > worst.weight*worst.miss {
				worst = s
			}
		}
		palette = append(palette, worst.RGBA)
		for i := range shades {
			s := &shades[i]
			r, g, b := float64(s.R)-float64(worst.R), float64(s.G)-float64(worst.G), float64(s.B)-float64(worst.B)
			if miss := r*r + g*g + b*b; miss < s.miss {
				s.miss, s.ink = miss, uint8(ink)
			}
		}
	}
	var indexed []*image.Paletted
	for _, picture := range pictures {
		out := image.NewPaletted(picture.Rect, palette)
		for i := range out.Pix {
			out.Pix[i] = shades[place[[4]uint8(picture.Pix[4*i:])]].ink
		}
		indexed = append(indexed, out)
	}
	return indexed
}
