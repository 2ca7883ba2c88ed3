package ui

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Face is a kind of lettering. Each has ASCII, the common accented Latin
// letters, Cyrillic, Greek, the arrows ←↑→↓↖↗↘↙ and ◀▶▲▼●■★✓✗·…×±. Anything else comes from SystemLetter, or shows as a box.
type Face uint8

// The faces.
const (
	Body    Face = iota
	Bold         // Body, heavier
	Display      // heavy slanted capitals with an ink outline
	Mono         // every character is as wide as any other
)

// Align says which part of a line is at its x.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Centre
	Right
)

// Style says how text looks. The zero Style is cream body text of size 16.
type Style struct {
	Face    Face
	Align   Align
	Size    float64      // capitals are 0.7 of this tall, and lines 1.35 apart
	Colour  paint.Colour // cream if zero
	Lower   paint.Colour // if set, letters fade to this toward their feet
	Outline bool         // in ink, for text over a picture; Display always has one
	Bare    bool         // no outline, even for Display
	Fit     float64      // if set, a wider line is made smaller to fit
}

// LineHeight returns the distance between lines.
func (s Style) LineHeight() float64 { return s.unit() * capHeight / 0.7 * 1.35 }

// unit is the size of a grid unit on the screen.
func (s Style) unit() float64 {
	if s.Size == 0 {
		s.Size = 16
	}
	return s.Size * 0.7 / capHeight
}

// monoCell is the console's advance, and monoInk the most of it that a glyph takes.
const monoCell, monoInk = 8.4, 5.6

// placed is a glyph in a line, in grid units.
type placed struct {
	*glyph                           // nil for a space
	offset, squeeze, weight, advance float64
	borrowed                         *borrowedLetter // in place of a glyph
}

func (f Face) place(l *lettering, r rune) placed {
	if unicode.IsSpace(r) {
		return placed{advance: [...]float64{4.6, 4.8, 4.4, monoCell}[f]}
	}
	var g *glyph
	switch f {
	case Display:
		r = unicode.ToUpper(r)
		g = l.blocks[r]
	case Mono:
		g = l.console[r]
	}
	if g == nil {
		if g = l.strokes[r]; g == nil {
			if letter := borrow(r); letter != nil {
				return placed{borrowed: letter, advance: letter.width}
			}
			g = l.strokes[missing]
		}
	}
	p := placed{glyph: g, squeeze: 1}
	if !g.solid {
		p.weight = [...]float64{0.68, 0.92, 1.05, 0.62}[f]
	}
	gap := [...]float64{1.45, 1.35, 0.9, 0}[f]
	p.offset, p.advance = p.weight+gap/2, g.width+2*p.weight+gap
	if f == Mono {
		room := monoInk
		if g.solid || r == '─' {
			room = monoCell
		}
		p.squeeze = min(1, room/max(g.width, 1))
		p.offset, p.advance = (monoCell-g.width*p.squeeze)/2, monoCell
	}
	return p
}

// Width returns how wide a line would be drawn.
func (s Style) Width(text string) float64 {
	l, width := letters(), 0.0
	for _, r := range text {
		width += s.Face.place(l, r).advance
	}
	if width *= s.unit(); s.Fit > 0 {
		return min(width, s.Fit)
	}
	return width
}

