package ui

import (
	"image"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// A glyph is kept as a field of distances to its edge (or, for strokes, to its
// centre line). One small picture then serves every size, weight and outline.
const (
	capHeight = 10  // in grid units
	spread    = 2.6 // the greatest distance kept, in grid units
)

type glyph struct {
	lo, hi      paint.Pt // its picture, in grid units
	src, srcEnd paint.Pt // and on the page
	width       float64
	solid       bool // an outline, not a centre line
}

type lettering struct {
	page            *page
	blocks, strokes map[rune]*glyph
	console         map[rune]*glyph // where the console differs from the body face
}

var letters = sync.OnceValue(func() *lettering {
	l := &lettering{blocks: map[rune]*glyph{}, strokes: map[rune]*glyph{}, console: map[rune]*glyph{}}
	var sheet Sheet
	sprites := map[*glyph]*Sprite{}
	add := func(to map[rune]*glyph, r rune, shape paint.Path, solid bool, texels float64) {
		c := distances(shape, solid, texels)
		_, hi := shape.Bounds()
		g := &glyph{width: hi.X, solid: solid, lo: c.Unit(paint.Pt{}), hi: c.Unit(pt(float64(c.Image.Rect.Dx()), float64(c.Image.Rect.Dy())))}
		to[r], sprites[g] = g, sheet.Add(c)
	}
	for r, text := range blocks {
		add(l.blocks, r, chains(text).Map(func(p paint.Pt) paint.Pt { return pt(p.X, blockRows[int(p.Y)]) }), true, 6)
	}
	for r, shape := range centreLines() {
		add(l.strokes, r, shape, false, 2.5)
	}
	for r, text := range map[rune]string{'i': "03 23 2a/0a 4a/20", 'l': "00 20 2a~ 5a", 'I': "00 40/20 2a/0a 4a"} {
		add(l.console, r, chains(text), false, 2.5)
	}
	// The display face leaves the accents off Latin letters.
	for _, accent := range accents {
		for r, base := range pairs(accent.letters, accent.bases) {
			if block := l.blocks[unicode.ToUpper(base)]; block != nil && unicode.Is(unicode.Latin, r) {
				l.blocks[unicode.ToUpper(r)] = block
			}
		}
	}
	arrow := paint.Poly(-5.5, -1.9, 0, -1.9, 0, -5, 6, 0, 0, 5, 0, 1.9, -5.5, 1.9)
	for i, r := range []rune(arrows) {
		shape := arrow.Rotate(math.Atan2(float64(1-i/3), float64(i%3-1)))
		if i == 4 {
			shape = paint.Circle(0, 0, 3)
		}
		add(l.strokes, r, shape.Move(6, 5), true, 4)
		l.strokes[r].width = 12
	}
	for r, shape := range map[rune]string{'◀': "71 79 05", '▶': "01 75 09", '▲': "09 41 89", '▼': "01 81 49", '█': "00 80 8a 0a", '■': "02 72 79 09"} {
		add(l.strokes, r, chains(shape), true, 3)
	}
	add(l.strokes, '★', paint.Star(0, 0, 2.7, 6, 5).Rotate(-math.Pi/2).Move(5.7, 5.4), true, 4)
	sheet.Pack()
	for g, sprite := range sprites {
		p := sprite.pieces[0]
		l.page, g.src, p.page.kept = p.page, p.src.Add(pt(1, 1)), true
		g.srcEnd = g.src.Add(pt(float64(p.area.Dx()-2), float64(p.area.Dy()-2)))
	}
	return l
})

// centreLines returns the shape of every character that is written in strokes.
func centreLines() map[rune]paint.Path {
	shapes := map[rune]paint.Path{}
	for _, written := range []map[rune]string{strokes, otherStrokes} {
		for r, text := range written {
			shapes[r] = chains(text)
		}
	}
	for r, twin := range pairs(twins, twinned) {
		shapes[r] = shapes[twin]
	}
	for _, r := range smallCapitals {
		shapes[r] = shapes[unicode.ToUpper(r)].Scale(0.85, 0.7).Move(0, 3)
	}
	for _, accent := range accents {
		mark := func(base rune) paint.Path {
			_, hi := shapes[base].Bounds()
			m := chains(accent.mark).Move(hi.X/2-2, 0)
			if top, _ := m.Bounds(); unicode.IsUpper(base) && top.Y < capHeight/2 {
				m = m.Move(0, -3)
			}
			return paint.Join(shapes[base], m)
		}
		for r, base := range pairs(accent.letters, accent.bases) {
			shapes[r], shapes[unicode.ToUpper(r)] = mark(base), mark(unicode.ToUpper(base))
		}
	}
	return shapes
}

// pairs yields the characters of two strings side by side.
func pairs(first, second string) iter.Seq2[rune, rune] {
	return func(yield func(rune, rune) bool) {
		others := []rune(second)
		for i, r := range []rune(first) {
			if !yield(r, others[i]) {
				return
			}
		}
	}
}

// chains reads a glyph as alphabet.go writes it.
func chains(text string) (shape paint.Path) {
	for chain := range strings.SplitSeq(text, "/") {
		words := strings.Fields(chain)
		at := func(i int) paint.Pt {
			const digits = "0123456789abcd"
			return pt(float64(strings.IndexByte(digits, words[i][0])), float64(strings.IndexByte(digits, words[i][1])))
		}
		line := paint.Path{nil}
		for i, word := range words {
			p := at(i)
			if !strings.HasSuffix(word, "~") {
				line = line.To(p.X, p.Y)
				continue
			}
			toward := func(j int) paint.Pt {
				most := 1.0
				if strings.HasSuffix(words[j], "~") {
					most = 0.5
				}
				return p.Lerp(at(j), min(most, 2.7/at(j).Sub(p).Len()))
			}
			from, to := toward(i-1), toward(i+1)
			for t := 0.0; t <= 1; t += 0.25 {
				q := from.Lerp(p, t).Lerp(p.Lerp(to, t), t)
				line = line.To(q.X, q.Y)
			}
		}
		shape = append(shape, line...)
	}
	return shape
}

// distances returns a shape's field in the alpha channel: a half on its edge,
// and nothing at spread outside it.
func distances(shape paint.Path, solid bool, texels float64) *paint.Picture {
	lo, hi := shape.Bounds()
	c := paint.NewPicture(lo.X-spread, lo.Y-spread, hi.X+spread, hi.Y+spread, texels)
	size, origin := c.Image.Rect.Size(), c.Unit(pt(0.5, 0.5))
	f := field{origin: origin, texels: texels, size: size, squared: slices.Repeat([]float64{spread * spread}, size.X*size.Y), inside: make([]bool, size.X*size.Y)}
	for _, chain := range shape {
		a := chain[0]
		if solid {
			a = chain[len(chain)-1]
		}
		for _, b := range chain {
			f.approach(a, b)
			if solid {
				f.cross(a, b)
			}
			a = b
		}
	}
	for i, squared := range f.squared {
		distance := math.Sqrt(squared)
		if !f.inside[i] {
			distance = -distance
		}
		c.Image.Pix[4*i+3] = uint8(255 * paint.Clamp(0.5+distance/spread/2))
	}
	return c
}

// field is a glyph's pixels, as its edges are added one by one.
type field struct {
	origin  paint.Pt // the middle of the first pixel
	texels  float64
	size    image.Point
	squared []float64 // distances
	inside  []bool
}

// approach takes an edge's distance from the pixels that are near it.
func (f *field) approach(a, b paint.Pt) {
	pixel := func(x, y float64) image.Point {
		return image.Pt(int((x-f.origin.X)*f.texels), int((y-f.origin.Y)*f.texels))
	}
	near := image.Rectangle{pixel(min(a.X, b.X)-spread, min(a.Y, b.Y)-spread), pixel(max(a.X, b.X)+spread, max(a.Y, b.Y)+spread).Add(image.Pt(1, 1))}
	near = near.Intersect(image.Rectangle{Max: f.size})
	along, pitch := b.Sub(a), 1/f.texels
	inverse := 1 / max(dot(along, along), 1e-12)
	for y := near.Min.Y; y < near.Max.Y; y++ {
		row, down := f.squared[y*f.size.X:], f.origin.Y+float64(y)*pitch-a.Y
		for x := near.Min.X; x < near.Max.X; x++ {
			off := pt(f.origin.X+float64(x)*pitch-a.X, down)
			off = off.Sub(along.Mul(paint.Clamp(dot(off, along) * inverse)))
			if d := dot(off, off); d < row[x] {
				row[x] = d
			}
		}
	}
}

// cross turns inside out the pixels to the left of an edge.
func (f *field) cross(a, b paint.Pt) {
	for y := range f.size.Y {
		at := f.origin.Y + float64(y)/f.texels
		if (a.Y > at) == (b.Y > at) {
			continue
		}
		edge := (a.X + (b.X-a.X)*(at-a.Y)/(b.Y-a.Y) - f.origin.X) * f.texels
		for x, row := 0, f.inside[y*f.size.X:]; float64(x) < edge; x++ {
			row[x] = !row[x]
		}
	}
}
