// Package paint is what the game's art and its screens are both made from: the
// palette, points, paths, transforms and pictures. It knows nothing of the game or
// of the window.
package paint

import (
	"image"
	"math"
)

// Picture is an image with units of its own.
type Picture struct {
	Image  *image.RGBA
	Scale  float64 // pixels to a unit
	Origin Pt      // where the point 0, 0 lies, in pixels
	Down   float64 // 1 if y grows downward, -1 if upward
}

// NewPicture returns a clear picture that covers x0 to x1 and top to bottom, at scale
// pixels to a unit. If top is the greater, y grows upward.
func NewPicture(x0, top, x1, bottom, scale float64) *Picture {
	down := math.Copysign(1, bottom-top)
	// The origin sits on a pixel's corner, so that straight edges can be crisp.
	origin := Pt{math.Ceil(-x0 * scale), math.Ceil(-top * down * scale)}
	size := image.Rect(0, 0, int(math.Ceil(origin.X+x1*scale)), int(math.Ceil(origin.Y+bottom*down*scale)))
	return &Picture{Image: image.NewRGBA(size), Scale: scale, Origin: origin, Down: down}
}

// Pixel converts a point to a position in pixels.
func (pic *Picture) Pixel(p Pt) Pt {
	return Pt{p.X * pic.Scale, p.Y * pic.Scale * pic.Down}.Add(pic.Origin)
}

// Unit converts a position in pixels to the picture's units.
func (pic *Picture) Unit(pixel Pt) Pt {
	p := pixel.Sub(pic.Origin).Mul(1 / pic.Scale)
	return Pt{p.X, p.Y * pic.Down}
}

// Around returns an image that is already painted, with y downward.
func Around(picture *image.RGBA, origin Pt, scale float64) *Picture {
	return &Picture{Image: picture, Scale: scale, Origin: origin, Down: 1}
}
