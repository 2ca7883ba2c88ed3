package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/canvas"
)

// effectArt is the sheet of sparks and shots. Most are white, to be tinted as
// they are drawn, and all have a radius of about 1.
type effectArt struct {
	bursts                         [3]*ui.Sprite
	flames                         [3]*ui.Sprite
	ring, glow, puff, shield, wave *ui.Sprite
	items                          [sim.ItemCount]*ui.Sprite
	lamp, lens, pellet             *ui.Sprite
}

// effectSize is the radius, in stage units, at which effects are painted.
const effectSize = 60

func paintEffects(scale float64) *effectArt {
	var sheet ui.Sheet
	add := func(left, size float64, draw func(c *canvas.Canvas)) *ui.Sprite {
		c := canvas.New(-left, 1.1, 1.1, -1.1, scale*effectSize*size)
		draw(c)
		return sheet.Add(c.Picture)
	}
	fx := &effectArt{}
	for i := range fx.bursts {
		var rim []paint.Pt
		for k := range 22 {
			radius := 0.3 + 0.1*noise(uint32(i), k)
			if k%2 == 0 {
				radius = 0.55 + 0.5*noise(uint32(i), k)
			}
			rim = append(rim, paint.Polar(radius, (float64(k)+0.5*noise(uint32(i+9), k))*math.Pi/11))
		}
		fx.bursts[i] = add(1.1, 1.5, func(c *canvas.Canvas) { c.Fill(paint.Path{rim}, paint.White) })

		lick := func(k int) float64 { return 0.6 * noise(uint32(i+20), k) }
		flame := paint.Blob(1, 0, 0.6, 0.8, -0.3, 0.98, -1.5-lick(0), 0.85, -1.5-lick(0), 0.85, -1.1, 0.5, -1.1, 0.5,
			-2.2-lick(1), 0.15, -2.2-lick(1), 0.15, -1.4, -0.15, -1.4, -0.15, -1.8-lick(2), -0.6, -1.8-lick(2), -0.6,
			-1, -0.62, -1, -0.62, -1.1-lick(3), -0.98, -1.1-lick(3), -0.98, -0.2, -0.98, 0.6, -0.8)
		fx.flames[i] = add(2.9, 0.7, func(c *canvas.Canvas) { c.Fill(flame, paint.White) })
	}
	// A ring may span the screen, and is nearly all hole, which tiles leave out.
	ring := canvas.New(-1.1, 1.1, 1.1, -1.1, scale*effectSize*1.5)
	ring.Cut(paint.Circle(0, 0, 1), paint.Circle(0.03, 0, 0.92), paint.White)
	fx.ring = sheet.Tile(ring.Picture, ring.Image.Rect.Dx()/12+1)
	fx.glow = add(1.1, 0.4, func(c *canvas.Canvas) { c.Fill(paint.Circle(0, 0, 1), canvas.Glow(0, 0, 1, paint.White)) })
	fx.puff = add(1.1, 0.4, func(c *canvas.Canvas) {
		cloud := paint.Join(paint.Circle(0, 0.25, 0.65), paint.Circle(-0.5, -0.2, 0.5), paint.Circle(0.5, -0.15, 0.5), paint.Circle(0, -0.35, 0.5))
		c.Fill(cloud, paint.White)
		c.Crescent(cloud, 0.1, 0.25, paint.Hex(0xcbbde0))
	})
	fx.shield = add(1.1, 1, func(c *canvas.Canvas) {
		hexagon := paint.Star(0, 0, 1, 1, 3).Rotate(math.Pi / 2)
		c.Fill(hexagon, canvas.Halftone{Tone: canvas.Radial{Radius: 1, Colours: []paint.Colour{paint.White.Fade(0.1), paint.White.Fade(0.7)}}, Pitch: 0.13})
		c.Stroke(hexagon, 0.13, paint.White)
	})
	fx.wave = add(1.1, 1, func(c *canvas.Canvas) { c.Cut(paint.Circle(0, 0, 1), paint.Circle(-0.6, 0, 1.05), paint.White) })
	fx.lamp = add(1.1, 0.5, func(c *canvas.Canvas) {
		c.Stroke(paint.Circle(0, 0.85, 0.15), 0.1, paint.Ink)
		c.Inked(paint.Rect(-0.42, -0.4, 0.84, 0.85), 0.09, paint.Dusk)
		c.Cel(paint.Poly(-0.6, 0.42, 0.6, 0.42, 0.2, 0.75, -0.2, 0.75), 0.09, paint.Coral, 0.1, 0.1)
		c.Cel(paint.Blob(-0.6, -0.35, -0.6, -0.35, 0.6, -0.35, 0.6, -0.35, 0.85, -0.95, 0.85, -0.95, -0.85, -0.95, -0.85, -0.95), 0.09, paint.Coral, 0.15, 0.15)
		c.Fill(paint.Poly(-0.67, -0.55, 0.67, -0.55, 0.76, -0.73, -0.76, -0.73), paint.Cream)
	})
	fx.lens = add(1.1, 0.5, func(c *canvas.Canvas) {
		c.Fill(paint.Join(paint.Rect(-0.38, -0.24, 0.33, 0.55), paint.Rect(0.05, -0.24, 0.33, 0.55)), paint.White)
	})
	fx.pellet = add(1.1, 0.16, func(c *canvas.Canvas) { c.Inked(paint.Capsule(0.5, 0, 0.32, -0.8, 0, 0.08), 0.17, paint.White) })
	for item := sim.Railgun; item < sim.ItemCount; item++ {
		fx.items[item] = add(1.1, 0.36, func(c *canvas.Canvas) { paintItem(c, item) })
	}
	sheet.Pack()
	return fx
}

// noise returns a number from 0 to 1 that looks random and depends only on its arguments.
func noise(seed uint32, i int) float64 { return paint.Scatter(i, int(seed)) }
