// Package scenery paints and draws the stages: a sky, flat layers at several
// depths, things that move among them, and a floor in perspective. It knows
// where the camera is, and nothing of the match.
//
// A layer is painted as it looks from the reference camera, in the virtual
// screen's units but with x counted from the middle.
package scenery

import (
	"math"
	"math/rand/v2"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

const (
	horizon = 345 // on the screen, wherever the camera is
	// FloorLine is the height on the screen at which fighters usually stand.
	FloorLine = 480

	referenceZoom = 1.2
	nearest       = 0.7 // the parallax of the floor's back edge
	kerb          = horizon + (FloorLine-horizon)*nearest
	// Margin is how far a stage is drawn past the screen's edges, for shaking.
	Margin = 16
)

// Camera is a point of view.
type Camera struct {
	X     float64 // the place on the stage that is in the middle of the screen
	Zoom  float64 // screen units to a stage unit, where the fighters are
	Floor float64 // the height on the screen of the stage's height 0
}

// World returns the transform from the stage to the screen.
func (c Camera) World() ui.Affine {
	return ui.At(ui.Width/2, c.Floor).Scale(c.Zoom, -c.Zoom).Move(-c.X, 0)
}

// depthOf returns how far behind the fighters a thing is that moves this
// share as fast as they do.
func depthOf(parallax float64) float64 { return (1/parallax - 1) / referenceZoom }

// ground returns where a point on the floor is seen.
func (c Camera) ground(x, depth float64) paint.Pt {
	shrink := 1 / (1 + depth*c.Zoom)
	return pt(ui.Width/2+(x-c.X)*c.Zoom*shrink, horizon+(c.Floor-horizon)*shrink)
}

// plane returns the transform from a layer to the screen.
func (c Camera) plane(parallax float64) ui.Affine {
	depth := depthOf(parallax)
	foot, size := c.ground(0, depth), 1/(1/c.Zoom+depth)/(referenceZoom*parallax)
	return ui.At(foot.X, foot.Y).Scale(size, size).Move(0, -horizon-(FloorLine-horizon)*parallax)
}

// animation draws what moves, in a layer's coordinates, at a time in seconds.
type animation func(b *ui.Batch, seconds float64)

type layer struct {
	parallax  float64
	half      float64 // of its width
	sprite    *ui.Sprite
	animation animation
	sign      bool // in an arena it would be taken for a pickup
}

// Set is a stage that is ready to draw.
type Set struct {
	sky      []paint.Colour  // from the top of the screen to the horizon
	land     [2]paint.Colour // from the horizon to the floor
	layers   []layer
	haze     paint.Colour // over an arena's backdrop
	floor    floor
	material material
	front    animation // before the fighters, in the screen's coordinates

	// While it is being painted:
	sheet ui.Sheet
	scale float64
	dice  *rand.Rand
}

// Paint paints a scene for a window of this many pixels to a screen unit. It is slow.
func Paint(scene look.Scene, scale float64) *Set {
	s := &Set{scale: scale, dice: rand.New(rand.NewPCG(7, 11))}
	switch scene {
	case look.Harbour:
		s.harbour()
	case look.Shrine:
		s.shrine()
	case look.Heights:
		s.heights()
	default:
		s.rooftop()
	}
	s.sheet.Pack()
	return s
}

// layer paints the next layer toward the camera, between two heights.
func (s *Set) layer(parallax, top, bottom float64, draw func(c *canvas.Canvas)) {
	half := math.Round(510 + 320*parallax)
	c := canvas.New(-half, top, half, bottom, s.scale*(1+parallax/5))
	draw(c)
	s.layers = append(s.layers, layer{parallax: parallax, half: half, sprite: s.sheet.Tile(c.Picture, int(6+6*s.scale))})
}

// alive adds moving things in front of the layers so far.
func (s *Set) alive(parallax float64, l animation) {
	s.layers = append(s.layers, layer{parallax: parallax, animation: l})
}

// prop paints something that an animation will move about.
func (s *Set) prop(x0, top, x1, bottom float64, draw func(c *canvas.Canvas)) *ui.Sprite {
	c := canvas.New(x0, top, x1, bottom, s.scale*1.1)
	draw(c)
	return s.sheet.Tile(c.Picture, int(16*max(1, s.scale)))
}

// between rolls a number, the same one at every scale.
func (s *Set) between(lo, hi float64) float64 { return lo + (hi-lo)*s.dice.Float64() }

// Draw covers the screen with all that is behind the fighters.
func (s *Set) Draw(b *ui.Batch, cam Camera, seconds float64) {
	s.backdrop(b, cam, seconds, nearest, cam.ground(0, depthOf(nearest)).Y+2)
	s.floor.draw(b, cam)
}

// backdrop draws the sky, the land and the layers up to a parallax, down to the floor's height on the screen.
func (s *Set) backdrop(b *ui.Batch, cam Camera, seconds, parallax, bottom float64) {
	band := ui.Rect{X: -Margin, Y: -Margin, W: ui.Width + 2*Margin, H: float64(horizon+Margin) / float64(len(s.sky)-1)}
	for i := range len(s.sky) - 1 {
		b.Gradient(band, s.sky[i], s.sky[i+1])
		band.Y += band.H
	}
	band.H = bottom - horizon
	b.Gradient(band, s.land[0], s.land[1])
	drawLayers(b, cam, seconds, parallax, s.layers, ui.CoverBelow(bottom))
}

// drawLayers draws layers up to a parallax, the farthest first, each behind the
// cover of those that are nearer.
func drawLayers(b *ui.Batch, cam Camera, seconds, parallax float64, layers []layer, cover ui.Cover) {
	if len(layers) == 0 {
		return
	}
	farther, l := layers[:len(layers)-1], &layers[len(layers)-1]
	m := cam.plane(l.parallax)
	switch {
	case l.parallax > parallax || l.sign && parallax < nearest:
		drawLayers(b, cam, seconds, parallax, farther, cover)
	case l.animation != nil:
		drawLayers(b, cam, seconds, parallax, farther, cover)
		saved := b.Push(m)
		l.animation(b, seconds)
		b.Pop(saved)
	default:
		raised := cover
		raised.Raise(l.sprite, m)
		drawLayers(b, cam, seconds, parallax, farther, raised)
		// On a stage wider than the painting, mirror images of it carry on.
		span := 2*l.half - 2
		first, last := math.Round((-m.X)/m.A/span), math.Round((ui.Width-m.X)/m.A/span)
		for n := first; n <= last; n++ {
			b.Behind(&cover, l.sprite, m.Move(n*span, 0).Scale(1-2*math.Abs(math.Mod(n, 2)), 1))
		}
	}
}

// Front draws what drifts between the fighters and the camera.
func (s *Set) Front(b *ui.Batch, cam Camera, seconds float64) {
	if s.front != nil {
		saved := b.Push(ui.At(-math.Mod(cam.X*1.5, 1e4), 0))
		s.front(b, seconds)
		b.Pop(saved)
	}
}

func pt(x, y float64) paint.Pt { return paint.Pt{X: x, Y: y} }

var hex = paint.Hex

// loop wraps a position into the range from -half to half.
func loop(x, half float64) float64 { return x - 2*half*math.Round(x/(2*half)) }

// fade returns halftone that swells from nothing at one height to a tone at another.
func fade(from, to float64, c paint.Colour, tone, pitch float64) canvas.Brush {
	return canvas.Halftone{Tone: canvas.Vertical(from, to, c.Fade(0), c.Fade(tone)), Pitch: pitch}
}

// streak returns a long cloud of stacked lozenges.
func (s *Set) streak(x, y, length float64) (cloud paint.Path) {
	for row := range 3 {
		w := length * [3]float64{0.45, 1, 0.6}[row]
		cloud = append(cloud, paint.RoundRect(x-w/2+s.between(-0.2, 0.2)*length, y+float64(row)*9, w, 10, 5)...)
	}
	return cloud
}

// ridge returns a range of hills through x, y pairs, filled down to a height.
func ridge(bottom float64, xy ...float64) paint.Path {
	return paint.Line(xy...).To(xy[len(xy)-2], bottom, xy[0], bottom).Close()
}
