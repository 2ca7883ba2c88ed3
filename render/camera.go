package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/scenery"
	"github.com/backstep-game/backstep/internal/ui"
	"github.com/backstep-game/backstep/sim"
)

const (
	closeZoom  = 1.42 // screen units to a stage unit, when the fighters are near
	dramaZoom  = 1.6  // for a KO or a super
	sideRoom   = 150  // stage units kept in view beside the outermost fighters
	headRoom   = 185  // and above the highest one's feet
	ceiling    = 24   // on the screen; a jump may pass behind the HUD
	lowestLine = 522  // on the screen, for the lowest fighter's feet
)

// follow moves the camera toward a view of every fighter.
func (v *View) follow(elapsed float64, cut bool) {
	lo, hi := v.actors[0].pos, v.actors[0].pos
	for slot := range v.state.Slots() {
		p := v.actors[slot].pos
		lo, hi = pt(min(lo.X, p.X), min(lo.Y, p.Y)), pt(max(hi.X, p.X), max(hi.Y, p.Y))
	}
	stage := &v.rules.Stages[v.state.Stage]
	if len(stage.Platforms) == 0 {
		lo.Y = 0 // whoever is in the air is coming back to the floor
	}
	half, most := float(stage.HalfWidth), closeZoom
	if v.superBy() >= 0 || v.state.Slowed(v.rules) && v.settled() {
		most = dramaZoom
	}
	// The whole stage's width is as far as it needs to pull back, unless height calls for more.
	zoom := max(ui.Width/(hi.X-lo.X+2*sideRoom), ui.Width/(2*half))
	zoom = min(zoom, most, (lowestLine-ceiling)/(hi.Y-lo.Y+headRoom))
	goal := scenery.Camera{X: (lo.X + hi.X) / 2, Zoom: zoom, Floor: max(scenery.FloorLine, ceiling+(hi.Y+headRoom)*zoom)}

	cam := &v.camera
	if cut {
		*cam = goal
	}
	// Pulling back is quick, so that nobody is lost; closing in can take its time.
	rate := 0.14
	if goal.Zoom > cam.Zoom && most == closeZoom {
		rate = 0.035
	}
	cam.Zoom += (goal.Zoom - cam.Zoom) * approach(rate, elapsed)
	cam.X += (goal.X - cam.X) * approach(0.14, elapsed)
	cam.Floor += (goal.Floor - cam.Floor) * approach(0.18, elapsed)

	// Whatever the easing, even after a Backstep, everyone is on the screen.
	const edge = 40
	cam.Zoom = min(cam.Zoom, ui.Width/(hi.X-lo.X+2*edge))
	cam.Zoom = min(cam.Zoom, (ui.Height-10)/(hi.Y-lo.Y+headRoom*0.7))
	cam.Floor = max((hi.Y+headRoom*0.7)*cam.Zoom, min(cam.Floor, ui.Height-10+lo.Y*cam.Zoom))
	reach := ui.Width / 2 / cam.Zoom
	cam.X = max(hi.X+edge-reach, min(cam.X, lo.X-edge+reach))
	room := max(0, half-reach)
	cam.X = max(-room, min(cam.X, room))
}

// shake returns how far the picture is thrown by recent blows.
func (v *View) shake() (x, y float64) {
	if v.ReduceShake {
		return 0, 0
	}
	for i := range v.effects.live() {
		e := &v.effects.list[i]
		var across, down float64
		switch e.Kind {
		case sim.EventHit:
			across = [3]float64{1.5, 4, 8}[e.Weight]
			down = across / 2
		case sim.EventBlock, sim.EventArmour, sim.EventClash, sim.EventBreak:
			across = 1 + float64(e.Weight)
		case sim.EventSlam:
			across, down = 3, 12
		case sim.EventFall:
			down = 4
		case sim.EventKO:
			across, down = 12, 8
		}
		left := unit(1-e.age/13) * e.strength()
		x += across * left * left * math.Cos(e.age*2.1) * float64(e.Facing)
		y += down * left * left * math.Sin(e.age*2.7+1)
	}
	return max(-scenery.Margin, min(x, scenery.Margin)), max(-scenery.Margin, min(y, scenery.Margin))
}
