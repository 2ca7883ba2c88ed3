package main

import (
	"image"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// page is a sheet being drawn, in the stage's units with y downward.
type page struct {
	*canvas.Canvas
	face font.Face
}

var (
	paper = paint.Hex(0x8f84b8)
	panel = paint.Hex(0xb3a9d4)
)

func newPage(width, height, scale float64) *page {
	p := &page{Canvas: canvas.New(0, 0, width, height, scale)}
	p.Fill(paint.Rect(-1, -1, width+9, height+9), paper)
	// The font is compiled in, so neither call can fail.
	lettering, _ := opentype.Parse(gobolditalic.TTF)
	p.face, _ = opentype.NewFace(lettering, &opentype.FaceOptions{Size: 24 * scale, DPI: 72})
	return p
}

func (p *page) label(x, y float64, text string) {
	pen := font.Drawer{Dst: p.Image, Src: image.NewUniform(paint.Ink), Face: p.face, Dot: fixed.P(int(x*p.Scale), int(y*p.Scale))}
	pen.DrawString(text)
}
