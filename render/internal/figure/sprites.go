package figure

import (
	"image"
	"image/draw"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// Sprite is one painted part of a body, with a clear pixel all round it.
type Sprite struct {
	Image *image.RGBA
	Pivot paint.Pt // in pixels
}

// Mood is the expression on a face.
type Mood uint8

// The moods.
const (
	Calm Mood = iota
	Shout
	Hurt
	Out // knocked out
	Happy
	braced
	blink
	moodCount
)

// The sprites that each side of the body has.
const (
	spriteUpperArm = iota
	spriteForearm
	spriteFist
	spriteOpenHand
	spriteThigh
	spriteShin
	spriteFoot
	spriteSkirt
	limbSprites
)

// The order of a figure's sprites.
const (
	spriteTorso = iota
	spritePelvis
	spriteShoulderInk
	spriteHipInk
	spriteHeads
	spriteLimbs   = spriteHeads + int(moodCount)
	spriteRibbons = spriteLimbs + 2*limbSprites
)

// farShade darkens the far arm and leg.
var farShade = paint.Hex(0x241650).Fade(0.2)

// Paint returns every sprite that Pose can ask for, in one of the Palettes, at
// some pixels to a unit.
func (f *Figure) Paint(palette int, pixels float64) []Sprite {
	count := spriteRibbons
	for i := range f.ribbons {
		count += f.ribbons[i].links()
	}
	sprites := make([]Sprite, count)
	for i := range sprites {
		sprites[i] = crop(f.paintCanvas(i, f.palette(palette), pixels))
	}
	return sprites
}

func (f *Figure) paintCanvas(index int, colours palette, pixels float64) *canvas.Canvas {
	p := &pen{palette: colours, look: &f.look, build: &f.build, pixels: pixels * f.scale}
	switch {
	case index == spriteTorso:
		p.torso()
	case index == spritePelvis:
		p.pelvis()
	case index == spriteShoulderInk:
		p.socket(p.upperArmBone())
	case index == spriteHipInk:
		p.socket(p.thighBone())
	case index < spriteLimbs:
		p.head(Mood(index - spriteHeads))
	case index < spriteRibbons:
		index -= spriteLimbs
		[limbSprites]func(){p.upperArm, p.forearm, p.fist, p.openHand, p.thigh, p.shin, p.foot, p.skirt}[index%limbSprites]()
		if index/limbSprites == lead {
			p.canvas.Wash(farShade)
		}
	default:
		r := f.ribbons
		for index -= spriteRibbons; index >= r[0].links(); r = r[1:] {
			index -= r[0].links()
		}
		p.link(&r[0], index)
	}
	return p.canvas
}

// crop keeps what has been painted on a canvas.
func crop(c *canvas.Canvas) Sprite {
	var painted image.Rectangle
	for y := range c.Image.Rect.Dy() {
		row := c.Image.Pix[y*c.Image.Stride:][:c.Image.Stride]
		left, right := 0, len(row)/4
		for left < right && row[4*left+3] == 0 {
			left++
		}
		for left < right && row[4*right-1] == 0 {
			right--
		}
		painted = painted.Union(image.Rect(left, y, right, y+1))
	}
	painted = painted.Inset(-1)
	kept := image.NewRGBA(image.Rectangle{Max: painted.Size()})
	draw.Draw(kept, kept.Rect, c.Image, painted.Min, draw.Src)
	return Sprite{Image: kept, Pivot: c.Origin.Sub(xy(float64(painted.Min.X), float64(painted.Min.Y)))}
}