// Text draws one line with the middle of its capitals at height y, and returns its width.
func (b *Batch) Text(text string, x, y float64, s Style) float64 {
	unit, fit := s.unit(), s.Fit
	s.Fit = 0
	width := s.Width(text)
	if fit > 0 && width > fit {
		unit, width = unit*fit/width, fit
	}
	if s.Colour == (paint.Colour{}) {
		s.Colour = paint.Cream
	}
	if s.Lower == (paint.Colour{}) {
		s.Lower = s.Colour
	}
	if b.Transcript != nil && text != "" {
		middle := b.view.Move(x+width*(1-float64(s.Align))/2, y)
		b.Transcript = append(b.Transcript, Words{strings.Clone(text), pt(middle.X, middle.Y)})
	}
	m := b.view.Move(x-width*float64(s.Align)/2, y).Scale(unit, unit)
	if s.Face == Display {
		m = m.Mul(Affine{A: 1, B: -Lean, D: 1})
	} else if m.B == 0 && m.C == 0 && m.D > 0 {
		// Small text is crisper with its top and bottom strokes on whole rows of pixels.
		m.D = max(1, math.Round(m.D*capHeight)-1) / capHeight
		m.Y = math.Floor(m.Y+m.D*capHeight/2) + 0.5 - m.D*capHeight/2
	}
	m = m.Move(0, -capHeight/2)
	ink := paint.Ink.Fade(float64(s.Colour.A) / 255)
	if s.Face == Display && !s.Bare {
		b.glyphs(text, m.Move(0.6, 0.9), s.Face, 1.15, ink, ink)
	}
	if (s.Outline || s.Face == Display) && !s.Bare {
		b.glyphs(text, m, s.Face, 1.15, ink, ink)
	}
	b.glyphs(text, m, s.Face, 0, s.Colour, s.Lower)
	return width
}

// glyphs draws a line in grid units, fattened by grow.
func (b *Batch) glyphs(text string, m Affine, f Face, grow float64, top, bottom paint.Colour) {
	l := letters()
	b.page = l.page
	upper, lower, gain := b.colour(top), b.colour(bottom), float32(2*spread*m.Zoom())
	x := 0.0
	for _, r := range text {
		p := f.place(l, r)
		if p.glyph != nil {
			at := m.Move(x+p.offset, 0).Scale(p.squeeze, 1)
			// Leave out the part of the field's margin that cannot show.
			trim := max(0, spread-p.weight-grow-2*spread/float64(gain))
			edge := pt(trim, trim)
			texels := edge.Mul((p.srcEnd.X - p.src.X) / (p.hi.X - p.lo.X))
			b.quad(&at, p.lo.Add(edge), p.hi.Sub(edge), p.src.Add(texels), p.srcEnd.Sub(texels), upper, lower,
				how{kind: kindField, gain: gain, level: float32(0.5 - (p.weight+grow)/spread/2)})
		}
		if p.borrowed != nil && grow == 0 {
			p.borrowed.draw(b, m.Move(x, 0), top)
			b.page = l.page
		}
		x += p.advance
	}
}

// Bytes is Text for a line built with strconv's Append functions in a reused buffer.
func (b *Batch) Bytes(text []byte, x, y float64, s Style) float64 {
	return b.Text(unsafe.String(unsafe.SliceData(text), len(text)), x, y, s)
}

// Number is Text for a whole number.
func (b *Batch) Number(n int, x, y float64, s Style) float64 {
	var digits [20]byte
	return b.Bytes(strconv.AppendInt(digits[:0], int64(n), 10), x, y, s)
}

// Paragraph draws text wrapped to r's width, from r's top down, and returns the
// height that it took. Lines past r's height, if it has one, are left out.
func (b *Batch) Paragraph(text string, r Rect, s Style) float64 {
	height := 0.0
	for text != "" && (r.H == 0 || height+s.LineHeight() <= r.H) {
		var line string
		line, text = s.Wrap(text, r.W)
		b.Text(line, r.X+r.W*float64(s.Align)/2, r.Y+height+s.LineHeight()/2, s)
		height += s.LineHeight()
	}
	return height
}

// Wrap splits off the first line of some text. It breaks at a newline, at the
// last space that fits, or failing that inside a word.
func (s Style) Wrap(text string, width float64) (line, rest string) {
	l, x, space := letters(), 0.0, 0
	for i, r := range text {
		switch r {
		case '\n':
			return strings.TrimSuffix(text[:i], "\r"), text[i+1:]
		case ' ':
			space = i
		}
		if x += s.Face.place(l, r).advance * s.unit(); x > width && i > 0 {
			if space > 0 {
				return text[:space], text[space+1:]
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// tail returns as much of the end of some text as fits a width.
func (s Style) tail(text string, width float64) string {
	for start, x := len(text), 0.0; start > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if x += s.Face.place(letters(), r).advance * s.unit(); x > width {
			return text[start:]
		}
		start -= size
	}
	return text
}
