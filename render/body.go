package render

import (
	"image"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
)

// faceSizes are the sides, on the virtual screen, at which portraits are
// painted. There are two because a texture shrunk by more than half turns ragged.
var faceSizes = [2]float64{96, 230}

// bodyArt is the sheet of one fighter in one palette.
type bodyArt struct {
	parts [2][]*ui.Sprite                              // for near, and for far
	faces [figure.Happy + 1][len(faceSizes)]*ui.Sprite // one unit a side, around the origin
	glow  paint.Colour
	scale float64
}

func paintBody(c *sim.Character, palette int, scale float64) *bodyArt {
	var sheet ui.Sheet
	fig := figure.New(c)
	body := &bodyArt{glow: fig.Glow(palette), scale: scale}
	for i, zoom := range [2]float64{dramaZoom, arenaZoom} {
		for _, part := range fig.Paint(palette, scale*zoom) {
			body.parts[i] = append(body.parts[i], sheet.Add(paint.Around(part.Image, part.Pivot, scale*zoom)))
		}
	}
	face := func(mood figure.Mood, size int) *ui.Sprite {
		picture := fig.Portrait(palette, mood, int(faceSizes[size]*scale))
		return sheet.Add(unitSquare(picture))
	}
	body.faces[figure.Calm] = [...]*ui.Sprite{face(figure.Calm, 0), face(figure.Calm, 1)}
	body.faces[figure.Shout][1] = face(figure.Shout, 1)
	for _, mood := range [...]figure.Mood{figure.Hurt, figure.Out, figure.Happy} {
		body.faces[mood][0] = face(mood, 0)
	}
	sheet.Pack()
	return body
}

func unitSquare(picture *image.RGBA) *paint.Picture {
	side := float64(picture.Rect.Dx())
	return paint.Around(picture, pt(side/2, side/2), side)
}

// face returns the portrait that best suits a size on the virtual screen.
func (body *bodyArt) face(mood figure.Mood, size float64) *ui.Sprite {
	small, large := body.faces[mood][0], body.faces[mood][1]
	if small == nil || large != nil && size > 1.25*faceSizes[0] {
		return large
	}
	return small
}

// draw puts a posed figure's feet at m's origin, with y upward.
func (body *bodyArt) draw(b *ui.Batch, frame *figure.Frame, m ui.Affine, t ui.Tint) {
	parts := body.parts[0]
	if b.Pixels(m) <= 1.05*arenaZoom*body.scale {
		parts = body.parts[1]
	}
	for _, part := range frame.Parts() {
		b.Sprite(parts[part.Sprite], m.Mul(part.Transform), t)
	}
}

// actor is what a view keeps for the fighter in one slot.
type actor struct {
	pos  paint.Pt // where they are drawn
	body *bodyArt

	self, afterimage, ghost, echo figure.Frame
}

func (a *actor) glow() paint.Colour {
	if a.body == nil {
		return paint.Gold
	}
	return a.body.glow
}

// drawTrail sweeps a ribbon along the path that a striking limb has just taken.
// It poses the move's last few frames afresh, so there is no history for a
// rollback to spoil.
func (a *actor) drawTrail(b *ui.Batch, fig *figure.Figure, move *sim.Move, f sim.Fighter, fraction float64) {
	const samples, gap = 9, 0.45 // frames apart
	if len(move.Hits) == 0 || move.Hits[0].Kind != sim.Strike {
		return
	}
	now, width := float64(f.Frame)+fraction, 8+4*float64(move.Hits[0].Impact.Weight)
	var last, lastSide paint.Pt
	var lastColour paint.Colour
	for i := range samples {
		when := max(1, now-gap*float64(i))
		f.Frame, a.echo = uint16(when), figure.Frame{}
		fig.Pose(&a.echo, &f, figure.Moment{Fraction: when - float64(f.Frame)})
		p := a.pos.Add(a.echo.Strike).Sub(point(f.Vel).Mul(now - when))
		if i == 0 {
			if !a.echo.Striking {
				return
			}
			last, lastColour = p, paint.White.Fade(0.95)
		}
		step := p.Sub(last)
		if step.Len() < 3 {
			continue
		}
		if step.Len() > 75 {
			return // the other limb has taken over
		}
		left := 1 - float64(i)/samples
		side := pt(-step.Y, step.X).Mul(width * left / step.Len())
		if lastSide == (paint.Pt{}) {
			lastSide = side
		}
		colour := a.glow().Mix(paint.White, left*0.7).Fade(left * 0.9)
		b.Blend([4]paint.Pt{last.Add(lastSide), last.Sub(lastSide), p.Sub(side), p.Add(side)}, [4]paint.Colour{lastColour, lastColour, colour, colour})
		last, lastSide, lastColour = p, side, colour
	}
}
