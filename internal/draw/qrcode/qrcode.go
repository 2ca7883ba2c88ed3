// Package qrcode draws a text as a QR code. It knows nothing of what the text is for.
package qrcode

import (
	"image"
	"math"

	"github.com/boombuler/barcode/qr"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// margin is the blank border that a scanner needs, in squares.
const margin = 4

// Code is ready to draw. Its zero value draws nothing.
type Code struct {
	side int               // in squares, with the margins
	dark []image.Rectangle // each is a run of squares in one row
}

// New returns the zero Code for a text that is too long.
func New(text string) Code {
	// A screen is not torn or stained, so larger squares help more than error correction.
	picture, err := qr.Encode(text, qr.L, qr.Auto)
	if err != nil {
		return Code{}
	}
	size := picture.Bounds().Dx()
	c := Code{side: size + 2*margin}
	for y := range size {
		for x := range size {
			if red, _, _, _ := picture.At(x, y).RGBA(); red != 0 {
				continue
			}
			square := image.Rect(x, y, x+1, y+1).Add(image.Pt(margin, margin))
			if last := len(c.dark) - 1; last >= 0 && c.dark[last].Max == square.Max.Sub(image.Pt(1, 0)) {
				c.dark[last].Max.X++
			} else {
				c.dark = append(c.dark, square)
			}
		}
	}
	return c
}

// Draw centres the code in a square box, as large as fits with each of its squares on whole pixels.
func (c Code) Draw(b *ui.Batch, box ui.Rect) {
	if c.side == 0 {
		return
	}
	scale, side := b.Scale(), float64(c.side)
	unit := max(1, math.Floor(box.W*scale/side)) / scale
	inset := (box.W - unit*side) / 2
	x, y := math.Round((box.X+inset)*scale)/scale, math.Round((box.Y+inset)*scale)/scale
	b.Fill(ui.Rect{X: x, Y: y, W: unit * side, H: unit * side}, paint.White)
	for _, run := range c.dark {
		b.Fill(ui.Rect{X: x + unit*float64(run.Min.X), Y: y + unit*float64(run.Min.Y), W: unit * float64(run.Dx()), H: unit}, paint.Ink)
	}
}
