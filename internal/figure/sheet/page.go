package main

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/backstep-game/backstep/internal/paint"
)

// page is a sheet being drawn, in the stage's units with y downward.
type page struct {
	*paint.Canvas
	face font.Face
}

var (
	paper = paint.Hex(0x8f84b8)
	panel = paint.Hex(0xb3a9d4)
)

func newPage(width, height, scale float64) *page {
	p := &page{Canvas: paint.New(0, 0, width, height, scale)}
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

// indexed returns the page in 256 colours, which makes a file a third of the
// size. The art is flat, so the commonest colours that differ enough will do.
func (p *page) indexed() *image.Paletted {
	uses := map[color.RGBA]int{}
	for px := range slices.Chunk(p.Image.Pix, 4) {
		uses[rgba(px)]++
	}
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.RGBA) int {
		return cmp.Or(uses[b]-uses[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	var kept color.Palette
	for _, c := range colours {
		if len(kept) == 0 || len(kept) < 256 && distance(kept.Convert(c).(color.RGBA), c) > 14*14 {
			kept = append(kept, c)
		}
	}
	index := map[color.RGBA]uint8{}
	for _, c := range colours {
		index[c] = uint8(kept.Index(c))
	}
	out := image.NewPaletted(p.Image.Rect, kept)
	for i := range out.Pix {
		out.Pix[i] = index[rgba(p.Image.Pix[4*i:])]
	}
	return out
}

func rgba(px []uint8) color.RGBA { return color.RGBA{px[0], px[1], px[2], px[3]} }

func distance(a, b color.RGBA) int {
	red, green, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return red*red + green*green + blue*blue
}
