// Package ui puts the game's look on the screen: sprite sheets, a batch that
// draws without allocating, the lettering, and the parts that menus are made of.
// It holds no screen's logic and reads no input.
//
// Everything is placed on a virtual screen of Width by Height, with y downward.
// Text and widgets are drawn from distance fields and polygons, so they are
// sharp at any window size and need no loading.
package ui

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// The size of the virtual screen.
const (
	Width  = 960
	Height = 540
)

// Screen is the whole virtual screen.
var Screen = Rect{0, 0, Width, Height}

// Layout is the answer to ebiten.Game's Layout: the largest picture of the
// virtual screen's shape that fits the window, in the display's own pixels.
// Direct puts it between bars.
func Layout(windowWidth, windowHeight int, deviceScale float64) (width, height int) {
	scale := min(float64(windowWidth)/Width, float64(windowHeight)/Height) * deviceScale
	return max(16, int(math.Round(Width*scale))), max(9, int(math.Round(Height*scale)))
}

// Rect is an upright rectangle: its top left corner and its size.
type Rect struct{ X, Y, W, H float64 }

// Has reports whether a point is inside.
func (r Rect) Has(x, y float64) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Inset returns r with each side moved inward.
func (r Rect) Inset(d float64) Rect { return Rect{r.X + d, r.Y + d, r.W - 2*d, r.H - 2*d} }

// Move returns r shifted.
func (r Rect) Move(dx, dy float64) Rect { return Rect{r.X + dx, r.Y + dy, r.W, r.H} }

// Centre returns r's middle.
func (r Rect) Centre() (x, y float64) { return r.X + r.W/2, r.Y + r.H/2 }

// Affine is a transform. Its methods each do something more to a point first,
// so a chain reads from the outside in: At(x, y).Rotate(a).Scale(2, 2).
type Affine = paint.Affine

// At returns the transform that puts the origin at x, y.
func At(x, y float64) Affine { return Affine{A: 1, D: 1, X: x, Y: y} }
