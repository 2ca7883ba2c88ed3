package ui

import (
	"bytes"
	"image"
	"image/color"
)

// mosaic is a picture seen as squares, each of one colour or needing a texture.
type mosaic struct {
	whole               image.Rectangle
	side, columns, rows int
	squares             []square
}

// square is spent if it is clear, or already in a piece.
type square struct {
	colour          color.RGBA
	textured, spent bool
}

func newMosaic(picture *image.RGBA, whole image.Rectangle, side int) *mosaic {
	m := &mosaic{whole: whole, side: side, columns: (whole.Dx() + side - 1) / side, rows: (whole.Dy() + side - 1) / side}
	for i := range m.columns * m.rows {
		area, s := m.area(i%m.columns, i/m.columns, 1, 1), square{textured: true}
		if uniform(picture, area.Inset(-1)) {
			colour := picture.RGBAAt(area.Min.X, area.Min.Y)
			s = square{colour: colour, spent: colour.A == 0}
		}
		m.squares = append(m.squares, s)
	}
	// One square costs less as texture than the edges that it would put between two others.
	for i := range m.squares {
		if x, y := i%m.columns, i/m.columns; m.at(x-1, y).textured && m.at(x+1, y).textured || m.at(x, y-1).textured && m.at(x, y+1).textured {
			m.squares[i] = square{textured: true}
		}
	}
	return m
}

func (m *mosaic) at(x, y int) square {
	if x < 0 || y < 0 || x >= m.columns || y >= m.rows {
		return square{spent: true}
	}
	return m.squares[y*m.columns+x]
}

func (m *mosaic) area(x, y, columns, rows int) image.Rectangle {
	return image.Rect(x*m.side, y*m.side, (x+columns)*m.side, (y+rows)*m.side).Add(m.whole.Min).Intersect(m.whole)
}

// pieces gathers like squares into large rectangles, because a thin one costs
// software GL twice its area.
func (m *mosaic) pieces() (pieces []piece) {
	for i, s := range m.squares {
		if s.spent {
			continue
		}
		x, y := i%m.columns, i/m.columns
		columns, rows := m.largest(x, y)
		for k := range columns * rows {
			m.squares[i+k/columns*m.columns+k%columns].spent = true
		}
		k := s.colour
		pieces = append(pieces, piece{
			area:  m.area(x, y, columns, rows),
			solid: rgba{float32(k.R) / 255, float32(k.G) / 255, float32(k.B) / 255, float32(k.A) / 255},
		})
	}
	return pieces
}

// largest returns the size of the largest rectangle of squares like the one at its top left.
func (m *mosaic) largest(x, y int) (columns, rows int) {
	const longest = 250 // pixels; more would pack badly
	most := max(1, longest/m.side)
	for h, width := 1, most; h <= most && width > 0; h++ {
		w := 0
		for w < width && m.at(x+w, y+h-1) == m.at(x, y) {
			w++
		}
		if width = w; w*h > columns*rows {
			columns, rows = w, h
		}
	}
	return columns, rows
}

// uniform reports whether an area is all one colour. Outside the picture is clear.
func uniform(m *image.RGBA, area image.Rectangle) bool {
	r := area.Intersect(m.Rect)
	if r.Empty() {
		return true
	}
	first := m.Pix[m.PixOffset(r.Min.X, r.Min.Y):][:4*r.Dx()]
	if !bytes.Equal(first[4:], first[:len(first)-4]) || r != area && first[3] != 0 {
		return false
	}
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		if !bytes.Equal(first, m.Pix[m.PixOffset(r.Min.X, y):][:len(first)]) {
			return false
		}
	}
	return true
}
