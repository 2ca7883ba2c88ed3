package ui

import (
	"image"
	"sync"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// SystemLetter, if set, draws a character that the game's alphabet lacks, from the
// system's fonts: in white unless it has colours of its own, on a clear picture that is
// as tall as a line and as wide as the character. If it returns nil, it is asked again later.
var SystemLetter func(r rune) *image.RGBA

const (
	borrowedHeight = 17  // of such a picture, in grid units
	mostBorrowed   = 512 // characters, since strangers choose them
)

// borrowedLetter is one that came from SystemLetter.
type borrowedLetter struct {
	sprite   *Sprite
	width    float64
	coloured bool
}

var borrowed struct {
	sync.Mutex
	letters map[rune]*borrowedLetter
}

// borrow returns nil if a character cannot be had.
func borrow(r rune) *borrowedLetter {
	if SystemLetter == nil {
		return nil
	}
	borrowed.Lock()
	defer borrowed.Unlock()
	if letter := borrowed.letters[r]; letter != nil || len(borrowed.letters) == mostBorrowed {
		return letter
	}
	picture := SystemLetter(r)
	if picture == nil {
		return nil
	}
	texels := float64(picture.Rect.Dy()) / borrowedHeight
	letter := &borrowedLetter{width: float64(picture.Rect.Dx()) / texels}
	for i := 0; i < len(picture.Pix); i += 4 {
		letter.coloured = letter.coloured || picture.Pix[i] != picture.Pix[i+2]
	}
	var sheet Sheet
	letter.sprite = sheet.Add(paint.Around(picture, pt(0, texels*(borrowedHeight-capHeight)/2), texels))
	sheet.Pack()
	if borrowed.letters == nil {
		borrowed.letters = map[rune]*borrowedLetter{}
	}
	borrowed.letters[r] = letter
	return letter
}

// draw puts the letter at m, which takes grid units to the target's pixels.
func (letter *borrowedLetter) draw(b *Batch, m Affine, colour paint.Colour) {
	if letter.coloured {
		colour = paint.White
	}
	saved := b.view
	b.view = m
	b.Sprite(letter.sprite, At(0, 0), Tint{Colour: colour})
	b.view = saved
}
