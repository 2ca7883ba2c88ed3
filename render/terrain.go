package render

import (
	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/scenery"
)

// drawStage covers the screen with a stage and all that can be stood on.
func drawStage(b *ui.Batch, set *scenery.Set, stage *sim.Stage, cam scenery.Camera, seconds float64) {
	if stage.Mode.Has(sim.Platforming) {
		set.Distance(b, cam, seconds)
	} else {
		set.Draw(b, cam, seconds)
	}
	defer b.Pop(b.Push(cam.World()))
	for _, ledge := range stage.Platforms {
		set.Ledge(b, cam, ledge.Left.Float(), ledge.Right.Float(), ledge.Top.Float())
	}
	if !stage.Mode.Has(sim.Platforming) {
		drawEnds(b, stage.HalfWidth.Float())
		return
	}
	for _, wall := range stage.Walls {
		lo, hi := point(wall.Min), point(wall.Max)
		set.Block(b, cam, ui.Rect{X: lo.X, Y: lo.Y, W: hi.X - lo.X, H: hi.Y - lo.Y})
	}
	const thick, far = 46, 1e5
	half, height := stage.HalfWidth.Float(), stage.Height.Float()
	set.Block(b, cam, ui.Rect{X: -half - thick, W: thick, H: height})
	set.Block(b, cam, ui.Rect{X: half, W: thick, H: height})
	set.Block(b, cam, ui.Rect{X: -half - thick, Y: height, W: 2 * (half + thick), H: thick * 0.7})
	set.Block(b, cam, ui.Rect{X: -far, Y: -far, W: 2 * far, H: far})
}

// drawEnds shades what is past each end of a duel's stage, so that a corner is seen to be one.
func drawEnds(b *ui.Batch, half float64) {
	const low, high, beyond = -90, 1200, 500
	for _, side := range [2]float64{-1, 1} {
		near, far := side*half, side*(half+beyond)
		b.Dots([4]paint.Pt{pt(near, high), pt(far, high), pt(far, low), pt(near, low)}, [4]float64{0.3, 1.6, 1.6, 0.3}, 7, paint.Ink.Fade(0.7))
		lit, faded := paint.Cream.Fade(0.8), paint.Cream.Fade(0)
		b.Blend([4]paint.Pt{pt(near, 330), pt(near+3*side, 330), pt(near+3*side, low), pt(near, low)}, [4]paint.Colour{faded, faded, lit, lit})
	}
}

// overview returns the camera that shows a stage in a menu: for an arena, all of it.
func overview(stage *sim.Stage) scenery.Camera {
	if !stage.Mode.Has(sim.Platforming) {
		return scenery.Camera{Zoom: 1.15, Floor: scenery.FloorLine}
	}
	return scenery.Camera{Zoom: min(ui.Width/(2*stage.HalfWidth.Float()+2*endRoom), 490/(stage.Height.Float()+endRoom)), Floor: 505}
}

// groundBelow returns the height of what is under a point, even one that
// interpolation has put a little into it.
func groundBelow(stage *sim.Stage, p paint.Pt) float64 {
	height, _ := stage.Ground(fixed.Vec{X: fixed.Num(p.X * float64(fixed.One)), Y: fixed.Num((p.Y + 1) * float64(fixed.One))})
	return height.Float()
}
