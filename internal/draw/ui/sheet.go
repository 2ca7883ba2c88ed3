package ui

import (
	"cmp"
	"image"
	"image/draw"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// maxPage is the side of the largest texture that every GPU and browser takes.
const maxPage = 4096

// Sprite is a picture on a sheet. The zero Sprite draws nothing.
type Sprite struct {
	pieces  []piece
	toUnits Affine // from the picture's pixels
	footing footing
}

// piece is a rectangle of a sprite.
type piece struct {
	area  image.Rectangle // on the picture
	page  *page           // nil if it is all one colour
	src   paint.Pt        // its corner on the page
	solid rgba
}

func (p *piece) corners() (lo, hi paint.Pt) {
	return pt(float64(p.area.Min.X), float64(p.area.Min.Y)), pt(float64(p.area.Max.X), float64(p.area.Max.Y))
}

// page is one texture. It goes to the GPU when first drawn, so that sheets can
// be made on any goroutine, and with no display.
type page struct {
	pixels *image.RGBA
	image  *ebiten.Image
	kept   bool // it is drawn without the GPU too
}

func (p *page) texture() *ebiten.Image {
	if p.image == nil {
		p.image = ebiten.NewImageFromImageWithOptions(p.pixels, &ebiten.NewImageFromImageOptions{Unmanaged: true})
		if !p.kept {
			p.pixels = nil
		}
	}
	return p.image
}

// Sheet packs pictures into as few textures as will hold them. The zero Sheet
// is empty. Its sprites can be drawn once it has been packed.
type Sheet struct{ waiting []unpacked }

type unpacked struct {
	piece *piece
	from  *image.RGBA
	shelf int // the height by which it is sorted
}

// Add puts a whole picture on the sheet.
func (s *Sheet) Add(c *paint.Picture) *Sprite { return s.Tile(c, maxPage-4) }

// Tile puts a picture on the sheet in squares of a side in pixels. Clear squares
// are left out, and those of one colour are drawn without a texture, which is
// most of what makes scenery cheap on software GL.
func (s *Sheet) Tile(c *paint.Picture, side int) *Sprite {
	unit := c.Unit(paint.Pt{})
	sprite := &Sprite{toUnits: Affine{A: 1 / c.Scale, D: c.Unit(pt(0, 1)).Y - unit.Y, X: unit.X, Y: unit.Y}}
	// The extra pixel lets the picture's edge fade out under filtering.
	whole := c.Image.Rect.Inset(-1)
	sprite.pieces, sprite.footing = newMosaic(c.Image, whole, side).pieces(), newFooting(c.Image, side)
	// The solid pieces come first, together, so that a cheaper shader can draw them.
	// The rest go from the tallest down, as shelves want them.
	slices.SortStableFunc(sprite.pieces, func(a, b piece) int {
		return cmp.Or(cmp.Compare(b.solid[3], a.solid[3]), cmp.Compare(b.area.Dy(), a.area.Dy()))
	})
	for i := range sprite.pieces {
		if p := &sprite.pieces[i]; p.solid == (rgba{}) {
			s.waiting = append(s.waiting, unpacked{p, c.Image, min(side, whole.Dy())})
		}
	}
	return sprite
}

// Pack lays out all that has been added, on shelves from the tallest down. A
// sprite's pieces stay together, so that it seldom spans two textures.
func (s *Sheet) Pack() {
	width, total := 256, 0
	for _, u := range s.waiting {
		size := u.piece.area.Inset(-1).Size()
		width, total = max(width, size.X), total+size.X*size.Y
	}
	// Textures are rounded up to powers of two.
	side := 256
	for side < maxPage && (side < width || side*side < total*5/8) {
		side *= 2
	}
	slices.SortStableFunc(s.waiting, func(a, b unpacked) int { return cmp.Compare(b.shelf, a.shelf) })
	for len(s.waiting) > 0 {
		s.waiting = s.waiting[fillPage(s.waiting, side):]
	}
	s.waiting = nil
}

// fillPage puts as many pieces as fit on a new page, each with a border of its
// neighbours' pixels, and returns how many that was.
func fillPage(waiting []unpacked, width int) (n int) {
	p := &page{}
	var at image.Point
	bottom := 0
	for _, u := range waiting {
		size := u.piece.area.Inset(-1).Size()
		if at.X+size.X > width {
			at = image.Pt(0, bottom)
		}
		if at.Y+size.Y > maxPage {
			break
		}
		u.piece.page, u.piece.src = p, pt(float64(at.X+1), float64(at.Y+1))
		at.X += size.X
		bottom = max(bottom, at.Y+size.Y)
		n++
	}
	p.pixels = image.NewRGBA(image.Rect(0, 0, width, bottom))
	for _, u := range waiting[:n] {
		from := u.piece.area.Inset(-1)
		to := from.Sub(u.piece.area.Min).Add(image.Pt(int(u.piece.src.X), int(u.piece.src.Y)))
		draw.Draw(p.pixels, to, u.from, from.Min, draw.Src)
	}
	return n
}
