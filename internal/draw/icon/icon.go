// Package icon draws the game's icon, for its window and for each system's package. The
// page's icon.svg has the same shapes.
package icon

import (
	"image"
	"math"

	"golang.org/x/image/vector"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

type shape [][][2]float32 // outlines; a hole goes round the other way

var letter = shape{
	{{0, 0}, {6, 0}, {8, 2.45}, {8, 3.9}, {7, 4.95}, {8, 6.1}, {8, 7.55}, {6, 10}, {0, 10}},
	{{3, 2.45}, {3, 3.9}, {5, 3.9}, {5, 2.45}},
	{{3, 6.1}, {3, 7.55}, {5, 7.55}, {5, 6.1}},
}

// Draw returns a picture of so many pixels a side: a letter B and its afterimage.
func Draw(size int) *image.RGBA {
	picture, unit := image.NewRGBA(image.Rect(0, 0, size, size)), float32(size)/16
	fill := func(s shape, left, top, lean float32, colour paint.Colour) {
		pen := vector.NewRasterizer(size, size)
		for _, outline := range s {
			to := pen.MoveTo
			for _, p := range outline {
				to(unit*(left+p[0]-lean*p[1]), unit*(top+p[1]))
				to = pen.LineTo
			}
			pen.ClosePath()
		}
		pen.Draw(picture, picture.Rect, image.NewUniform(colour), image.Point{})
	}
	const lean = 0.22
	fill(plate(), 0, 0, 0, paint.Ink)
	fill(letter, 4, 3, lean, paint.Violet)
	fill(letter[:1], 5.5, 3, lean, paint.Ink)
	fill(letter, 6, 3, lean, paint.Gold)
	return picture
}

// plate is a square with round corners.
func plate() shape {
	const radius, steps = 3, 16
	var outline [][2]float32
	for corner, centre := range [][2]float64{{13, 13}, {3, 13}, {3, 3}, {13, 3}} {
		for step := range steps + 1 {
			sin, cos := math.Sincos((float64(corner) + float64(step)/steps) * math.Pi / 2)
			outline = append(outline, [2]float32{float32(centre[0] + radius*cos), float32(centre[1] + radius*sin)})
		}
	}
	return shape{outline}
}
