// Package systemfont draws, on a desktop, the characters that the game's own alphabet
// lacks, such as Japanese and emoji, from whichever installed font has them.
package systemfont

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"log"
	"math"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/draw"
	"golang.org/x/image/vector"
)

const (
	// A picture's measures, in pixels.
	height, em, baseline = 64, 50, 51
	// mostAsked bounds the work and the memory, since strangers choose the characters.
	mostAsked = 2048
)

// Letters draws them in the background, since finding and reading a font can take
// seconds. The zero value is ready.
type Letters struct {
	mu    sync.Mutex
	drawn map[rune]*image.RGBA // nil while one is being drawn, and if no font has it

	drawing sync.Mutex
	fonts   *fontscan.FontMap
}

// Get is a ui.SystemLetter. It never waits.
func (l *Letters) Get(r rune) *image.RGBA {
	l.mu.Lock()
	defer l.mu.Unlock()
	picture, asked := l.drawn[r]
	if asked || len(l.drawn) == mostAsked {
		return picture
	}
	if l.drawn == nil {
		l.drawn = map[rune]*image.RGBA{}
	}
	l.drawn[r] = nil
	go func() {
		picture := l.draw(r)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.drawn[r] = picture
	}()
	return nil
}

func (l *Letters) draw(r rune) *image.RGBA {
	if unicode.In(r, unicode.Variation_Selector, unicode.Join_Control) {
		return image.NewRGBA(image.Rect(0, 0, 1, height)) // They only say how their neighbours look.
	}
	l.drawing.Lock()
	defer l.drawing.Unlock()
	if l.fonts == nil {
		l.fonts = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = l.fonts.UseSystemFonts("") // With none, the game draws its empty box.
		l.fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif, fontscan.Emoji}, Aspect: font.Aspect{Weight: font.WeightBold}})
	}
	l.fonts.SetScript(language.LookupScript(r))
	face := l.fonts.ResolveFace(r)
	if face == nil {
		return nil
	}
	glyph, ok := face.NominalGlyph(r)
	if !ok {
		return nil
	}
	if bitmap, ok := face.GlyphDataBitmap(glyph); ok && bitmap.Format == font.PNG {
		return scaled(bitmap.Data)
	}
	outline, ok := face.GlyphDataOutline(glyph)
	if !ok {
		return nil
	}
	return filled(outline, em/float32(face.Upem()), face.HorizontalAdvance(glyph))
}

func scaled(file []byte) *image.RGBA {
	source, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	const margin = 4
	size := source.Bounds().Size()
	picture := image.NewRGBA(image.Rect(0, 0, size.X*(height-2*margin)/size.Y+2*margin, height))
	draw.BiLinear.Scale(picture, picture.Rect.Inset(margin), source, source.Bounds(), draw.Src, nil)
	return picture
}

func filled(outline font.GlyphOutline, scale, advance float32) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(float64(advance*scale)))+2, height))
	pen := vector.NewRasterizer(picture.Rect.Dx(), height)
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, point := range segment.Args {
			x[i], y[i] = 1+point.X*scale, baseline-point.Y*scale
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.ClosePath()
			pen.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.ClosePath()
	pen.Draw(picture, picture.Rect, image.White, image.Point{})
	return picture
}
