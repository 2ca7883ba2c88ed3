package main

import (
	"image"
	"regexp"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	textfixed "golang.org/x/image/math/fixed"
)

const screenWidth, screenHeight = 960, 540

// tint is red, green, blue and opacity, premultiplied.
type tint [4]float32

func (t tint) faded(by float64) tint {
	for i := range t {
		t[i] *= float32(unit(by))
	}
	return t
}

// pose says where a sprite goes. A mirrored one is turned upside down first, so
// that a fish which swims left keeps its back up.
type pose struct {
	x, y, angle, scale float64
	mirrored           bool
}

func at(x, y float64) pose { return pose{x: x, y: y, scale: 1} }

func (p pose) turned(angle float64) pose { p.angle = angle; return p }
func (p pose) scaled(by float64) pose    { p.scale *= by; return p }

// canvas draws sprites and text on the screen.
type canvas struct {
	*sprites
	screen, sea *ebiten.Image
	face        font.Face
	glyphs      map[rune]*ebiten.Image
}

func newCanvas() (*canvas, error) {
	typeface, err := opentype.Parse(gomonobold.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 20 * texels, DPI: 72})
	return &canvas{sprites: newSprites(), sea: newSea(), face: face, glyphs: map[rune]*ebiten.Image{}}, err
}

func (c *canvas) draw(sprite *ebiten.Image, p pose, t tint) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true}
	options.GeoM.Translate(-float64(sprite.Bounds().Dx())/2, -float64(sprite.Bounds().Dy())/2)
	if p.mirrored {
		options.GeoM.Scale(1, -1)
	}
	options.GeoM.Scale(p.scale/texels, p.scale/texels)
	options.GeoM.Rotate(p.angle)
	options.GeoM.Translate(p.x, p.y)
	options.ColorScale.Scale(t[0], t[1], t[2], t[3])
	c.screen.DrawImage(sprite, &options)
}

// write centres a line of text on a point. At scale 1 a letter is 12 by 24.
func (c *canvas) write(text string, p pose, t tint) {
	advance := 12 * p.scale
	p.x -= advance * float64(utf8.RuneCountInString(text)-1) / 2
	for _, letter := range text {
		if c.glyphs[letter] == nil {
			picture := image.NewRGBA(image.Rect(0, 0, 14*texels, 24*texels))
			pen := font.Drawer{Dst: picture, Src: image.White, Face: c.face, Dot: textfixed.P(texels, 19*texels)}
			pen.DrawString(string(letter))
			c.glyphs[letter] = ebiten.NewImageFromImage(picture)
		}
		c.draw(c.glyphs[letter], p, t)
		p.x += advance
	}
}

func (c *canvas) writeWrapped(text string, p pose, t tint) {
	for _, line := range regexp.MustCompile(`\S.{0,80}(\s|$)|\S+`).FindAllString(text, -1) {
		c.write(line, p, t)
		p.y += 24 * p.scale
	}
}
